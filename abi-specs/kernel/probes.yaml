# How a probe gets to a handler: first how each kind of call is made, then how Linux's own handlers
# are reached. Any other is behind the file that the probe is given, or a socket of its family.
#
# kind, name  the calls that an entry is for, as reports name them
# with        and only those that pass a register of this name
# call        C for making it; without it there is no probe. $WORD is a register of the witness, or
#             `number` the ioctl's, `name` the call's, and `registers` all of a system call's.
# needs-socket  it is made only where the kind of socket is known
# file        the source file that holds the handler's table, and `tables` those that are meant
# path        the file to open, unless the probe is given another
# socket      or the arguments of socket()
# open        or C for the descriptor
# then        C that is run on `fd` before the call
# before      more of it for single calls, whose record is at m[0]
# headers     what that C needs
# values      members of a call's record, or its argument, that a real kernel needs otherwise than
#             the witness has them
# modules     what a guest must load, each with its parameters
# prepare     shell commands that it must run then

- {kind: ioctl, with: number}
- {kind: ioctl, call: "syscall(SYS_ioctl, fd, $number, $argument)"}
- {kind: stream, name: read, call: "syscall(SYS_read, fd, $argument, $length)"}
- {kind: stream, name: write, call: "syscall(SYS_write, fd, $argument, $length)"}
- {kind: setsockopt, needs-socket: true,
   call: "setsockopt(fd, $level, $optname, (void *)$argument, $length)"}
- {kind: getsockopt, needs-socket: true,
   call: "getsockopt(fd, $level, $optname, (void *)$argument, (void *)$optlen)"}
- kind: syscall
  name: sendmsg
  with: msg_name
  needs-socket: true
  call: >-
    sendmsg(fd, &(struct msghdr){ (void *)$msg_name, $msg_namelen,
    &(struct iovec){ (void *)$argument, $length }, 1, NULL, 0, 0 }, $flags)
- kind: syscall
  name: recvmsg
  needs-socket: true
  call: >-
    recvmsg(fd, &(struct msghdr){ NULL, 0, &(struct iovec){ (void *)$argument, $length }, 1, NULL,
    0, 0 }, MSG_DONTWAIT)
- {kind: syscall, name: sendmsg, needs-socket: true,
   call: "sendmsg(fd, &(struct msghdr){ .msg_iov = &(struct iovec){ (void *)$argument, $length }, .msg_iovlen = 1 }, 0)"}
- {kind: syscall, name: bind, needs-socket: true, call: "bind(fd, (void *)$argument, $length)"}
- {kind: syscall, name: connect, needs-socket: true, call: "connect(fd, (void *)$argument, $length)"}
- {kind: syscall, name: getsockname}
- {kind: syscall, call: "syscall(SYS_$name$registers)"}

# Devices.
- {file: drivers/char/nvram.c, path: /dev/nvram, modules: [nvram]}
- {file: drivers/isdn/mISDN/timerdev.c, path: /dev/mISDNtimer, modules: [mISDN_core]}
- {file: drivers/mtd/mtdchar.c, path: /dev/mtd0, modules: [nandsim]}
- {file: drivers/scsi/sg.c, path: /dev/sg0, modules: [sg, scsi_debug ptype=5],
   prepare: mount -t debugfs debugfs /sys/kernel/debug,
   values: {BLKTRACESETUP.buf_size: 4096, BLKTRACESETUP.buf_nr: 2}}
- {file: drivers/scsi/sr.c, path: /dev/sr0, modules: [sr_mod, scsi_debug ptype=5]}
- {file: drivers/tty/serial/serial_core.c, path: /dev/ttyS0}
- {file: drivers/video/fbdev/core/fb_chrdev.c, path: /dev/fb0, modules: [vfb vfb_enable=1]}
- {file: drivers/hid/uhid.c, path: /dev/uhid, modules: [uhid]}
- {file: drivers/input/misc/uinput.c, path: /dev/uinput, modules: [uinput]}
- {file: fs/coda/psdev.c, path: /dev/cfs0, modules: [coda]}
- {file: fs/orangefs/devorangefs-req.c, path: /dev/pvfs2-req, modules: [orangefs],
   prepare: "mknod /dev/pvfs2-req c $(awk '/pvfs2-req/ {print $1}' /proc/devices) 0"}
- {file: fs/bcachefs/chardev.c, path: /dev/bcachefs-ctl, modules: [crc32c_generic, bcachefs]}
- {file: kernel/trace/trace.c, path: /sys/kernel/tracing/per_cpu/cpu0/trace_pipe_raw,
   then: "mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);"}
- file: drivers/net/tun.c
  path: /dev/net/tun
  modules: [tun]
  headers: [net/if.h, linux/if_tun.h]
  then: "ioctl(fd, TUNSETIFF, &(struct ifreq){ .ifr_flags = IFF_TAP });"
  before:
    TUNATTACHFILTER: >-
      *(struct sock_fprog *)m[0] = (struct sock_fprog){ 1, &(struct sock_filter)BPF_STMT(BPF_RET, 0) };
- file: drivers/usb/gadget/function/f_printer.c
  path: /dev/g_printer0
  modules: [dummy_hcd, usb_f_printer]
  prepare: >-
    mount -t configfs configfs /sys/kernel/config && cd /sys/kernel/config/usb_gadget &&
    mkdir g g/configs/c.1 g/functions/printer.0 && ln -s g/functions/printer.0 g/configs/c.1 &&
    echo dummy_udc.0 >g/UDC && sleep 2

# Sound. Timer 0 of class 1 is the system's own.
- file: sound/core/timer.c
  path: /dev/snd/timer
  modules: [snd-timer]
  headers: [sound/asound.h]
  then: "ioctl(fd, SNDRV_TIMER_IOCTL_SELECT, &(struct snd_timer_select){ .id.dev_class = 1 });"
  values: {SNDRV_TIMER_IOCTL_GINFO.tid.dev_class: 1, SNDRV_TIMER_IOCTL_GSTATUS.tid.dev_class: 1}
- {file: sound/core/rawmidi.c, path: /dev/snd/midiC1D0, modules: [snd-virmidi index=1]}
- {file: sound/core/control.c, path: /dev/snd/controlC0, modules: [snd-dummy index=0]}
- {file: sound/core/pcm_native.c, path: /dev/snd/pcmC0D0p, modules: [snd-dummy index=0]}

# Files. The guest has a small image of each file system.
- {file: fs/ext4/file.c, path: /mnt/ext4/file, modules: [loop, crc32c_generic, ext4], prepare: mount_image ext4}
- {file: fs/ext4/dir.c, path: /mnt/ext4, modules: [loop, crc32c_generic, ext4], prepare: mount_image ext4}
- {file: fs/udf/file.c, path: /mnt/udf/file, modules: [loop, nls_utf8, udf], prepare: mount_image udf}
- {file: fs/udf/dir.c, path: /mnt/udf, modules: [loop, nls_utf8, udf], prepare: mount_image udf}
- {file: fs/btrfs/file.c, path: /mnt/btrfs/file, modules: [loop, crc32c_generic, btrfs],
   prepare: mount_image btrfs, values: {BTRFS_IOC_DEV_REPLACE.cmd: 1}}
- {file: fs/btrfs/inode.c, path: /mnt/btrfs, modules: [loop, crc32c_generic, btrfs],
   prepare: mount_image btrfs, values: {BTRFS_IOC_DEV_REPLACE.cmd: 1}}

# Descriptors without a file.
- {file: fs/timerfd.c, open: "timerfd_create(CLOCK_MONOTONIC, 0)", headers: [sys/timerfd.h]}
- {file: fs/pipe.c, open: "({ int ends[2]; pipe(ends) ?: ends[0]; })"}
- file: kernel/events/core.c
  headers: [linux/perf_event.h]
  open: "syscall(SYS_perf_event_open, &(struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE }, 0, -1, -1, 0)"

# Sockets. A route with the flags 0x201 refuses its packets, and so needs no device.
- {file: drivers/isdn/mISDN/socket.c, tables: [base_sock_ops], socket: "AF_ISDN, SOCK_RAW, 0", modules: [mISDN_core]}
- {file: drivers/isdn/mISDN/socket.c, socket: "AF_ISDN, SOCK_DGRAM, 1", modules: [mISDN_core]}
- {file: net/atm/pvc.c, socket: "AF_ATMPVC, SOCK_DGRAM, 0", modules: [atmtcp],
   headers: [linux/atm_tcp.h], then: "ioctl(fd, ATMTCP_CREATE, 0);"}
- {file: net/atm/svc.c, socket: "AF_ATMSVC, SOCK_DGRAM, 0", modules: [atmtcp],
   headers: [linux/atm_tcp.h], then: "ioctl(fd, ATMTCP_CREATE, 0);"}
- {file: net/ax25/af_ax25.c, socket: "AF_AX25, SOCK_DGRAM, 0", modules: [ax25],
   before: {SIOCAX25GETUID: "put(m[0], 2, AF_AX25); ioctl(fd, SIOCPROTOPRIVATE + 1, m[0]);"}}
- {file: net/dccp/ipv4.c, socket: "AF_INET, SOCK_DCCP, 33", modules: [dccp_ipv4],
   values: {SIOCADDRT.rt_flags: 0x201, SIOCDELRT.rt_flags: 0x201}}
- {file: net/ipv6/af_inet6.c, socket: "AF_INET6, SOCK_RAW, 58"}
- {file: net/ipv6/raw.c, socket: "AF_INET6, SOCK_RAW, 58"}
- {file: net/kcm/kcmsock.c, socket: "41, SOCK_DGRAM, 0", modules: [kcm]}
- {file: net/l2tp/l2tp_ip.c, socket: "AF_INET, SOCK_DGRAM, 115", modules: [l2tp_ip],
   values: {SIOCADDRT.rt_flags: 0x201, SIOCDELRT.rt_flags: 0x201}}
- {file: net/mptcp/protocol.c, socket: "AF_INET, SOCK_STREAM, 262",
   values: {SIOCADDRT.rt_flags: 0x201, SIOCDELRT.rt_flags: 0x201}}
- {file: net/netrom/af_netrom.c, socket: "AF_NETROM, SOCK_SEQPACKET, 0", modules: [netrom]}
- {file: net/packet/af_packet.c, socket: "AF_PACKET, SOCK_RAW, 0",
   values: {SIOCADDRT.rt_flags: 0x201, SIOCDELRT.rt_flags: 0x201}}
- {file: net/phonet/socket.c, socket: "AF_PHONET, SOCK_DGRAM, 0", modules: [phonet],
   before: {SIOCPNDELRESOURCE: "ioctl(fd, SIOCPROTOPRIVATE + 14, m[0]);"}}
- {file: net/rds/af_rds.c, socket: "AF_RDS, SOCK_SEQPACKET, 0", modules: [rds]}
- {file: net/rose/af_rose.c, socket: "AF_ROSE, SOCK_SEQPACKET, 0", modules: [rose]}
- {file: net/sctp/protocol.c, socket: "AF_INET, SOCK_SEQPACKET, 132", modules: [crc32c_generic, sctp],
   values: {SIOCADDRT.rt_flags: 0x201, SIOCDELRT.rt_flags: 0x201}}
- {file: net/tipc/socket.c, socket: "AF_TIPC, SOCK_RDM, 0", modules: [tipc]}
- {file: net/sctp/socket.c, socket: "AF_INET, SOCK_SEQPACKET, 132", modules: [crc32c_generic, sctp]}
- {file: net/ipv6/ipv6_sockglue.c, socket: "AF_INET6, SOCK_STREAM, 0"}
- {file: net/atm/common.c, socket: "AF_ATMPVC, SOCK_DGRAM, 0", modules: [atmtcp]}
- {file: net/can/bcm.c, socket: "AF_CAN, SOCK_DGRAM, 2", modules: [can-bcm]}

# System calls need nothing.
- {file: kernel/sys.c}
