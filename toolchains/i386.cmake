# 32-bit x86. An x86-64 kernel runs its programs directly.
set(CMAKE_SYSTEM_PROCESSOR i686)
set(debian_arch i386)
set(triplet i686-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
