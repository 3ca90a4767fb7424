# 64-bit x86.
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(debian_arch amd64)
set(triplet x86_64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
