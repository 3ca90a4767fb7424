# 32-bit ARM, in T32 code.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(debian_arch armhf)
set(triplet arm-linux-gnueabihf)
set(target_flags -mthumb)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-arm)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
