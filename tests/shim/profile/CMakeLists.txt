add_shim_tests(profile_tests perf_data_reader_test.cpp perf_data_writer_test.cpp trace_test.cpp)
add_test(NAME profile.library COMMAND profile_tests)

if(NOT PMU64_BUILD_MONITOR)
  return()
endif()

add_shim_tests(profile_live_tests live_profile_test.cpp ../kernel/live.cpp)
target_link_libraries(profile_live_tests PRIVATE pmu64_profile)

# Never built: the tests compile these in several ways. This gives them to the linter.
add_library(profile_programs OBJECT EXCLUDE_FROM_ALL
    programs/call_tree.c programs/call_tree_library.c programs/generated_code.c programs/jobs.c
    programs/names.cpp)
set_target_properties(profile_programs PROPERTIES UNITY_BUILD OFF)

# Frames that the kernel can follow, and none of a sanitizer's.
add_executable(profile_workload workload.cpp)
target_link_libraries(profile_workload PRIVATE Threads::Threads)
target_compile_options(profile_workload PRIVATE -O0 -fno-omit-frame-pointer -fno-sanitize=all)
target_link_options(profile_workload PRIVATE -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL arm)
  target_compile_options(profile_workload PRIVATE -marm -mapcs-frame)
endif()

# scripts/test-profiles runs these on the cross builds.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_test(NAME profile.live COMMAND profile_live_tests)

add_shim_tests(profile_script_tests script_output_test.cpp)
target_link_libraries(profile_script_tests PRIVATE pmu64_common pmu64_script)
add_test(NAME profile.script_output COMMAND profile_script_tests --gtest_filter=-ManyForks.*)
add_test(NAME profile.script_limits COMMAND profile_script_tests --gtest_filter=ManyForks.*)
set_tests_properties(profile.script_limits PROPERTIES LABELS slow)

foreach(suite record script symbols unwind jobs report flame_graph exports snapshot captures)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\)")
  string(REGEX MATCHALL "test_[a-z0-9_]+" functions "${definitions}")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "^test_" "profile.${suite}." name ${function})
    add_test(NAME ${name} COMMAND ${script} $<TARGET_FILE_DIR:pmu64_monitor> ${function})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endforeach()

add_subdirectory(fuzz)
