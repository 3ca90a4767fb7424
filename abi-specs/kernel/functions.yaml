# The kernel's functions that `audit` does not look into, and what each does instead. A copy from
# or to a valid address succeeds, and so does an allocation, since the question is what a
# well-formed call gets.
#
# as                     the function of models.c, or else of network.c, that is run in its place
# to, from, size, count  positions among the arguments, from 0. The bytes are size * count.
# abi                    the one 32-bit ABI for which it says yes, or for which it clears the top
#                        bit of an argument that is no address
# meets-user             a function that calls it is followed, whatever it is given

# Between the kernel and the program.
- {effect: model, as: take, meets-user: true,
   names: [copy_from_user, _copy_from_user, __copy_from_user, raw_copy_from_user,
           __copy_from_user_inatomic, copy_from_user_nofault, copy_from_user_toio,
           __copy_from_user_inatomic_nocache, __copy_from_user_flushcache]}
- {effect: model, as: give, meets-user: true,
   names: [copy_to_user, _copy_to_user, __copy_to_user, raw_copy_to_user, __copy_to_user_inatomic,
           copy_to_user_nofault, copy_to_user_fromio]}
- {effect: model, as: take_growing, meets-user: true, names: [copy_struct_from_user]}
- {effect: model, as: give_growing, meets-user: true, names: [copy_struct_to_user]}
- {effect: model, as: give_from_position, meets-user: true, names: [simple_read_from_buffer]}
- {effect: model, as: take_to_position, meets-user: true, names: [simple_write_to_buffer]}
- {effect: model, as: take_new, meets-user: true, names: [memdup_user, vmemdup_user, memdup_user_nul]}
- {effect: model, as: take_new_array, meets-user: true, names: [memdup_array_user, vmemdup_array_user]}
- {effect: model, as: take_text, meets-user: true, names: [strncpy_from_user]}
- {effect: model, as: take_new_text, meets-user: true, names: [strndup_user]}
- {effect: model, as: take_name, meets-user: true,
   names: [getname, getname_flags, getname_uflags, getname_maybe_null]}
- {effect: model, as: measure_text, meets-user: true, names: [strnlen_user]}
- {effect: model, as: parse_text, meets-user: true,
   names: [kstrtouint_from_user, kstrtoint_from_user, kstrtoul_from_user, kstrtoull_from_user,
           kstrtol_from_user, kstrtou8_from_user, kstrtou16_from_user]}
- {effect: model, as: parse_truth, meets-user: true, names: [kstrtobool_from_user]}
- {effect: model, as: look_up_path, meets-user: true, names: [user_path_at]}
- {effect: model, as: clear, meets-user: true, names: [clear_user, __clear_user]}
- {effect: model, as: is_clear, meets-user: true, names: [check_zeroed_user]}
- {effect: model, as: pin, meets-user: true,
   names: [get_user_pages, get_user_pages_fast, pin_user_pages, pin_user_pages_fast]}
- {effect: model, as: pin_unlocked, meets-user: true,
   names: [pin_user_pages_unlocked, get_user_pages_unlocked]}
- {effect: model, as: pin_remote, meets-user: true, names: [pin_user_pages_remote, get_user_pages_remote]}
- {effect: model, as: open_buffer, meets-user: true, names: [import_ubuf, __abiparity_open_buffer]}
- {effect: model, as: open_range, meets-user: true, names: [import_single_range]}
- {effect: model, as: open_buffers, meets-user: true, names: [import_iovec]}
- {effect: model, as: take_next, meets-user: true, names: [copy_from_iter, _copy_from_iter]}
- {effect: model, as: take_all_next, meets-user: true, names: [copy_from_iter_full]}
- {effect: model, as: give_next, meets-user: true, names: [copy_to_iter, _copy_to_iter]}
- {effect: model, as: bytes_left, names: [iov_iter_count]}
- {effect: model, as: skip, names: [iov_iter_advance]}
- {effect: model, as: go_back, names: [iov_iter_revert]}
- {effect: model, as: put_message, meets-user: true, names: [put_cmsg]}
# What get_user() and put_user() become: see include/asm/uaccess.h.
- {effect: user-address, meets-user: true, names: [__abiparity_user]}

# Within the kernel. A string is copied with all the room that it has.
- {effect: copy, to: 0, from: 1, size: 2,
   names: [memcpy, memmove, __memcpy, __underlying_memcpy, memcpy_fromio, memcpy_toio]}
- {effect: model, as: copy_text,
   names: [strncpy, strlcpy, strscpy, strscpy_pad, sized_strscpy, sized_strscpy_pad]}
- {effect: set, to: 0, from: 1, size: 2, names: [memset, __memset]}
- {effect: set, to: 0, size: 1, names: [memzero_explicit]}
- {effect: is-zero, from: 0, size: 1, names: [mem_is_zero]}
- {effect: model, as: find_other_byte, names: [memchr_inv]}
- {effect: model, as: duplicate, names: [kmemdup, kvmemdup]}
- {effect: allocate, size: 0,
   names: [kmalloc, __kmalloc, kmalloc_node, kvmalloc, kvmalloc_node, __kvmalloc_node, vmalloc,
           __vmalloc, kmalloc_node_track_caller]}
- {effect: allocate, count: 0, size: 1,
   names: [kmalloc_array, kvmalloc_array, kvmalloc_array_node, vmalloc_array]}
- {effect: allocate, size: 1, names: [sock_kmalloc]}
- {effect: allocate, names: [kmem_cache_alloc]}
- {effect: allocate-zeroed, size: 0, names: [kzalloc, kzalloc_node, kvzalloc, vzalloc]}
- {effect: allocate-zeroed, count: 0, size: 1, names: [kcalloc, kvcalloc, vcalloc]}
- {effect: allocate-zeroed, names: [kmem_cache_zalloc]}

# Values. A page stands for its own address.
- {effect: identity,
   names: [expect, __abiparity_same, lowmem_page_address, page_address, kmap, kmap_atomic,
           kmap_local_page, __untagged_addr, __uaccess_mask_ptr, mask_user_address]}
- {effect: identity, abi: s390, names: [__abiparity_compat_address]}
- {effect: model, as: refuse, names: [drm_invalid_op]}
# The handlers behind these get verdicts of their own.
- {effect: model, as: refuse, names: [nf_setsockopt, nf_getsockopt]}
- {effect: failure, names: [PTR_ERR]}
- {effect: model, as: test_bit, names: [variable_test_bit]}
- {effect: model, as: swap16, names: [bswap16]}
- {effect: model, as: swap32, names: [bswap32]}
- {effect: model, as: swap64, names: [bswap64]}
- {effect: one, names: [__access_ok, access_ok, valid_user_address, user_access_begin, drm_dev_enter,
                        audit_dummy_context]}
- {effect: is-compat, meets-user: true,
   names: [in_compat_syscall, in_32bit_syscall, is_compat_task, __abiparity_is_compat]}
- {effect: is-compat, meets-user: true, abi: i386, names: [__abiparity_is_i386]}
- {effect: is-compat, meets-user: true, abi: x32, names: [in_x32_syscall]}

# They change nothing that one call can see, and succeed.
- {effect: zero,
   names: [kfree, kvfree, vfree, kfree_sensitive, kmem_cache_free, putname, fault_in_readable,
           fault_in_writeable, __check_object_size, __copy_overflow, __might_fault, __might_sleep,
           __might_resched, might_resched, _cond_resched, __cond_resched,
           mutex_lock, mutex_lock_nested, mutex_unlock, mutex_lock_interruptible,
           mutex_lock_interruptible_nested, mutex_lock_killable, mutex_lock_killable_nested,
           down, up, down_interruptible, down_read, up_read, down_write, up_write,
           spin_lock, spin_unlock, spin_lock_irq, spin_unlock_irq, spin_lock_bh, spin_unlock_bh,
           spin_unlock_irqrestore, _raw_spin_lock, _raw_spin_unlock, _raw_spin_lock_irq,
           _raw_spin_unlock_irq, _raw_spin_lock_irqsave, _raw_spin_unlock_irqrestore,
           _raw_read_lock, _raw_read_unlock, _raw_write_lock, _raw_write_unlock,
           rcu_read_lock, rcu_read_unlock, drm_dev_exit, drm_noop, drm_file_update_pid,
           lock_acquire, lock_release,
           __pm_runtime_resume, __pm_runtime_suspend, __pm_runtime_idle, pm_runtime_mark_last_busy,
           snd_power_wait, snd_power_ref_and_wait, snd_power_unref,
           debug_lockdep_rcu_enabled, xt_compat_lock, xt_compat_unlock, xt_compat_flush_offsets,
           clac, stac, should_fail, should_fail_futex, add_device_randomness,
           ptrace_check_attach,
           user_access_end, sock_kfree_s, security_bpf, security_file_fcntl,
           security_socket_bind,
           security_socket_connect, security_socket_sendmsg, security_socket_recvmsg,
           instrument_atomic_read, instrument_atomic_write, instrument_atomic_read_write,
           instrument_read, instrument_write, kcsan_check_access, __kcsan_check_access]}

# Who calls, and with which rights, is not known, but is the same each time that it is asked.
- {effect: pure, names: [drm_ioctl_permit, ns_capable, get_current]}
- {effect: model, as: is_capable, names: [capable]}
# Nor does a namespace's map of users change during a call.
- {effect: pure, names: [make_kuid, make_kgid, __abiparity_mapped]}
- {effect: model, as: map_id, names: [from_kuid, from_kgid, from_kuid_munged, from_kgid_munged]}

# They are held to what they are given, but write none of it, and read no record through an
# address of the program's.
- {effect: reads, size: 2, names: [__abiparity_message, memcmp, strncmp, strncasecmp, memchr]}
- {effect: reads, size: 1, names: [strnlen, __abiparity_length, __abiparity_find]}
- {effect: reads,
   names: [strcmp, strlen, strchr, strcasecmp, find_vma, vma_lookup, vm_mmap, vm_munmap,
           __msecs_to_jiffies, __usecs_to_jiffies, jiffies_to_msecs, clock_t_to_jiffies, msleep,
           schedule_timeout, __udelay, __const_udelay, _find_next_bit, _find_first_bit,
           _find_last_bit, xa_load, xa_erase, idr_find, idr_remove, __abiparity_count, security_task_prctl,
           security_quotactl, security_syslog,
           security_shm_shmat, security_mmap_file, security_socket_getpeersec_stream,
           security_kernel_post_load_data]}

# Likewise, but they write through their pointers.
- {effect: writes,
   names: [sprintf, snprintf, scnprintf, vsnprintf, vscnprintf, kasprintf, sscanf, strcpy, strcat,
           strlcat, sort, get_random_bytes, __abiparity_serve,
           generic_mii_ioctl, mdio_mii_ioctl, phy_mii_ioctl, phy_do_ioctl, phy_do_ioctl_running,
           phylink_mii_ioctl]}

# These hand the program's bytes to a device as they are.
- {effect: reads,
   names: [blk_rq_map_user, blk_rq_map_user_io, blk_rq_map_user_iov, blk_rq_integrity_map_user,
           bio_integrity_map_user, ib_umem_get]}

# Logging is no use of a value, so the arguments are not even evaluated. Nor are a tracepoint's.
- {effect: ignored,
   names: [_printk, printk, _dev_err, _dev_warn, _dev_info, _dev_notice, _dev_crit, _dev_printk,
           __dynamic_pr_debug, __dynamic_dev_dbg, __dynamic_netdev_dbg, netdev_printk, netdev_err,
           netdev_warn, netdev_info, __drm_dev_dbg, ___drm_dbg, __drm_err, drm_dev_printk,
           __warn_printk, print_hex_dump, sdev_prefix_printk, __snd_printk, v4l_printk_ioctl,
           __trace_printk, __trace_bprintk, ___ratelimit]}

# A compat handler that calls the native handler of its table.
- {effect: call-native, names: [__abiparity_native]}
- {effect: call-native, abi: s390, names: [compat_ptr_ioctl, blkdev_compat_ptr_ioctl]}
