# What the toolchain files share: Debian's cross GCC for `triplet`, and static programs.
# With `debian_arch`, shim/Libraries.cmake gets that architecture's libraries for the monitor.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)
set(CMAKE_C_FLAGS_INIT "${target_flags}")
# -Wpsabi only notes differences from GCC releases too old for C++20.
set(CMAKE_CXX_FLAGS_INIT "${target_flags} -Wno-psabi")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--gc-sections")
