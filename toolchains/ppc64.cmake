# 64-bit PowerPC, big-endian.
set(CMAKE_SYSTEM_PROCESSOR ppc64)
set(triplet powerpc64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-ppc64)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
