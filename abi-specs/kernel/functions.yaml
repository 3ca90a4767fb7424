# The kernel's functions that `audit` does not look into, and what each does instead.
# Every one succeeds, since the question is what a well-formed call gets.
#
# to, from, size, count, user-size   positions among the arguments, from 0. The bytes that move
#                                    are size * count. user-size is what the program says it has.
# returns-size                       it returns the bytes that it moved, not those that it did not

# Between the kernel and the program.
- {effect: copy-in, to: 0, from: 1, size: 2,
   names: [copy_from_user, _copy_from_user, __copy_from_user, raw_copy_from_user,
           __copy_from_user_inatomic, copy_from_user_nofault, copy_from_user_toio,
           __copy_from_user_inatomic_nocache, __copy_from_user_flushcache]}
- {effect: copy-in, to: 0, size: 1, from: 2, user-size: 3, names: [copy_struct_from_user]}
- {effect: copy-in, to: 0, size: 1, from: 2, returns-size: true,
   names: [copy_from_iter, _copy_from_iter, copy_from_iter_full]}
- {effect: copy-out, to: 0, from: 1, size: 2,
   names: [copy_to_user, _copy_to_user, __copy_to_user, raw_copy_to_user, __copy_to_user_inatomic,
           copy_to_user_nofault, copy_to_user_fromio]}
- {effect: copy-out, to: 0, user-size: 1, from: 2, size: 3, names: [copy_struct_to_user]}
- {effect: copy-out, from: 0, size: 1, to: 2, returns-size: true, names: [copy_to_iter, _copy_to_iter]}
- {effect: copy-out, to: 0, from: 3, size: 4, returns-size: true, names: [simple_read_from_buffer]}
- {effect: copy-in, to: 0, size: 1, from: 3, returns-size: true, names: [simple_write_to_buffer]}
- {effect: duplicate-in, from: 0, size: 1, names: [memdup_user, vmemdup_user, memdup_user_nul]}
- {effect: duplicate-in, from: 0, count: 1, size: 2, names: [memdup_array_user, vmemdup_array_user]}
- {effect: string-in, from: 1, names: [strncpy_from_user, user_path_at]}
- {effect: string-in, from: 0,
   names: [strndup_user, strnlen_user, getname, getname_flags, kstrtouint_from_user,
           kstrtoint_from_user, kstrtoul_from_user, kstrtoull_from_user, kstrtobool_from_user]}
- {effect: clear-out, to: 0, size: 1, names: [clear_user, __clear_user]}
# What get_user() and put_user() become: see include/asm/uaccess.h.
- {effect: user-address, from: 0, names: [__abiparity_user]}

# Within the kernel.
- {effect: copy, to: 0, from: 1, size: 2, names: [memcpy, memmove, __memcpy, __underlying_memcpy]}
- {effect: set, to: 0, from: 1, size: 2, names: [memset, __memset]}
- {effect: set, to: 0, size: 1, names: [memzero_explicit]}
- {effect: fill, to: 0, from: 1,
   names: [strcpy, strncpy, strlcpy, strscpy, strscpy_pad, sized_strscpy, sized_strscpy_pad,
           memcpy_fromio]}
- {effect: fill, to: 0, names: [sprintf, snprintf, scnprintf]}
- {effect: allocate,
   names: [kmalloc, __kmalloc, kmalloc_array, kmalloc_node, kvmalloc, kvmalloc_node, __kvmalloc_node,
           kvmalloc_array, kvmalloc_array_node, vmalloc, __vmalloc, vmalloc_array, kmem_cache_alloc,
           kmalloc_node_track_caller, sock_kmalloc]}
- {effect: allocate-zeroed,
   names: [kzalloc, kcalloc, kzalloc_node, kvzalloc, kvcalloc, vzalloc, vcalloc, kmem_cache_zalloc]}
- {effect: duplicate, from: 0, size: 1, names: [kmemdup, kvmemdup]}

# Values.
- {effect: identity, from: 0,
   names: [expect, ERR_PTR, ERR_CAST, __must_check_fn, __must_check_overflow, __abiparity_same]}
- {effect: sum, names: [size_add]}
- {effect: product, names: [size_mul]}
- {effect: failure, from: 0, names: [PTR_ERR]}
- {effect: zero,
   names: [mutex_lock_interruptible, mutex_lock_interruptible_nested, mutex_lock_killable,
           mutex_lock_killable_nested, down_interruptible, fault_in_readable, fault_in_writeable]}
- {effect: one,
   names: [__access_ok, access_ok, valid_user_address, check_zeroed_user, user_access_begin, capable]}
- {effect: is-compat, names: [in_compat_syscall, in_32bit_syscall, is_compat_task]}
- {effect: is-i386, names: [__abiparity_is_i386]}
- {effect: is-x32, names: [in_x32_syscall]}

# These take an address or a number that a program gave, and read no record through it.
- {effect: harmless,
   names: [kfree, kvfree, vfree, kfree_sensitive, kmem_cache_free, memchr_inv, mem_is_zero,
           get_user_pages, get_user_pages_fast, pin_user_pages, pin_user_pages_fast,
           pin_user_pages_remote, pin_user_pages_unlocked, get_user_pages_unlocked, find_vma,
           vma_lookup, vm_mmap, vm_munmap, import_ubuf, import_single_range, __untagged_addr,
           __msecs_to_jiffies, __usecs_to_jiffies, jiffies_to_msecs, clock_t_to_jiffies, msleep,
           schedule_timeout, __udelay, __const_udelay, _find_next_bit, _find_first_bit, xa_load,
           xa_erase, idr_find, idr_remove, __check_object_size, __copy_overflow, __might_fault]}

# Logging is no use of a value, so the arguments are not even evaluated.
- {effect: ignored,
   names: [_printk, printk, _dev_err, _dev_warn, _dev_info, _dev_notice, _dev_crit, _dev_printk,
           __dynamic_pr_debug, __dynamic_dev_dbg, __dynamic_netdev_dbg, netdev_printk, netdev_err,
           netdev_warn, netdev_info, __drm_dev_dbg, ___drm_dbg, __drm_err, drm_dev_printk,
           __warn_printk, print_hex_dump, sdev_prefix_printk, __snd_printk, v4l_printk_ioctl,
           __trace_printk, __trace_bprintk]}

# A compat handler that calls the native handler of its table.
- {effect: call-native, names: [compat_ptr_ioctl, blkdev_compat_ptr_ioctl]}

# Inline functions of the kernel's headers are passed over unless their text mentions programs'
# memory or ioctls. These are evaluated all the same.
- {effect: parsed, names: [compat_ptr, ptr_to_compat, IS_ERR, IS_ERR_OR_NULL, PTR_ERR_OR_ZERO]}
