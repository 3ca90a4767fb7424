# MIPS n64, little-endian.
set(CMAKE_SYSTEM_PROCESSOR mips64)
set(triplet mips64el-linux-gnuabi64)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-mips64el)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
