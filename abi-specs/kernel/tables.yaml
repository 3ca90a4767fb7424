# The kernel's tables of handlers, and what the core in front of each does with a 32-bit call.
# Ioctl numbers are those of x86 and ARM, which encode them alike.
#
# native, compat  the members that hold the handlers. Both take the number and the argument last.
# pass-through    the compat handler that only calls the native one
# streams         the members for read() and write(), whose last parameters are the buffer, its
#                 length and the position, unless a function of models.c calls them
# served          numbers that never reach the handler, because the core answers them. `with` is a
#                 member that the driver must set for that.
# taken           32-bit numbers that the core takes for calls of its own
# renumbered      32-bit numbers that the core changes first
# to-native       32-bit calls that the core hands to the native handler
# falls-back      it also hands over whatever the compat handler does not take
# core            where the tree has this file, calls are followed from these functions, and the
#                 four keys above are not needed
# needs-core      without that file, nothing can be said
# behind          the table whose core it is reached through, and whose `to-native` it has
# bound           members that a core reads from the driver's other tables

# The system call comes first, since its `served` and `to-native` hold for all the others.
- record: struct file_operations
  native: unlocked_ioctl
  compat: compat_ioctl
  pass-through: compat_ptr_ioctl
  streams:
    - {member: read, name: read}
    - {member: write, name: write}
    - {member: read_iter, name: read, through: through_iterator}
    - {member: write_iter, name: write, through: through_iterator}
  served:
    - {from: 0x2}                     # the block size
    - {from: 0x5421}                  # blocking
    - {from: 0x5450, to: 0x5452}      # close on exec, and signals
    - {from: 0xc0045877}              # freeze
    - {from: 0xc0045878}              # thaw
    - {from: 0xc020660b}              # extents
    - {from: 0x40049409}              # clone
    - {from: 0x4020940d}              # clone a range
    - {from: 0xc0189436}              # share equal ranges
    - {with: fallocate, from: 0x40305828, to: 0x4030582b}  # space, for regular files
    - {with: fallocate, from: 0x40305839}
    - {from: 0x5460}                  # the space that a file takes
    - {from: 0x80111500}              # a file system's UUID
    - {from: 0x80811501}              # and its name in sysfs
  taken:                              # whatever the kind of file
    - {abi: i386, from: 0x402c5828, to: 0x402c582b}  # reserve and release space
    - {abi: i386, from: 0x402c5839}   # zero a range
  renumbered:                         # an inode's flags
    - {from: 0x80046601, becomes: 0x80086601}
    - {from: 0x40046602, becomes: 0x40086602}
  to-native:
    - {from: 0x541b}                  # how many bytes can be read

- record: struct proc_ops
  native: proc_ioctl
  compat: proc_compat_ioctl
  streams:
    - {member: proc_read, name: read}
    - {member: proc_write, name: write}
    - {member: proc_read_iter, name: read, through: through_iterator}

- record: struct block_device_operations
  native: ioctl
  compat: compat_ioctl
  pass-through: blkdev_compat_ptr_ioctl
  served:
    - {from: 0x301}                   # the geometry
    - {from: 0x125d, to: 0x1265}      # read-only, partitions, size, flush and read-ahead
    - {from: 0x1267, to: 0x1269}      # sectors and partitions
    - {mask: 0xffff, from: 0x1270, to: 0x1280}  # block size, tracing, discarding and limits
    - {mask: 0xffff, from: 0x1282, to: 0x1288}  # zones
    - {mask: 0xffff, from: 0x70c8, to: 0x70cd}  # reservations

- record: struct tty_operations
  native: ioctl
  compat: compat_ioctl
  core: {file: drivers/tty/tty_io.c, native: tty_ioctl, compat: tty_compat_ioctl}
  to-native:                          # the terminal's own calls
    - {from: 0x5401, to: 0x541a}
    - {from: 0x5422, to: 0x5429}
    - {from: 0x542e, to: 0x5437}
    - {from: 0x5453}
    - {from: 0x5456, to: 0x5457}
    - {from: 0x5459}
    - {from: 0x545c, to: 0x545d}
    - {from: 0x402c542b, to: 0x402c542d}
    - {from: 0x802c542a}
    - {from: 0x80047437}              # a PPP channel's number
    - {from: 0x80047456}              # and its unit's

# Neither core has a compat handler.
- {record: struct uart_ops, native: ioctl, behind: struct tty_operations}
- {record: struct usb_serial_driver, native: ioctl, behind: struct tty_operations}

- record: struct tty_ldisc_ops
  native: ioctl
  compat: compat_ioctl
  falls-back: true

- record: struct v4l2_file_operations
  native: unlocked_ioctl
  compat: compat_ioctl32
  to-native:                          # all that are not a driver's private ones
    - {mask: 0xffff, from: 0x5600, to: 0x56bf}

- record: struct v4l2_ioctl_ops
  bound: [vidioc_default]

- record: struct v4l2_subdev_core_ops
  native: ioctl
  compat: compat_ioctl32
  core: {file: drivers/media/v4l2-core/v4l2-subdev.c, native: subdev_ioctl, compat: subdev_compat_ioctl32}
  needs-core: true

- record: struct media_file_operations
  native: ioctl
  compat: compat_ioctl

- record: struct drm_driver
  bound: [ioctls, num_ioctls]

- record: struct snd_hwdep_ops
  native: ioctl
  compat: ioctl_compat

- record: struct fb_ops
  native: fb_ioctl
  compat: fb_compat_ioctl

- record: struct proto_ops
  native: ioctl
  compat: compat_ioctl
  core: {file: net/socket.c, native: sock_ioctl, compat: compat_sock_ioctl}
  needs-core: true

- record: struct rtc_class_ops
  native: ioctl
  falls-back: true
  renumbered:                         # the rate and the epoch, declared as long
    - {from: 0x4004700c, becomes: 0x4008700c}
    - {from: 0x4004700e, becomes: 0x4008700e}

- {record: struct scsi_host_template, native: ioctl, compat: compat_ioctl}
- {record: struct watchdog_ops, native: ioctl, falls-back: true}
- {record: struct vfio_device_ops, native: ioctl, falls-back: true}
- {record: struct vfio_iommu_driver_ops, native: ioctl, falls-back: true}
- {record: struct posix_clock_operations, native: ioctl, falls-back: true}
- {record: struct uacce_ops, native: ioctl, falls-back: true}
- {record: struct ppp_channel_ops, native: ioctl, falls-back: true}
