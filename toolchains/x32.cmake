# x32, the ILP32 ABI of x86-64.
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(triplet x86_64-linux-gnux32)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
