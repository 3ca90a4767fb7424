- id: mirror-offset
  level: error
  summary: A member of a copy lies elsewhere than in the original
  explanation: |
    The program keeps its own copy of this record, and its compiler has put the member at another
    offset than the kernel's has. Common causes are a 64-bit member that i386, or Go on any 32-bit
    machine, aligns to 4; a Rust struct without #[repr(C)]; a packed original; and a member that
    was left out.

    Add the padding, the attribute or the member that the finding names.

- id: mirror-type
  level: error
  summary: A member of a copy has another width or kind than in the original
  explanation: |
    The copy holds the value in fewer or more bits than the original, in array elements of another
    size, or as floating-point where the original has an integer. Most often a long, a usize or a
    uintptr stands for a __u64, which is right only in a 64-bit program.

    Give the member a type of fixed width.

- id: mirror-size
  level: error
  summary: A copy has another size than the original
  explanation: |
    Every member that both have agrees, but the copy is shorter or longer, and the record has no
    member that tells the kernel its size. The kernel then reads or writes past the copy's end,
    arrays have another stride, and an ioctl number that is computed from the size is wrong.

    Add the missing members, or blank padding, at the copy's end.

- id: mirror-luck
  level: warning
  summary: A copy agrees with the original only by luck
  explanation: |
    A narrower member lies in the low half of the original's, with padding beside it; or an array
    is cut into other words on a little-endian machine; or a Rust struct lacks #[repr(C)] and
    happens to keep its order. It works while the padding is zero, on this byte order, and with
    this compiler.

    Give the member the original's type, or add the attribute.

- id: mirror-one-side
  level: warning
  summary: A copy has the 64-bit kernel's layout, where the header gives its own ABI another
  explanation: |
    The original differs between the program's ABI and the kernel's. A kernel that converts it for
    32-bit programs, as Linux does with struct input_event, expects the 32-bit layout, and the copy
    is wrong. With a driver that converts nothing, the copy is right. Headers do not tell which.

    'abiparity audit --kernel' tells, from the driver's source. If it converts the record, hold the
    copy against the program's own ABI with --abi. If not, waive this finding.

- id: mirror-missing
  level: warning
  summary: A member of the original falls into a hole of the copy
  explanation: |
    Nothing has moved, but the program cannot set the member, and the kernel reads whatever bytes
    happen to lie there.

    Add the member, or blank padding that the program zeroes.

- id: mirror-sign
  level: note
  summary: A member of a copy has another sign than in the original
  explanation: |
    Both sides have the same bits. They take them for different numbers once the top bit is set.

    Give the member the original's sign if its values reach that far.

- id: mirror-version
  level: warning
  summary: A copy is an older or newer version of a record that carries its size
  explanation: |
    The copy ends at a member's boundary, and one of its first members is named as the record's
    size, as in struct perf_event_attr. The kernel then accepts other versions, and this is a note.
    It is a warning where the member may as well be another thing's size.

    Check that the program sets that member to the size of its copy. A spec's 'names' can say which
    member is the record's own size, and which is data.

- id: mirror-namesake
  level: warning
  summary: A record has an original's name, but is not a copy of it
  explanation: |
    The record differs from the original of its name, and there is a sign that it was never meant
    as its copy: it shares hardly a member's name with it, holds strings or slices, or is true to
    another record, such as the kernel's termios2 or the C library's stat. It does not count as
    compared. For a record of a language's own library this is a note.

    If it is meant as a copy, pair the two with --map MINE=THEIRS.
