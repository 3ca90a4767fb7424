- id: role-width
  level: error
  summary: An address, counter or bitmask is not held in 64-bit words
  explanation: |
    A spec gave this member a role, and on some ABI the member is not made of 64-bit integers.
    Both sides may agree on the layout and the value still be lost: a 32-bit instruction pointer
    cannot hold a 64-bit kernel's address, a 32-bit counter wraps within seconds, and a mask kept
    in 32-bit words has its halves swapped when a big-endian kernel reads it in 64-bit ones.

    Declare the member as __aligned_u64, or as an array of those.

- id: role-alignment
  level: error
  summary: A counter is not 8-aligned
  explanation: |
    A spec calls this member a counter, and on some ABI either its offset or the alignment of its
    record is not a multiple of 8. i386 aligns a plain 64-bit integer to 4. Such a counter can
    straddle two cache lines, and then no single load reads it whole while the other side writes.
    Where only the record's alignment is at fault, this is a warning.

    Declare the member as __aligned_u64, or with alignas(8).

- id: unmatched-role
  level: error
  summary: A role in the spec names no member
  explanation: |
    No checked header declares the record or the member that this role names, so the role checks
    nothing. One of them was probably renamed, moved to another header or misspelt. Records are
    named as in reports: "struct x", a typedef name, or a qualified C++ name.

- id: stale-waiver
  level: warning
  summary: A waiver matches no finding
  explanation: |
    The fault that this waiver accepted is gone, or the waiver never matched it. Left in place, it
    would hide the next fault there. Remove it.

    A waiver is called stale only by a run that could have used it: one that reads every header
    it is given, on the waiver's pairs, and that covers the whole spec or the waiver's subject.

- id: invalid-waiver
  level: warning
  summary: A comment looks like a waiver but waives nothing
  explanation: |
    A waiving comment names one rule and gives a reason, on or above the line of the finding:

        void *cookie; /* abiparity: waive RULE: the driver has a compat handler */

    It waives one finding. Where it fits several, on one line or in the record below it, it waives
    none, so that it never accepts a fault that is added later.

- id: stale-baseline
  level: note
  summary: A fault that the baseline lists is gone
  explanation: |
    The header no longer has this fault, but the baseline would accept it if it came back. Write
    the baseline again with --write-baseline.
