# The ABIs, each as GCC defines it, since Linux is mostly built with GCC.
#
# arch          the kernel's ARCH, which {arch} stands for
# runs_on       the 64-bit kernel that runs its programs, where that has another ABI
# linux         false for another platform, which has only the built-in headers and --sysroot
# own_headers   a folder beside builtin/ with more headers for it
# pointer_bits  where that is not long_bits
# two_times     time_t and off_t have 32 or 64 bits, as a build asks. So on 32-bit Linux, unless false.
# target, flags what Clang is told. Only Clang defines __ILP32__ outside x86.
# long_double_size, long_double_align, biggest_align
#               in bytes, where Clang's target differs from GCC's. biggest_align is what a bare
#               __attribute__((aligned)) gives.
# vector_align, atomic_align
#               the most that GCC aligns a vector to, where Clang differs, and an atomic type (16)
# asm_guard     the include guard of asm/byteorder.h, which tells whose asm/ folder a tree holds
# cross_triple  Debian's cross packages install to /usr/TRIPLE/include
# multiarch     a native or multiarch install uses /usr/include/MULTIARCH
# multilib      the sub-folder of libstdc++'s headers, where the ABI is a compiler's second
# cxx_triple    where those are, if not with the C headers of cross_triple
# gcc           the compiler that the tests hold the ABI against
# predicate     a preprocessor condition that is true on this ABI alone

- name: i386
  aliases: [i486, i586, i686, x86, ia32]
  arch: x86
  runs_on: x86_64
  long_bits: 32
  target: i686-linux-gnu
  asm_guard: _ASM_X86_BYTEORDER_H
  cross_triple: i686-linux-gnu
  multiarch: i386-linux-gnu
  c_package: libc6-dev-i386-cross
  cxx_package: libstdc++-12-dev-i386-cross
  gcc: i686-linux-gnu-gcc
  predicate: defined(__i386__) && !defined(_WIN32)

- name: x32
  arch: x86
  runs_on: x86_64
  long_bits: 32
  two_times: false
  target: x86_64-linux-gnux32
  asm_guard: _ASM_X86_BYTEORDER_H
  cross_triple: x86_64-linux-gnux32
  multiarch: x86_64-linux-gnux32
  c_package: libc6-dev-x32-cross
  cxx_package: libstdc++-12-dev-x32-cross
  gcc: x86_64-linux-gnu-gcc -mx32
  predicate: defined(__x86_64__) && defined(__ILP32__)

- name: x86_64
  aliases: [amd64, x86-64, x64]
  arch: x86
  long_bits: 64
  target: x86_64-linux-gnu
  asm_guard: _ASM_X86_BYTEORDER_H
  cross_triple: x86_64-linux-gnu
  multiarch: x86_64-linux-gnu
  c_package: libc6-dev-amd64-cross
  cxx_package: libstdc++-12-dev-amd64-cross
  gcc: x86_64-linux-gnu-gcc
  predicate: defined(__x86_64__) && defined(__LP64__)

- name: arm
  aliases: [armhf, armel, arm32, aarch32, armv7, armv7l]
  arch: arm
  runs_on: aarch64
  long_bits: 32
  atomic_align: 8
  target: armv7-linux-gnueabihf
  flags: [-U__ILP32__, -U_ILP32]
  asm_guard: __ASM_ARM_BYTEORDER_H
  cross_triple: arm-linux-gnueabihf
  multiarch: arm-linux-gnueabihf
  c_package: libc6-dev-armhf-cross
  cxx_package: libstdc++-12-dev-armhf-cross
  gcc: arm-linux-gnueabihf-gcc
  predicate: defined(__arm__) && !(defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')

- name: aarch64
  aliases: [arm64]
  arch: arm64
  long_bits: 64
  target: aarch64-linux-gnu
  asm_guard: __ASM_BYTEORDER_H
  cross_triple: aarch64-linux-gnu
  multiarch: aarch64-linux-gnu
  c_package: libc6-dev-arm64-cross
  cxx_package: libstdc++-12-dev-arm64-cross
  gcc: aarch64-linux-gnu-gcc
  predicate: defined(__aarch64__) && defined(__LP64__)

- name: ppc
  aliases: [powerpc, ppc32]
  arch: powerpc
  runs_on: ppc64
  long_bits: 32
  big_endian: true
  target: powerpc-linux-gnu
  flags: [-U__ILP32__, -U_ILP32, -D_CALL_SYSV]
  asm_guard: _ASM_POWERPC_BYTEORDER_H
  cross_triple: powerpc-linux-gnu
  multiarch: powerpc-linux-gnu
  c_package: libc6-dev-powerpc-cross
  cxx_package: libstdc++-12-dev-powerpc-cross
  gcc: powerpc-linux-gnu-gcc
  predicate: defined(__powerpc__) && !defined(__powerpc64__)

- name: ppc64
  aliases: [powerpc64]
  arch: powerpc
  long_bits: 64
  big_endian: true
  target: powerpc64-linux-gnu
  asm_guard: _ASM_POWERPC_BYTEORDER_H
  cross_triple: powerpc64-linux-gnu
  multiarch: powerpc64-linux-gnu
  c_package: libc6-dev-ppc64-cross
  cxx_package: libstdc++-12-dev-ppc64-cross
  gcc: powerpc64-linux-gnu-gcc
  predicate: defined(__powerpc64__) && defined(__BIG_ENDIAN__)

- name: ppc64le
  aliases: [ppc64el, powerpc64le]
  arch: powerpc
  long_bits: 64
  target: powerpc64le-linux-gnu
  asm_guard: _ASM_POWERPC_BYTEORDER_H
  cross_triple: powerpc64le-linux-gnu
  multiarch: powerpc64le-linux-gnu
  c_package: libc6-dev-ppc64el-cross
  cxx_package: libstdc++-12-dev-ppc64el-cross
  gcc: powerpc64le-linux-gnu-gcc
  predicate: defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)

- name: mips
  aliases: [mipso32, mips32]
  arch: mips
  runs_on: mips64
  long_bits: 32
  big_endian: true
  atomic_align: 8
  target: mips-linux-gnu
  flags: [-U__ILP32__, -U_ILP32]
  biggest_align: 8
  asm_guard: _ASM_BYTEORDER_H
  cross_triple: mips-linux-gnu
  multiarch: mips-linux-gnu
  c_package: libc6-dev-mips-cross
  cxx_package: libstdc++-12-dev-mips-cross
  gcc: mips-linux-gnu-gcc
  predicate: defined(__MIPSEB__) && !defined(__mips64)

- name: mipsn32
  aliases: [n32]
  arch: mips
  runs_on: mips64
  long_bits: 32
  big_endian: true
  target: mips64-linux-gnuabin32
  flags: [-U__ILP32__, -U_ILP32]
  asm_guard: _ASM_BYTEORDER_H
  cross_triple: mips64-linux-gnuabin32
  multiarch: mips64-linux-gnuabin32
  multilib: n32
  cxx_triple: mips64-linux-gnuabi64
  c_package: libc6-dev-mipsn32-cross
  cxx_package: libn32stdc++-12-dev-mips64-cross
  gcc: mips64-linux-gnuabi64-gcc -mabi=n32
  predicate: defined(__MIPSEB__) && defined(__mips64) && !defined(__LP64__)

- name: mips64
  aliases: [mipsn64]
  arch: mips
  long_bits: 64
  big_endian: true
  target: mips64-linux-gnuabi64
  asm_guard: _ASM_BYTEORDER_H
  cross_triple: mips64-linux-gnuabi64
  multiarch: mips64-linux-gnuabi64
  c_package: libc6-dev-mips64-cross
  cxx_package: libstdc++-12-dev-mips64-cross
  gcc: mips64-linux-gnuabi64-gcc
  predicate: defined(__MIPSEB__) && defined(__LP64__)

- name: mipsel
  aliases: [mipsle]
  arch: mips
  runs_on: mips64el
  long_bits: 32
  atomic_align: 8
  target: mipsel-linux-gnu
  flags: [-U__ILP32__, -U_ILP32]
  biggest_align: 8
  asm_guard: _ASM_BYTEORDER_H
  cross_triple: mipsel-linux-gnu
  multiarch: mipsel-linux-gnu
  c_package: libc6-dev-mipsel-cross
  cxx_package: libstdc++-12-dev-mipsel-cross
  gcc: mipsel-linux-gnu-gcc
  predicate: defined(__MIPSEL__) && !defined(__mips64)

- name: mips64el
  aliases: [mips64le]
  arch: mips
  long_bits: 64
  target: mips64el-linux-gnuabi64
  asm_guard: _ASM_BYTEORDER_H
  cross_triple: mips64el-linux-gnuabi64
  multiarch: mips64el-linux-gnuabi64
  c_package: libc6-dev-mips64el-cross
  cxx_package: libstdc++-12-dev-mips64el-cross
  gcc: mips64el-linux-gnuabi64-gcc
  predicate: defined(__MIPSEL__) && defined(__LP64__)

- name: sparc
  aliases: [sparc32]
  arch: sparc
  runs_on: sparc64
  long_bits: 32
  big_endian: true
  atomic_align: 8
  target: sparc-linux-gnu
  flags: [-U__ILP32__, -U_ILP32, -D__LONG_DOUBLE_128__]
  long_double_size: 16
  long_double_align: 8
  biggest_align: 8
  asm_guard: _SPARC_BYTEORDER_H
  cross_triple: sparc64-linux-gnu
  multiarch: sparc64-linux-gnu
  multilib: "32"
  c_package: libc6-dev-sparc-sparc64-cross
  cxx_package: lib32stdc++-12-dev-sparc64-cross
  gcc: sparc64-linux-gnu-gcc -m32
  predicate: defined(__sparc__) && !defined(__arch64__)

- name: sparc64
  aliases: [sparcv9]
  arch: sparc
  long_bits: 64
  big_endian: true
  target: sparc64-linux-gnu
  asm_guard: _SPARC_BYTEORDER_H
  cross_triple: sparc64-linux-gnu
  multiarch: sparc64-linux-gnu
  c_package: libc6-dev-sparc64-cross
  cxx_package: libstdc++-12-dev-sparc64-cross
  gcc: sparc64-linux-gnu-gcc
  predicate: defined(__sparc__) && defined(__arch64__)

- name: riscv32
  aliases: [rv32]
  arch: riscv
  runs_on: riscv64
  long_bits: 32
  two_times: false
  target: riscv32-linux-gnu
  flags: [-U__ILP32__, -U_ILP32]
  asm_guard: _ASM_RISCV_BYTEORDER_H
  cross_triple: riscv64-linux-gnu
  multiarch: riscv64-linux-gnu
  c_package: libc6-dev-riscv64-cross
  cxx_package: libstdc++-12-dev-riscv64-cross
  gcc: riscv64-linux-gnu-gcc -march=rv32gc -mabi=ilp32d
  predicate: defined(__riscv) && !defined(__LP64__)

- name: riscv64
  aliases: [rv64]
  arch: riscv
  long_bits: 64
  target: riscv64-linux-gnu
  asm_guard: _ASM_RISCV_BYTEORDER_H
  cross_triple: riscv64-linux-gnu
  multiarch: riscv64-linux-gnu
  c_package: libc6-dev-riscv64-cross
  cxx_package: libstdc++-12-dev-riscv64-cross
  gcc: riscv64-linux-gnu-gcc
  predicate: defined(__riscv) && defined(__LP64__)

# Clang has no 31-bit s390. 32-bit SPARC lays types out the same way.
- name: s390
  aliases: [s390-31]
  arch: s390
  runs_on: s390x
  long_bits: 32
  big_endian: true
  atomic_align: 8
  target: sparc-linux-gnu
  flags: [-funsigned-char, -U__ILP32__, -U_ILP32, -Usparc, -U__sparc, -U__sparc__, -U__sparcv8,
          -U__sparcv8__, -U__sparcv9, -U__sparcv9__, -U__sparc_v9__, -D__s390__,
          -D__LONG_DOUBLE_128__]
  long_double_size: 16
  long_double_align: 8
  biggest_align: 8
  asm_guard: _S390_BYTEORDER_H
  cross_triple: s390x-linux-gnu
  multiarch: s390x-linux-gnu
  multilib: "32"
  c_package: libc6-dev-s390-s390x-cross
  cxx_package: lib32stdc++-12-dev-s390x-cross
  gcc: s390x-linux-gnu-gcc -m31
  predicate: defined(__s390__) && !defined(__s390x__)

- name: s390x
  aliases: [systemz]
  arch: s390
  long_bits: 64
  big_endian: true
  atomic_align: 8
  target: s390x-linux-gnu
  asm_guard: _S390_BYTEORDER_H
  cross_triple: s390x-linux-gnu
  multiarch: s390x-linux-gnu
  c_package: libc6-dev-s390x-cross
  cxx_package: libstdc++-12-dev-s390x-cross
  gcc: s390x-linux-gnu-gcc
  predicate: defined(__s390x__)

- name: cortex-m
  aliases: [cortexm, arm-none-eabi]
  arch: cortex-m
  linux: false
  long_bits: 32
  atomic_align: 8
  target: thumbv7m-none-eabi
  flags: [-fshort-enums, -U__ILP32__, -U_ILP32, -U__INT32_TYPE__, -D__INT32_TYPE__=long int,
          -U__UINT32_TYPE__, -D__UINT32_TYPE__=long unsigned int]
  gcc: arm-none-eabi-gcc -mcpu=cortex-m3
  predicate: defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'

- name: bpf
  aliases: [bpfel, ebpf]
  arch: bpf
  runs_on: x86_64
  linux: false
  long_bits: 64
  target: bpfel
  gcc: clang-19 --target=bpfel
  predicate: defined(__bpf__)

- name: wasm32
  aliases: [wasm]
  arch: wasm32
  linux: false
  long_bits: 32
  target: wasm32-wasi
  gcc: clang-19 --target=wasm32-wasi
  predicate: defined(__wasm32__)

- name: win32
  aliases: [mingw32]
  arch: win32
  runs_on: win64
  linux: false
  long_bits: 32
  target: i686-w64-windows-gnu
  flags: [-U__ILP32__, -U_ILP32]
  own_headers: builtin-windows
  gcc: i686-w64-mingw32-gcc
  predicate: defined(_WIN32) && !defined(_WIN64)

- name: win64
  aliases: [mingw64]
  arch: win64
  linux: false
  long_bits: 32
  pointer_bits: 64
  target: x86_64-w64-windows-gnu
  own_headers: builtin-windows
  gcc: x86_64-w64-mingw32-gcc
  predicate: defined(_WIN64)
