# perfmon2's interface once it was safe for 32-bit tools. To see what this spec catches:
#   abiparity check --spec abi-specs/perfmon2.yaml abi-specs/perfmon2/before.h
schema: 1
headers: [perfmon2/after.h]
pairs: [i386:x86_64, arm:aarch64, ppc:ppc64]
strict: true

roles:
  - record: struct pfarg_pmd
    counter: [reg_value]
    bitmask: [reg_smpl_pmds, reg_reset_pmds]
  - record: struct pfm_smpl_hdr
    counter: [hdr_count, hdr_overflows]
  - record: struct pfm_smpl_entry
    address: [ip]

waivers:
  - rule: role-alignment
    subject: struct pfarg_pmd
    pairs: [i386:x86_64]
    reason: It is copied by a system call, so nothing writes it while it is read.
  - rule: role-alignment
    subject: struct pfm_smpl_hdr
    pairs: [i386:x86_64]
    reason: i386 aligns the struct to 4, but it is always the start of a mapped buffer.
