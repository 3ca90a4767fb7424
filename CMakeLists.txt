cmake_minimum_required(VERSION 3.25)
project(abiparity VERSION 2.0.0 LANGUAGES C CXX)

include(CMakeDependentOption)
include(GNUInstallDirs)

# A project that fetches this one gets the library alone, and needs no LLVM.
cmake_dependent_option(ABIPARITY_BUILD_TOOL "Build abiparity (needs Clang 19 or later)"
                       ${PROJECT_IS_TOP_LEVEL} "NOT CMAKE_CROSSCOMPILING" OFF)
option(PMU64_BUILD_LIBRARY "Build libpmu64" ON)
option(PMU64_BUILD_MONITOR "Build the pmu64 program" ${PROJECT_IS_TOP_LEVEL})
option(ABIPARITY_BUILD_TESTS "Build the tests and examples" OFF)
option(ABIPARITY_BUILD_BENCHMARKS "Build the benchmark programs" OFF)
option(ABIPARITY_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})

include(cmake/CompilerSettings.cmake)

if(ABIPARITY_BUILD_TOOL)
  add_subdirectory(tool)
endif()
if(PMU64_BUILD_LIBRARY)
  add_subdirectory(shim)
endif()
if(ABIPARITY_BUILD_TOOL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
if(ABIPARITY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ABIPARITY_BUILD_BENCHMARKS AND PMU64_BUILD_LIBRARY)
  add_subdirectory(bench/shim)
endif()
