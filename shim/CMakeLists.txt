cmake_dependent_option(PMU64_SHARED "Build libpmu64 as a shared library" ${PROJECT_IS_TOP_LEVEL}
                       "NOT CMAKE_CROSSCOMPILING" OFF)
option(PMU64_INSTALL "Install libpmu64 and the pmu64 program" ${PROJECT_IS_TOP_LEVEL})

find_path(PMU64_BOOST_INCLUDE_DIR boost/pfr/core.hpp REQUIRED
          DOC "Folder of Boost 1.81 or later (Debian: libboost1.81-dev)")

set(library_sources
    src/c_api.cpp
    src/count.cpp
    src/counters.cpp
    src/event.cpp
    src/event_spec.cpp
    src/generic_events.cpp
    src/group_opener.cpp
    src/kernel.cpp
    src/overflow_sampler.cpp
    src/record.cpp
    src/refusal.cpp
    src/registers.cpp
    src/result.cpp
    src/ring.cpp
    src/sample.cpp
    src/sample_parts.cpp
    src/sampler.cpp
    src/self_counter.cpp
    src/shared_counter.cpp
    src/side_band.cpp
    src/sysfs_events.cpp
    src/system.cpp
    src/target.cpp)

if(PMU64_SHARED)
  add_library(pmu64 SHARED ${library_sources})
  target_link_options(pmu64 PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map
                                    LINKER:-Bsymbolic-functions)
else()
  add_library(pmu64 STATIC ${library_sources})
  # A project in C alone links with the C compiler.
  target_link_libraries(pmu64 INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")
endif()
add_library(pmu64::pmu64 ALIAS pmu64)
# CMake would refuse a C++ feature in a project that has not enabled C++.
target_compile_features(pmu64 PRIVATE cxx_std_20
                              INTERFACE $<$<NOT:$<CXX_COMPILER_ID:>>:cxx_std_20>)
target_include_directories(pmu64 PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# After the compiler's own folders, so that a cross build never takes the host's libc from there.
target_compile_options(pmu64 PRIVATE -idirafter${PMU64_BOOST_INCLUDE_DIR} -ffunction-sections)
target_compile_definitions(pmu64 PRIVATE _FILE_OFFSET_BITS=64 PMU64_VERSION="${PROJECT_VERSION}")
set_target_properties(pmu64 PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD_MODE GROUP)
set_source_files_properties(${library_sources} PROPERTIES UNITY_GROUP core)
add_subdirectory(src/perfdata)
add_subdirectory(src/trace)

if(PMU64_BUILD_MONITOR)
  set(monitor_sources monitor/info.cpp monitor/stat.cpp monitor/stat_table.cpp monitor/workload.cpp)
  add_executable(pmu64_monitor monitor/main.cpp ${monitor_sources})
  target_link_libraries(pmu64_monitor PRIVATE pmu64)
  target_include_directories(pmu64_monitor PRIVATE monitor)
  target_compile_definitions(pmu64_monitor PRIVATE _FILE_OFFSET_BITS=64)
  set_target_properties(pmu64_monitor PROPERTIES OUTPUT_NAME pmu64 UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${monitor_sources} PROPERTIES UNITY_GROUP counting)
  # Optimising CLI11 would triple the build's time, and speed up nothing that matters.
  set_source_files_properties(monitor/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
  add_subdirectory(monitor/profile)
endif()

if(PMU64_INSTALL)
  include(packaging/Install.cmake)
endif()
