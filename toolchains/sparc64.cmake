# 64-bit SPARC, big-endian.
set(CMAKE_SYSTEM_PROCESSOR sparc64)
set(triplet sparc64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-sparc64)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
