cmake_dependent_option(PMU64_SHARED "Build libpmu64 as a shared library" ${PROJECT_IS_TOP_LEVEL}
                       "NOT CMAKE_CROSSCOMPILING" OFF)
option(PMU64_INSTALL "Install libpmu64 and the pmu64 program" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(PMU64_BUILD_PROFILE "Build libpmu64-profile" ${PROJECT_IS_TOP_LEVEL}
                       "NOT PMU64_BUILD_MONITOR" ON)

set(pmu64_public_headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
include(Folders.cmake)

find_path(PMU64_BOOST_INCLUDE_DIR boost/pfr/core.hpp REQUIRED
          DOC "Folder of Boost 1.81 or later")
add_library(pmu64_boost INTERFACE)
# After the compiler's own folders, so that a cross build never takes the host's libc from there.
target_compile_options(pmu64_boost INTERFACE -idirafter${PMU64_BOOST_INCLUDE_DIR})

if(PMU64_BUILD_PROFILE)
  include(Libraries.cmake)
endif()

add_subdirectory(src)
if(PMU64_BUILD_MONITOR)
  add_subdirectory(monitor)
endif()
if(PMU64_INSTALL)
  include(packaging/Install.cmake)
endif()
