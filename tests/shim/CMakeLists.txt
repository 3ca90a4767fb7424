# scripts/test-shim runs these on cross targets, in guests and under sanitizers.

# The code under test is in the library; optimising the tests would only slow the build.
add_library(pmu64_test_settings INTERFACE)
target_link_libraries(pmu64_test_settings INTERFACE pmu64 pmu64_boost)
target_include_directories(pmu64_test_settings INTERFACE . ${PROJECT_SOURCE_DIR}/shim/src)
target_compile_options(pmu64_test_settings INTERFACE -O0)
target_compile_definitions(pmu64_test_settings INTERFACE
    _FILE_OFFSET_BITS=64
    PMU64_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
if(ABIPARITY_SANITIZE)
  target_compile_definitions(pmu64_test_settings INTERFACE PMU64_TEST_SANITIZED)
endif()

function(add_shim_tests target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE pmu64_test_settings gtest_main)
  # GoogleTest's headers take longer to compile than most of the tests.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_shim_tests(pmu64_unit_tests
    fuzz/targets.cpp
    support/allocations.cpp
    support/describe.cpp
    unit/bitmask_test.cpp
    unit/callchain_test.cpp
    unit/count_test.cpp
    unit/decoder_test.cpp
    unit/event_names_test.cpp
    unit/race_test.cpp
    unit/reflect_test.cpp
    unit/ring_test.cpp
    unit/stored_inputs_test.cpp
    unit/user_page_test.cpp
    unit/wire_test.cpp)
add_test(NAME shim.unit COMMAND pmu64_unit_tests)

add_shim_tests(pmu64_kernel_tests
    kernel/c_api_test.cpp
    kernel/cores_test.cpp
    kernel/counting_test.cpp
    kernel/features_test.cpp
    kernel/live.cpp
    kernel/sampling_test.cpp
    kernel/self_counter_test.cpp)

add_executable(pmu64_record_ring record_ring.cpp)
target_link_libraries(pmu64_record_ring PRIVATE pmu64)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)

# Monitors that link nothing of the project.
add_executable(pmu64_perf32_test run/perf32_test.c)
set_target_properties(pmu64_perf32_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(pmu64_perf32_test PRIVATE -pedantic -Wconversion -Wshadow)
add_executable(pmu64_naive_monitor run/naive_monitor.c)
add_executable(pmu64_reading_monitor run/naive_monitor.c)
target_compile_definitions(pmu64_reading_monitor PRIVATE READS_COUNTERS)
foreach(program pmu64_perf32_test pmu64_naive_monitor pmu64_reading_monitor)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/shim/include)
  add_dependencies(pmu64_examples ${program})
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME shim.kernel COMMAND pmu64_kernel_tests --gtest_filter=-*Slow*)
  add_test(NAME shim.kernel.slow COMMAND pmu64_kernel_tests --gtest_filter=*Slow*)
  add_shim_tests(pmu64_perf_names_test perf_names_test.cpp)
  add_test(NAME shim.perf_names COMMAND pmu64_perf_names_test)
  set_tests_properties(shim.kernel.slow shim.perf_names PROPERTIES LABELS slow)
  if(PMU64_BUILD_MONITOR)
    foreach(suite programs top)
      add_test(NAME shim.${suite} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.sh
                                          $<TARGET_FILE_DIR:pmu64_monitor>)
      set_tests_properties(shim.${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
  endif()

  # Linked with libFuzzer only where the library has its coverage hooks: see docs/testing.md.
  foreach(fuzzer ring_fuzzer event_names_fuzzer)
    if(ABIPARITY_SANITIZE MATCHES fuzzer-no-link)
      add_executable(pmu64_${fuzzer} fuzz/${fuzzer}.cpp fuzz/targets.cpp support/describe.cpp)
      target_link_options(pmu64_${fuzzer} PRIVATE -fsanitize=fuzzer)
    else()
      add_library(pmu64_${fuzzer} OBJECT fuzz/${fuzzer}.cpp)
    endif()
    target_link_libraries(pmu64_${fuzzer} PRIVATE pmu64_test_settings)
  endforeach()
endif()

add_subdirectory(profile)
