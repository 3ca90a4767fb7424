# The operations of sockets and network devices.
#
# kind, name    as in the report. A case of `optname` or `number` gives the name instead.
# parameters    of the handler: a number, a user address, another pointer, or how the name of a
#               record, or of one that is pointed to, begins
# members       the members that hold it, in any table or in the one that is named
# ending        how the name of a handler ends that other files' tables use
# function      a core's own handler, and `compat` the one for 32-bit callers
# behind        the file whose table of ioctls leads to that function. Without `through`, the calls
#               are judged from there.
# when          the sub-command that leads to it
# listed-in     the file with an array of the handlers' tables, whose index `when` is compared with
# through       the function of network.c that calls it as the core does
# passes        what that takes after the kernel's state. `argument` and `count` are a buffer and
#               its length. `level`, `optname` and `number` choose the call.
# stand-ins     the functions in_place_of_NAME of network.c are run in place of NAME
# named-by      the member beside it whose constant names the call, if the handler compares with none
# numbers       the only ones that the core hands on; or those from `first` to `last`
# sub-commands  the first word behind an address may choose one

- {kind: setsockopt, name: any other option, through: on_set_option, ending: setsockopt,
   members: [setsockopt], parameters: [sock, number, number, sockptr_t, number],
   passes: [argument, count, level, optname]}
- {kind: setsockopt, name: any other option, through: on_set_option_of_one_level, ending: setsockopt,
   members: [struct nf_sockopt_ops.set], named-by: set_optmin,
   parameters: [sock, number, sockptr_t, number],
   passes: [argument, count, optname]}
- {kind: setsockopt, name: TCP_MD5SIG, through: on_set_option_of_one_level, members: [md5_parse],
   parameters: [sock, number, sockptr_t, number], passes: [argument, count, optname],
   numbers: {TCP_MD5SIG: 14, TCP_MD5SIG_EXT: 32}}
- {kind: setsockopt, name: TCP_AO_ADD_KEY, through: on_set_option_of_one_level, members: [ao_parse],
   parameters: [sock, number, sockptr_t, number], passes: [argument, count, optname],
   numbers: {TCP_AO_ADD_KEY: 38, TCP_AO_DEL_KEY: 39, TCP_AO_INFO: 40}}

- {kind: getsockopt, name: any other option, through: on_get_option, ending: getsockopt,
   members: [getsockopt], parameters: [sock, number, number, user, user],
   passes: [argument, level, optname, optlen]}
- {kind: getsockopt, name: any other option, through: on_get_option_by_pointers, ending: getsockopt,
   parameters: [sock, number, number, sockptr_t, sockptr_t],
   passes: [argument, level, optname, optlen]}
- {kind: getsockopt, name: any other option, through: on_get_option_by_pointers_of_one_level,
   ending: getsockopt, parameters: [sock, number, sockptr_t, sockptr_t],
   passes: [argument, optname, optlen]}
- {kind: getsockopt, name: any other option, through: on_get_option_by_iterators,
   members: [getsockopt_iter], parameters: [sock, number, number, sockopt],
   passes: [argument, level, optname, optlen]}
- {kind: getsockopt, name: any other option, through: on_get_filter_option,
   members: [struct nf_sockopt_ops.get], named-by: get_optmin,
   parameters: [sock, number, user, pointer],
   passes: [argument, optname, optlen]}

- {kind: syscall, name: sendmsg, through: on_send_message, ending: _sendmsg, members: [sendmsg],
   parameters: [sock, msghdr, number],
   passes: [argument, count, msg_name, msg_namelen, flags, is_marked], stand-ins: true}
- {kind: syscall, name: recvmsg, through: on_receive_message, ending: _recvmsg, members: [recvmsg],
   parameters: [sock, msghdr, number, number],
   passes: [argument, count, msg_name, flags, is_marked], stand-ins: true}
- {kind: syscall, name: recvmsg, through: on_receive_message, ending: _recvmsg, members: [recvmsg],
   parameters: [sock, msghdr, number, number, pointer],
   passes: [argument, count, msg_name, flags, is_marked], stand-ins: true}
- {kind: syscall, name: bind, through: on_give_address, ending: _bind, members: [bind],
   parameters: [sock, sockaddr, number], passes: [argument, count, flags]}
- {kind: syscall, name: connect, through: on_give_address, ending: _connect, members: [connect],
   parameters: [sock, sockaddr, number], passes: [argument, count, flags]}
- {kind: syscall, name: connect, through: on_give_address, ending: _connect, members: [connect],
   parameters: [sock, sockaddr, number, number], passes: [argument, count, flags]}
- {kind: syscall, name: getsockname, through: on_take_address, ending: _getname, members: [getname],
   parameters: [sock, sockaddr, number], passes: [argument, peer]}

- {kind: ioctl, name: SIOCDEVPRIVATE, through: on_private_request, ending: siocdevprivate,
   members: [ndo_siocdevprivate], parameters: [net_device, ifreq, user, number],
   passes: [argument, request, number], first: 0x89f0, last: 0x89ff, sub-commands: true}
- {kind: ioctl, name: SIOCWANDEV, through: on_wan_request,
   members: [ndo_siocwandev, struct hdlc_proto.ioctl],
   parameters: [net_device, if_settings], passes: [argument, number],
   numbers: {SIOCWANDEV: 0x894a}, sub-commands: true}
- {kind: ioctl, name: SIOCGMIIPHY, through: on_device_request, members: [ndo_eth_ioctl],
   parameters: [net_device, ifreq, number], passes: [argument, number],
   numbers: {SIOCGMIIPHY: 0x8947, SIOCGMIIREG: 0x8948, SIOCSMIIREG: 0x8949, SIOCSHWTSTAMP: 0x89b0,
             SIOCGHWTSTAMP: 0x89b1}}
# Since Linux 5.15 only AppleTalk's and IEEE 802.15.4's sockets lead to this member.
- {kind: ioctl, name: SIOCGIFADDR, through: on_device_request, members: [ndo_do_ioctl],
   parameters: [net_device, ifreq, number], passes: [argument, number],
   numbers: {SIOCGIFADDR: 0x8915, SIOCSIFADDR: 0x8916}}
- {kind: ioctl, name: SIOCBONDENSLAVE, through: on_device_request, members: [ndo_siocbond],
   parameters: [net_device, ifreq, number], passes: [argument, number],
   numbers: {SIOCBONDENSLAVE: 0x8990, SIOCBONDRELEASE: 0x8991, SIOCBONDSETHWADDR: 0x8992,
             SIOCBONDSLAVEINFOQUERY: 0x8993, SIOCBONDINFOQUERY: 0x8994,
             SIOCBONDCHANGEACTIVE: 0x8995}}
- {kind: ioctl, name: SIOCETHTOOL, through: on_tool_request, function: dev_ethtool,
   behind: net/socket.c,
   passes: [argument, number], numbers: {SIOCETHTOOL: 0x8946}, sub-commands: true}
- {kind: ioctl, name: SIOCSIWCOMMIT, through: on_wireless_request, function: ioctl_standard_call,
   compat: compat_standard_call, behind: net/socket.c,
   passes: [argument, number], first: 0x8b00, last: 0x8bdf}
- {kind: ioctl, name: SIOCGIFCONF, through: on_list_request, function: dev_ifconf,
   behind: net/socket.c, passes: [argument, number], numbers: {SIOCGIFCONF: 0x8912},
   stand-ins: true}
- {kind: ioctl, name: SIOCGIFNAME, function: dev_ioctl, behind: net/socket.c}

- {kind: syscall, name: bpf, through: on_map_request, parameters: [union bpf_attr], passes: [argument],
   members: [struct bpf_map_ops.map_alloc, struct bpf_map_ops.map_alloc_check],
   listed-in: kernel/bpf/syscall.c, when: cmd == BPF_MAP_CREATE && map_type}
- {kind: syscall, name: bpf, through: on_batch_request, when: cmd == BPF_MAP_LOOKUP_BATCH,
   members: [struct bpf_map_ops.map_lookup_batch], ending: _lookup_batch,
   parameters: [bpf_map, union bpf_attr, user], passes: [argument]}
- {kind: syscall, name: bpf, through: on_batch_request, when: cmd == BPF_MAP_LOOKUP_AND_DELETE_BATCH,
   members: [struct bpf_map_ops.map_lookup_and_delete_batch],
   parameters: [bpf_map, union bpf_attr, user], passes: [argument]}
- {kind: syscall, name: bpf, through: on_batch_request, when: cmd == BPF_MAP_DELETE_BATCH,
   members: [struct bpf_map_ops.map_delete_batch], ending: _delete_batch,
   parameters: [bpf_map, union bpf_attr, user], passes: [argument]}
- {kind: syscall, name: bpf, through: on_batch_update, when: cmd == BPF_MAP_UPDATE_BATCH,
   members: [struct bpf_map_ops.map_update_batch], ending: _update_batch,
   parameters: [bpf_map, file, union bpf_attr, user], passes: [argument]}
