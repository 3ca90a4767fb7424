# A spec of schema 1. Every later version must read it as it stands.
schema: 1
headers: [meter.h]
system: false
flags: [-I., -DMETER_V2]
skip: ["internal/*"]
pairs: [i386:x86_64, arm:aarch64]
abis: [i386, x86_64]
strict: false
baseline: baseline-1.json
rules:
  record-alignment: off
  ioctl-pointer: warning
roles:
  - record: struct meter_request
    address: [ip]
waivers:
  - rule: member-width
    subject: struct meter_request
    member: buffer
    file: meter.h
    pairs: [i386:x86_64, arm:aarch64]
    reason: The driver has a compat handler.
