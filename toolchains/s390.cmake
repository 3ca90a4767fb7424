# 31-bit s390, big-endian. qemu-user cannot run it; a guest can.
set(CMAKE_SYSTEM_PROCESSOR s390)
set(triplet s390x-linux-gnu)
set(target_flags -m31)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
