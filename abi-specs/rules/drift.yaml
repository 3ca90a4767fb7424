- id: member-inserted
  level: breaking
  summary: A new member moves the ones after it
  explanation: |
    Programs built with the old header look for every later member where it used to be. The members
    that move are listed under the insertion.

    Put the new member in reserved space or padding, or at the end of a record that carries its size.

- id: member-moved
  level: breaking
  summary: A member or a bit-field has another offset
  explanation: |
    Members were reordered, or an alignment, a packing attribute or a run of reserved space changed.

    Restore the old offset. When a member is taken from reserved space, shrink that space by as much.

- id: member-resized
  level: breaking
  summary: A member, or each element of an array, has another size
  explanation: |
    Old programs read or write the wrong number of bytes. An array that grows into unused space and
    moves nothing is for review.

    Keep the member, and add a wider one under a new name.

- id: member-removed
  level: breaking
  summary: A member is gone
  explanation: |
    Old programs still use its bytes. It is for review if it took no space, or if another member of
    a union still names the same bytes.

    Keep the member, or rename it as reserved.

- id: record-shrunk
  level: breaking
  summary: A record is smaller
  explanation: |
    Old programs copy and index it by its old size, even if only padding went.

    Keep the bytes as reserved space.

- id: enum-resized
  level: breaking
  summary: An enum has another size
  explanation: |
    A new enumerator does not fit the old underlying type, or that type or a packing attribute
    changed. Every object of the enum changes size with it.

    Define the wide value as a macro.

- id: value-changed
  level: breaking
  summary: A macro or an enumerator has another value
  explanation: |
    Old programs have the old value compiled in. Constants that change only because they are
    computed from this one, or count on from it, are listed under it.

    Add enumerators at the end of the list, and give new meanings new values.

- id: ioctl-changed
  level: breaking
  summary: An ioctl has another number
  explanation: |
    Old programs send the old number. Where only the size of a record changed it, the number is
    listed under that record instead.

    Keep the old ioctl, and add one with a new number.

- id: tail-growth
  level: breaking
  summary: A record grew at its end
  explanation: |
    No old member moved, so this is for review: it is safe only if each side learns the size that
    the other uses. It is breaking where the size is part of an ioctl number, is the stride of an
    array, or moves a member of another record.

    Give a record that may grow a size member, and keep its size out of ioctl numbers.

- id: member-renamed
  level: review
  summary: A member has another name in the same place
  explanation: |
    Built programs go on working if the meaning is the same. Source that uses the old name does not
    compile. A member that is renamed as reserved space counts too.

    Keep both names in an anonymous union.

- id: member-retyped
  level: review
  summary: A member has another type of the same size
  explanation: |
    It is for review if the bytes may read differently: another signedness, byte order, element size,
    pointed-to type or kind of value. Another spelling of the same type is compatible.

- id: record-realigned
  level: review
  summary: A record has another alignment and the same size
  explanation: |
    Its own layout holds, but it can move inside the records of those who use the header.

- id: ioctl-retyped
  level: review
  summary: An ioctl keeps its number and passes another type
  explanation: |
    The two types have one size but different members. Check that old callers are still understood.

- id: constant-retyped
  level: review
  summary: A constant has the same bits in another type
  explanation: |
    (1 << 31) and (1U << 31) are the same 32 bits, which is compatible. It is for review where the
    type's width changed too, since only the signed form fills the upper bits of a 64-bit word.

- id: limit-changed
  level: review
  summary: A limit rose, or a name that may mark the end of a list changed
  explanation: |
    Programs built earlier keep to the old limit, and may have sized buffers by it. Members that the
    constant sizes are judged by themselves.

- id: mask-widened
  level: review
  summary: A set of flags gained flags
  explanation: |
    Programs built earlier still pass or accept the old set. Check that no side needs the two equal.

- id: version-changed
  level: review
  summary: A version number changed
  explanation: |
    Version numbers are meant to change. Check that the other side still accepts the old one. The
    release numbers in linux/version.h are compatible.

- id: value-unknown
  level: review
  summary: A constant changed, and its value cannot be worked out
  explanation: |
    It overflows its type, or it is an ioctl whose argument is not defined in the header.

    Include the header that defines the argument.

- id: name-removed
  level: review
  summary: A record, macro or enumerator is gone
  explanation: |
    Source that uses it no longer compiles. Whether built programs still work depends on whether the
    other side still accepts it, which headers do not tell. A macro that is no longer an integer
    constant counts as removed.

- id: name-changed
  level: review
  summary: A record or a constant was renamed
  explanation: |
    One name went, and another with the same layout or value came to the same header.

    Keep the old name as an alias.

- id: header-removed
  level: review
  summary: A header is gone
  explanation: |
    The names that went with it are listed under it. Those that other headers now define are
    compared there.

- id: new-mismatch
  level: review
  summary: The new version differs between a 32-bit ABI and its 64-bit kernel
  explanation: |
    'check' finds an error in the new version that it does not find in the old one. No old program
    breaks, but once released the fault cannot be mended. Both ABIs of the pair must be chosen.

    Run 'abiparity check' or 'abiparity fix' on the header.

- id: sized-growth
  level: compatible
  summary: A record that carries its own size grew at its end
  explanation: |
    Each side can tell which members the other knows. No ioctl number, array or enclosing record
    depends on the size.

- id: reserved-used
  level: compatible
  summary: Reserved space or padding was put to use
  explanation: |
    Nothing moves. This relies on old programs having zeroed the space. A mask of reserved bits
    that gives some up to new flags counts too.

- id: member-added
  level: compatible
  summary: A member was added and moves nothing
  explanation: |
    It is another alternative of a union, or a flexible array at the end.

- id: member-wrapped
  level: compatible
  summary: A member was wrapped in a union or a struct, in the same place
  explanation: |
    __struct_group does this, as does a union that gives the bytes a second meaning.

- id: flexible-array
  level: compatible
  summary: An array of zero or one element became a flexible array
  explanation: |
    The record keeps its size, and the array its offset.

- id: sentinel-grown
  level: compatible
  summary: The marker of a list's end grew
  explanation: |
    Names such as FOO_MAX, NUM_FOOS and __FOO_LAST follow the list that they count. Members and ioctl
    numbers that the marker sizes are judged by themselves.

- id: definition-moved
  level: compatible
  summary: A definition moved to another header
  explanation: |
    It is compared with its old self as if it had stayed.

- id: name-added
  level: compatible
  summary: A record, macro or enumerator is new
  explanation: |
    Old programs do not use it.

- id: header-added
  level: compatible
  summary: A header is new
  explanation: |
    Its names are listed under it.

- id: typedef-changed
  level: breaking
  summary: A typedef stands for another type
  explanation: |
    Programs that were built earlier keep the old type. Where the size differs, or a callback takes
    its arguments otherwise, they and the other side misread each other. Where only the sign, the
    byte order or what it points to differs, the verdict is review.

    Keep the typedef, and add another under a new name.

- id: signature-changed
  level: breaking
  summary: A function or a callback takes or returns something else
  explanation: |
    Old programs pass their arguments and read the result as before. Where the number, the width or
    the kind of those differs, that is breaking. Where they are passed alike but read differently,
    as with another sign or pointee, the verdict is review.

    Keep the old function, and add the new one under another name.

- id: variable-changed
  level: breaking
  summary: A variable has another type
  explanation: |
    A program that is linked to the variable reads it by its old type, and may hold a copy of its
    old size. With the same size, the verdict is review.

    Keep the variable, or hide it behind a function.

- id: symbol-removed
  level: breaking
  summary: A function or variable is gone
  explanation: |
    A program that uses it no longer loads, if the library has dropped it too. In C++, a change of
    a function's parameters is a removal, since they are part of its linked name.

    If the library still has it, or never did, waive the finding.

- id: virtuals-changed
  level: breaking
  summary: A class's virtual functions have other places
  explanation: |
    A program calls a virtual function by its place in the class's table, so one that is inserted,
    removed or reordered makes old programs call another. One that is appended harms only programs
    that derive from the class, and the verdict is review.

    Add virtual functions at the end of a class that has no subclasses, or in a new class.

- id: definition-changed
  level: review
  summary: A macro or an inline function has another text
  explanation: |
    A function-like macro, a string or an inline function is compiled into each program, so old
    programs keep the old one. Spaces, comments and the names of parameters do not count.

    Look whether both sides must agree on what it computes, as with a macro that packs an id.

- id: name-assumed
  level: review
  summary: A change is harmless only if a name means what it suggests
  explanation: |
    A member whose name reads like padding or like a closing marker has moved or given up its
    place, and the name could also be that of data.

    Say which it is under 'names' in a spec.

- id: export-changed
  level: breaking
  summary: An exported symbol has another kind, size or binding
  explanation: |
    A function became a variable, a variable became thread-local or read-only, or its size changed.
    A program holds its own copy of a variable that it uses, with the size that it was linked to.
    A protected variable is for review, and a change between weak and strong is compatible.

    Keep the old symbol, and export the new one under another name or version.

- id: soname-changed
  level: breaking
  summary: The library has another soname
  explanation: |
    Old programs ask for the old name, so the new library does not replace the old one for them.
    That is how a deliberate break is released. A first soname is compatible.

    After a deliberate break, start again from a snapshot of the new library.

- id: passing-changed
  level: breaking
  summary: A class that is passed by value is passed in another way
  explanation: |
    C++ passes a class in registers only while it can be copied byte by byte. With a destructor or a
    copy constructor, even an empty one, the caller passes its address instead.

    Write '= default' in the class, or leave the function out.

- id: private-changed
  level: review
  summary: A record changed that seems to be private
  explanation: |
    An export leads to it through a pointer, but a source file defines it, so programs should not
    know its layout. Only the public headers can prove that.

    Name them with --old-headers and --new-headers.
