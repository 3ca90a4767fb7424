# MIPS o32, big-endian.
set(CMAKE_SYSTEM_PROCESSOR mips)
set(triplet mips-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-mips)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
