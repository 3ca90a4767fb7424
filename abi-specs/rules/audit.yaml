- id: no-compat-handler
  level: error
  summary: A table of handlers has none for 32-bit programs
  explanation: |
    The kernel sends a 32-bit program's ioctl to the table's compat handler. Without one the call
    fails with ENOTTY, even if its number and its argument are alike on both sides.

    Where they are all alike, compat_ptr_ioctl is handler enough, and the finding comes with that
    patch. For the others 'abiparity gen compat --handler' writes one.

- id: missing-compat-case
  level: error
  summary: The compat handler does not take an ioctl whose number is alike on both sides
  explanation: |
    The compat handler lists the ioctls that it passes on, and this one is not among them. That
    often happens when an ioctl is added to the native handler alone.

    Add it to the list. If its argument differs, convert that too.

- id: unhandled-compat-number
  level: error
  summary: A 32-bit program sends another number, and no handler takes it
  explanation: |
    An ioctl's number holds the size of its argument. Where that differs, a 32-bit program sends
    a number that the native handler does not know, and compat_ptr_ioctl changes nothing.

    Give the compat handler a case for the 32-bit number that converts the argument. Before the
    interface is released, give the argument one layout instead: see 'abiparity fix'.

- id: wrong-compat-number
  level: error
  summary: The case that is meant for 32-bit programs has a number that they do not send
  explanation: |
    The case has the ioctl's type and ordinal, but another size or direction. Usually its twin is
    not the 32-bit layout: a u64 in it is aligned to 8, where i386 aligns it to 4.

    Use compat_u64, compat_long_t and compat_uptr_t in the twin, and the native ioctl's direction.

- id: unconverted-argument
  level: error
  summary: The kernel takes a 32-bit program's bytes for its own layout
  explanation: |
    The call is let in, but the record or the number that the kernel copies has another layout in
    the program. The kernel takes wrong values, returns wrong ones, or touches the bytes after the
    record. It is a warning where a union's wider member makes it work once the program has
    zeroed that.

    Copy a twin with the 32-bit layout when in_compat_syscall() is true, and convert it.

- id: wrong-twin
  level: error
  summary: The record that the kernel copies for 32-bit programs is not their layout
  explanation: |
    A member of the twin lies elsewhere, or has another width or sign, than in the program's own
    record. So the converter moves the wrong bytes, or widens a value in the wrong way.

    Mend the twin, or let 'abiparity gen compat' write it.

- id: lost-member
  level: error
  summary: A converter does not bring a member across
  explanation: |
    For a 64-bit program the handler uses or returns this member. For a 32-bit one it is left out,
    cut short, changed, or given another member's value.

    Copy the member in the converter, in each direction that needs it.

- id: missing-compat-test
  level: error
  summary: Compat code lets in a call that the native code refuses
  explanation: |
    The native handler tests a value, a permission or the file's mode before it does the work. The
    code for 32-bit programs does the work without that test, or drops its error. It is a warning
    if the missing test is of the kernel's state alone.

    Move the test into a function that both handlers call.

- id: unextended-argument
  level: error
  summary: A negative argument of a 32-bit program arrives as a large positive one
  explanation: |
    The kernel widens an ioctl's 32-bit argument with zeros. This handler then takes it for a
    signed long, so -1 becomes 4294967295.

    Cast it to compat_long_t in the compat handler, or to int where it is used.

- id: kernel-address-as-user
  level: error
  summary: A compat handler passes an address of the kernel's on as the program's
  explanation: |
    The compat handler builds the native record in the kernel's memory, and calls code that copies
    it from the program. That copy refuses the address, so every 32-bit call fails with EFAULT. Such
    code once had compat_alloc_user_space(), which Linux 5.15 removed.

    Split the native handler into the copy and the work, and call the work with the record.
