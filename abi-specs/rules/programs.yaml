- id: narrowed-member
  level: error
  summary: A shared 64-bit member passes through a long, a size_t or a pointer
  explanation: |
    The value is whole in a 64-bit program, and loses its high half in a 32-bit one. A 64-bit
    kernel does fill that half: with its own addresses, with those of 64-bit tasks, and with counts
    that pass 2^32 in seconds.

    It is an error where the member's role is an address, a counter or a bitmask, and else a
    warning. An explicit cast counts only with such a role. It is a note where the value was
    divided by, masked or checked with a number that is not known.

    Keep the value in a uint64_t. If it must fit, test that or mask it first.

- id: sign-extended-pointer
  level: error
  summary: A pointer becomes 64 bits without uintptr_t
  explanation: |
    GCC widens a 32-bit pointer as a signed number, and so does any compiler by way of a long. A
    64-bit kernel gives 32-bit programs addresses up to 4 GiB, and puts the stack near the top. The
    kernel then gets 0xffffffff........, and answers EFAULT.

    Write (uint64_t)(uintptr_t)pointer.

- id: short-shift
  level: error
  summary: A bit of a 64-bit mask is shifted in a long
  explanation: |
    1UL << n is worked out in 32 bits, and only then widened. From n = 32 on it is undefined; x86
    sets bit n - 32, and ARM sets none. It is an error where the count is a constant, or the mask
    has the role of a bitmask, and else a warning.

    Write 1ULL << n.

- id: short-complement
  level: error
  summary: A mask is inverted in a long, and clears the high half of a 64-bit value
  explanation: |
    In address & ~(page_size - 1), with a size_t page_size, the complement has 32 bits and is
    widened with zeros. The address then loses its high half too.

    Widen the mask first: address & ~(uint64_t)(page_size - 1).

- id: words-as-longs
  level: error
  summary: 64-bit words are read through a pointer to long
  explanation: |
    In a 32-bit program each word is two longs, so element n is half of word n / 2. As a bitmap
    that still works on a little-endian machine, and is reported only for big-endian ones. It is
    an error for a shared member, and a warning for other words.

    Read the words as uint64_t.

- id: torn-load
  level: error
  summary: A 64-bit word that the kernel writes meanwhile is loaded in two halves
  explanation: |
    A 32-bit program loads the word with two instructions, and the kernel may write it between
    them. Once in 4 GiB, data_head then seems to jump by that much. volatile and READ_ONCE do not
    help. It is an error for a member that a spec calls live, and a warning for a volatile load of
    another that the program does not write itself.

    Use __atomic_load_n. 32-bit PowerPC, MIPS, SPARC and RISC-V have no such load, which is noted;
    there, read until two readings agree. perf32_load does that on every ABI. It is in
    pmu64/perf32.h, one C99 header that a program can copy.

- id: syscall-argument
  level: error
  summary: syscall() is given a value or a time of another width than the call takes
  explanation: |
    syscall() passes each argument on as one long. A 64-bit value fills two registers in a 32-bit
    program, and Arm, PowerPC and MIPS may skip one before it, so the kernel finds other arguments
    than were meant. And with _TIME_BITS=64 a timespec has 16 bytes, while SYS_futex and the other
    old calls still read 8. It is a warning where the value is only cut, or the call is not known.

    Use the C library's wrapper. Else split the value as the call takes it, and give 64-bit times to
    the calls whose names end in 64.
