# The kernel's functions that put a record into a message for a program, or find one there. Such a
# record is not converted on its way, so `audit` compares its two layouts.
#
# kind               cmsg, netlink, or syscall for what recvmsg() will hand out
# converts           the messages whose payload the core converts for a 32-bit caller, if the
#                    constant `converts-with` is among the arguments
# translates, in     it converts the messages of the first file of the tree, and lies in the second.
#                    It is run on each record that differs.
# is-outward         the kernel writes it
# name, size, data   positions among the arguments, from 0: of the constant that names the message
#                    or attribute, of the payload's size, and of its address. Without `data`, the
#                    function returns that address.
# header             the position of the attribute or message that it looks into
# only-names         it has no payload: it begins a message, or registers the functions given to it

- {kind: cmsg, is-outward: true, name: 2, size: 3, data: 4, names: [put_cmsg, put_cmsg_notrunc],
   converts: [SO_TIMESTAMP_OLD, SO_TIMESTAMPNS_OLD, SO_TIMESTAMPING_OLD], converts-with: SOL_SOCKET}

- {kind: syscall, is-outward: true, size: 2, data: 1, names: [skb_put_data, __skb_put_data]}
- {kind: syscall, is-outward: true, size: 1, names: [skb_put, __skb_put, skb_put_zero, skb_push]}

- {kind: netlink, is-outward: true, name: 1, size: 2, data: 3,
   names: [nla_put, __nla_put, nla_put_64bit, __nla_put_64bit]}
- {kind: netlink, is-outward: true, size: 1, data: 2, names: [nla_put_nohdr, nla_append]}
- {kind: netlink, is-outward: true, name: 1, size: 2, only-names: true,
   names: [nla_reserve, __nla_reserve, nla_reserve_64bit, __nla_reserve_64bit]}
- {kind: netlink, is-outward: true, size: 1, names: [nla_reserve_nohdr]}
- {kind: netlink, is-outward: true, name: 3, size: 4, only-names: true,
   names: [nlmsg_put, __nlmsg_put]}
- {kind: netlink, is-outward: true, name: 2, size: 3, only-names: true, names: [nlmsg_put_answer]}
- {kind: netlink, is-outward: true, name: 5, names: [genlmsg_put]}
- {kind: netlink, is-outward: true, name: 4, names: [genlmsg_put_reply]}
- {kind: netlink, is-outward: true, size: 2, data: 1, names: [gnet_stats_copy_app]}
- {kind: netlink, is-outward: true, name: 2, size: 6, data: 5, names: [audit_send_reply]}
- {kind: netlink, header: 0,
   names: [nla_data, nlmsg_data, genlmsg_data, genl_info_userhdr, nla_memdup, nlmsg_payload]}
- {kind: netlink, header: 1, data: 0, size: 2, names: [nla_memcpy]}
- {kind: netlink, name: 1, header: 0, only-names: true, names: [nla_find_nested]}
- {kind: netlink, name: 2, only-names: true, names: [nla_find, nlmsg_find_attr]}
- {kind: netlink, name: 1, only-names: true, names: [rtnl_register]}
- {kind: netlink, name: 2, only-names: true, names: [rtnl_register_module]}

- {kind: netlink, translates: net/xfrm/xfrm_user.c, in: net/xfrm/xfrm_compat.c, only-names: true,
   names: [xfrm_user_rcv_msg_compat]}
- {kind: netlink, translates: net/xfrm/xfrm_user.c, in: net/xfrm/xfrm_compat.c, only-names: true,
   is-outward: true, names: [xfrm_xlate64]}
