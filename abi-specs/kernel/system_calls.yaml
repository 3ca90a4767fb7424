# How each 32-bit ABI makes system calls on its 64-bit kernel.
#
# tables, native-tables  the headers that may list the entries, in the folder asm/ of the kernel's
#                        architecture. A call that no table lists goes by its name.
# stub                   how the name of the function begins that takes the arguments from their
#                        registers, and shows which are widened by their sign
# extends-longs          without that: a parameter of the type long is widened by its sign
# is-wide                the registers have 64 bits
# aligns-pairs           a value of 64 bits begins in an even register

- {abi: i386, tables: [syscalls_32.h], native-tables: [syscalls_64.h], stub: __ia32_}
- {abi: x32, tables: [syscalls_x32.h], native-tables: [syscalls_64.h], is-wide: true}
- {abi: arm, tables: [syscall_table_32.h, unistd32.h], native-tables: [syscall_table_64.h],
   aligns-pairs: true}
- {abi: ppc, tables: [syscall_table_32.h], native-tables: [syscall_table_64.h], aligns-pairs: true}
- {abi: mips, tables: [syscall_table_o32.h], native-tables: [syscall_table_n64.h],
   extends-longs: true, aligns-pairs: true}
- {abi: mipsel, tables: [syscall_table_o32.h], native-tables: [syscall_table_n64.h],
   extends-longs: true, aligns-pairs: true}
- {abi: mipsn32, tables: [syscall_table_n32.h], native-tables: [syscall_table_n64.h], is-wide: true}
- {abi: s390, tables: [syscall_table.h], extends-longs: true}
- {abi: sparc, tables: [syscall_table_32.h], native-tables: [syscall_table_64.h]}
- {abi: riscv32, tables: [syscall_table_32.h], native-tables: [syscall_table_64.h],
   extends-longs: true}
