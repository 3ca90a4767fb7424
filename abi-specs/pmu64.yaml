# What libpmu64 shares with the kernel, and with programs in C.
schema: 1
headers:
  - ../shim/include/pmu64/wire.hpp
  - ../shim/include/pmu64/pmu64.h
pairs: [i386:x86_64, x32:x86_64, arm:aarch64, ppc:ppc64, s390:s390x]
strict: true

roles:
  - record: pmu64::wire::EventAttr
    address: [config1]
    bitmask: [flags, sample_type, read_format, branch_sample_type, "sample_regs_*"]
  - record: pmu64::wire::MmapPage
    counter: [offset, time_enabled, time_running, data_head, data_tail, aux_head, aux_tail]
    bitmask: [capabilities]
  - record: pmu64::wire::BranchEntry
    address: [from, to]
  - record: pmu64::wire::MmapBody
    address: [addr]
  - record: pmu64::wire::KsymbolBody
    address: [addr]
  - record: pmu64::wire::LostBody
    counter: [lost]
  - record: struct pmu64_count
    counter: ["*"]
  - record: struct pmu64_sampler_options
    bitmask: [recorded, since_last]
  - record: struct pmu64_sample
    address: [ip, addr]
    counter: [period]
  - record: struct pmu64_frame
    address: [address]
  - record: struct pmu64_shared_counter
    counter: [opaque]

twins:
  - record: pmu64::wire::EventAttr
    equals: struct perf_event_attr
    system-header: linux/perf_event.h
    may-be-longer: true # older kernels have neither config3 nor aux_action
    members: {flags: disabled..__reserved_1, reserved_3: aux_action}
  - record: pmu64::wire::MmapPage
    equals: struct perf_event_mmap_page
    system-header: linux/perf_event.h
  - record: pmu64::wire::EventHeader
    equals: struct perf_event_header
    system-header: linux/perf_event.h
  - record: pmu64::wire::BranchEntry
    equals: struct perf_branch_entry
    system-header: linux/perf_event.h
    members: {flags: mispred..reserved}
  - record: pmu64::wire::NamespaceLink
    equals: struct perf_ns_link_info
    system-header: linux/perf_event.h

waivers:
  - rule: narrowed-member
    subject: "*vdso_of_process"
    member: addr
    reason: The mapping is the program's own, so its address fits a pointer.
