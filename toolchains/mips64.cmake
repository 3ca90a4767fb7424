# MIPS n64, big-endian.
set(CMAKE_SYSTEM_PROCESSOR mips64)
set(triplet mips64-linux-gnuabi64)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-mips64)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
