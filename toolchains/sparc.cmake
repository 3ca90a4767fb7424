# 32-bit SPARC, big-endian.
set(CMAKE_SYSTEM_PROCESSOR sparc)
set(triplet sparc64-linux-gnu)
set(target_flags -m32)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-sparc32plus)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
