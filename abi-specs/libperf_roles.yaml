# The roles of the records in which libperf and perf hand perf_event's values on. `audit` has these
# built in, with those of perf_event.yaml.
schema: 1
roles:
  - record: struct perf_counts_values
    counter: [val, ena, run, lost, values]
  - record: struct perf_record_mmap*
    address: [start]
  - record: struct perf_record_ksymbol
    address: [addr]
  - record: struct perf_record_text_poke_event
    address: [addr]
  - record: struct perf_record_lost*
    counter: [lost]
  - record: struct perf_sample
    address: [ip, addr, phys_addr]
    counter: [time, period]
  - record: struct ip_callchain
    address: [ips]
  - record: struct branch_entry
    address: [from, to]
  - record: struct sample_read_value
    counter: [value, lost]
  # The size of one record, which its header gives in 16 bits.
  - record: struct auxtrace_index_entry
    bounded: [sz]
