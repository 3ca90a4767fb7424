- id: member-width
  level: error
  summary: A member has two sizes
  explanation: |
    long, pointers, size_t, and by default time_t and off_t, are 4 bytes in a 32-bit program and 8
    in a 64-bit kernel. long double, and structs of the C library such as timeval, differ too. The
    two sides read different bytes for this member and, most often, for all that follow.

    Use a fixed-width type. Pass a pointer as __u64, cast through uintptr_t. A member named as
    padding (pad, reserved, unused) is a note while it moves nothing, and a warning if part of it
    is a hole on the other side.

- id: member-type
  level: error
  summary: A member's bytes are read in two ways
  explanation: |
    The member is an integer on one side and a floating-point number or a struct on the other, or
    its type comes from a system header and differs inside although its size does not.

    Declare it alike on every ABI, with types of your own.

- id: member-alignment
  level: error
  summary: Alignment puts a member at two offsets
  explanation: |
    i386 aligns a 64-bit integer or a double to 4 bytes; every other ABI aligns it to 8. After an
    odd number of 32-bit members, the kernel leaves a hole that the i386 program does not.

    Fill the hole with a named member. __aligned_u64 also keeps the record itself in place when
    another record holds it.

- id: member-offset
  level: error
  summary: A member lies at two offsets for another reason
  explanation: |
    No width or alignment explains the move. Most often a preprocessor condition changes the order
    of the members or the padding among them, or a 'long :0' stands before it.

    Declare the same members, in one order, on every ABI.

- id: tail-padding
  level: error
  summary: A record ends at two offsets
  explanation: |
    A record's size is rounded up to its alignment. With a 64-bit member that is 4 on i386 and 8
    elsewhere, so every member can agree while the sizes do not. The size is part of an ioctl's
    number and is the stride of an array, and the kernel copies that many bytes.

    End the record with explicit padding.

- id: array-stride
  level: error
  summary: The elements of an array lie at two distances
  explanation: |
    The element's type, which has no name or comes from a system header, has two sizes. The first
    element may agree; each later one lies further off. Where the element is a record of your own,
    that record gets the finding, and the array's holder is listed under it.

    Give the element one size.

- id: array-length
  level: error
  summary: An array has two lengths
  explanation: |
    The length is computed from something that follows the ABI, such as sizeof(long). Padding may
    do that, as long as it keeps the data in place.

    Give the array one length.

- id: flexible-array-offset
  level: error
  summary: A flexible array starts at two offsets
  explanation: |
    The array adds nothing to the record's size, but is still aligned as its elements are. With
    64-bit elements after an odd number of 32-bit members, it starts 4 bytes earlier on i386.

    Add explicit padding before the array.

- id: bit-field-placement
  level: error
  summary: A bit-field starts at two bits
  explanation: |
    A bit-field that would straddle a unit of its declared type moves to the next unit. Units of
    long, and on i386 of 64-bit types, have other boundaries than the kernel's.

    Fill each unit exactly, or use masks on a fixed-width member.

- id: padded-pointer
  level: error
  summary: A pointer or long is padded to 64 bits
  explanation: |
    A union with a __u64, or a filler beside it, gives the member the same room on both sides, but
    the 32-bit program sets only half of it. On little-endian machines that is the low half, so the
    two agree while the rest is zero and the value is not negative: a warning. On big-endian ones a
    union puts it in the high half, and the kernel reads another number: an error. So is a filler
    on the wrong side.

    Declare the member as __u64 alone, and cast through uintptr_t.

- id: word-order
  level: error
  summary: A bitmap of longs has its words swapped
  explanation: |
    An array of unsigned long can have one size in bytes on both sides, with twice the elements on
    the 32-bit one. On little-endian machines every bit then agrees, and nothing is reported. On
    big-endian ones each pair of 32-bit words is swapped: bit 3 of the program is bit 35 of the
    kernel.

    Use an array of __u64, or of __u32, on every ABI.

- id: enum-size
  level: error
  summary: An enum has two sizes
  explanation: |
    The enum is declared on long, or one of its values, such as ~0UL, needs 64 bits on one side
    only. The records that hold it are listed under the finding.

    Give every enumerator one value, and store it in a fixed-width member.

- id: one-sided-member
  level: error
  summary: A member exists on one side only
  explanation: |
    A preprocessor condition that follows the ABI declares it. What one side writes there, the
    other takes for something else or drops. Padding that moves no data is not reported.

    Declare the same members on every ABI.

- id: one-sided-record
  level: error
  summary: A record exists on one side only
  explanation: |
    A preprocessor condition that follows the ABI declares it, so the other side has no name for
    its bytes. In asm/, where that is the custom, it is a note.

    Declare it on every ABI, or waive the finding if the record never crosses.

- id: one-sided-header
  level: error
  summary: A header exists on one side only
  explanation: |
    With --system, {arch} or {abi}, each ABI has headers of its own, and this one has no partner.
    It is an error if it declares records or ioctls, a warning if it has only constants, and a note
    in asm/.

    Provide it for both ABIs, or leave it out with --skip.

- id: one-sided-constant
  level: error
  summary: A constant is valid on one side only
  explanation: |
    (1UL << 40) has no value where long has 32 bits: an error. So is an ioctl that only one side
    defines. Any other constant that only one side defines is a warning.

    Shift a 64-bit value, such as 1ULL, and define the name on every ABI.

- id: ioctl-number
  level: error
  summary: An ioctl has two numbers
  explanation: |
    An ioctl's number holds the size of its argument. Here that is a long, a size_t or a system
    header's struct, so the kernel does not know the number that a 32-bit program sends, and
    answers ENOTTY. Where the argument is a record of your own, that record gets the finding, and
    the ioctl is listed under it.

    Pass a fixed-width type. If the number is released, accept both in compat_ioctl.

- id: ioctl-pointer
  level: error
  summary: An ioctl's number holds the size of a pointer
  explanation: |
    _IOW('x', 1, struct foo *) measures the pointer, not the struct, so the number differs although
    the data may agree.

    Name the type that is pointed to. If the number is released, accept both in compat_ioctl.

- id: ioctl-argument
  level: error
  summary: An ioctl has one number, but its argument differs
  explanation: |
    The argument is a struct of a system header that has one size and two meanings. The call
    reaches the driver, which then misreads it.

    Pass a struct of your own, made of fixed-width types.

- id: ioctl-unresolved
  level: warning
  summary: An ioctl's number cannot be computed
  explanation: |
    Its definition uses a type or a name that neither the header, nor what it includes, nor the C
    library defines. Nothing is known about this ioctl.

    Include the header that defines it, or give '-- -include FILE'.

- id: constant-value
  level: error
  summary: A constant has two values
  explanation: |
    Its definition depends on the word size, as ~0UL and 4 * sizeof(long) do. Constants that are
    made from it are listed under the finding.

    Compute it in a fixed-width type.

- id: implicit-padding
  level: error
  summary: A record has a hole (with --strict)
  explanation: |
    Assigning every member leaves a hole as it was, so copying the record to a program can leak
    kernel memory. Nor can the hole be put to use later, since old programs leave anything in it.

    Make it a named member, and require it to be zero.

- id: record-alignment
  level: note
  summary: A record has one layout but two alignments
  explanation: |
    Nothing in it is misread. A record that holds it may place it at two offsets, and then gets a
    finding of its own.

- id: constant-type
  level: note
  summary: A constant has one value but two widths
  explanation: |
    (1UL << 3) is 8 on both sides. Only its complement differs: 'mask & ~FLAG' on a 64-bit mask
    also clears the upper half in a 32-bit program.

- id: arch-constant
  level: warning
  summary: A constant follows the architecture on purpose
  explanation: |
    System call numbers, the constants of asm/, the bits in a long, and the number of longs in a
    bitmap are meant to differ. A record that is laid out by one of them gets a finding of its own.

- id: constant-unresolved
  level: warning
  summary: A constant has no value in this header, so it is not checked
  explanation: |
    The macro looks like an integer, but uses a name or a type that the header does not define and
    that is not among the usual ones of Linux and the C library. Its value may differ between the
    sides, and nothing would notice.

    Include the header that defines what it lacks, or give that with -include after '--'.

- id: undefined-condition
  level: warning
  summary: A record or constant depends on an #if that neither side decides
  explanation: |
    The header tests __KERNEL__, or a name for a width or an architecture, and nothing defines it.
    Both sides were therefore read by the same branch, though the other branch gives the subject
    another layout or value. A real build may well take one branch on each side.

    Any other option is checked both ways, and is reported here only if the header does not compile
    with it. 'mirror' and 'gen' serve one branch, so they report every option that matters.

    Give each side what its build defines, with --user-flags and --kernel-flags, or -UNAME if no
    build does. Until then, or until it is waived, the header counts as unchecked.

- id: compiler-branch
  level: warning
  summary: A record or ioctl depends on the compiler
  explanation: |
    The header tests __clang__ or GCC's version, and the branches give the subject different layouts
    or numbers. Each branch was checked, but a program and a kernel that are built with different
    compilers would misread each other.

    Give it one layout. If all is built with one compiler, say which: -U__clang__ or -D__clang__.

- id: doubtful-padding
  level: warning
  summary: A member differs, and only its name says that it is padding
  explanation: |
    Padding may differ between the sides as long as it moves nothing. This member's name reads like
    padding, but could also name data: left_pad, heap_reserved, res[4].

    Say which it is under 'names' in a spec, or call it plain 'pad' or 'reserved'.
