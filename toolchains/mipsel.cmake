# MIPS o32, little-endian.
set(CMAKE_SYSTEM_PROCESSOR mips)
set(triplet mipsel-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-mipsel)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
