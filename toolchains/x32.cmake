# x32, the ILP32 ABI of x86-64.
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(triplet x86_64-linux-gnux32)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)

# Debian's libm.a for this target is a linker script that names folders of a native system.
file(GLOB real_libm /usr/${triplet}/lib/libm-*.a)
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/libm/libm.a CONTENT "INPUT(${real_libm})")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -L\"${CMAKE_BINARY_DIR}/libm\"")
