# MIPS n32, big-endian.
set(CMAKE_SYSTEM_PROCESSOR mips64)
set(triplet mips64-linux-gnuabi64)
set(target_flags -mabi=n32)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-mipsn32)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
