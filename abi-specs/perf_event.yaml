# Linux's perf_event interface, from each ABI's installed headers.
schema: 1
system: true
headers: [linux/perf_event.h]
pairs: [i386:x86_64, arm:aarch64, ppc:ppc64]

roles:
  - record: struct perf_event_attr
    address: [bp_addr, kprobe_func, uprobe_path, kprobe_addr]
    bitmask: [sample_type, read_format, branch_sample_type, sample_regs_user, sample_regs_intr]
  - record: struct perf_event_mmap_page
    counter: [offset, time_enabled, time_running, data_head, data_tail, aux_head, aux_tail]
    bitmask: [capabilities]
    live: [data_head, aux_head]
    bounded: [data_offset, data_size, aux_offset, aux_size]
  - record: struct perf_branch_entry
    address: [from, to]

rules:
  # i386 aligns struct perf_event_mmap_page to 4, but it is always the start of a mapped page.
  role-alignment: note

waivers:
  - rule: ioctl-pointer
    subject: PERF_EVENT_IOC_SET_FILTER
    reason: perf_compat_ioctl() translates the 32-bit number. The argument is a string.
  - rule: ioctl-pointer
    subject: PERF_EVENT_IOC_ID
    reason: perf_compat_ioctl() translates the 32-bit number. The argument is a __u64.
  - rule: ioctl-pointer
    subject: PERF_EVENT_IOC_QUERY_BPF
    reason: >
      perf_compat_ioctl() translates the 32-bit number. The argument,
      struct perf_event_query_bpf, has one layout.
  - rule: ioctl-pointer
    subject: PERF_EVENT_IOC_MODIFY_ATTRIBUTES
    reason: >
      perf_compat_ioctl() translates the 32-bit number. The argument,
      struct perf_event_attr, has one layout.
