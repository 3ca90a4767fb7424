# With -DABIPARITY_SANITIZE=fuzzer-no-link,address,undefined these are libFuzzer programs. Otherwise
# they run the inputs that they are given, as the tests do with those kept here.
add_executable(perf_data_fuzzer perf_data_fuzzer.cpp)
target_link_libraries(perf_data_fuzzer PRIVATE pmu64_common pmu64_script)
add_executable(trace_ranges_fuzzer trace_ranges_fuzzer.cpp)

foreach(name perf_data trace_ranges)
  target_link_libraries(${name}_fuzzer PRIVATE pmu64)
  if(ABIPARITY_SANITIZE MATCHES fuzzer)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name}_fuzzer PRIVATE replay.cpp)
    target_compile_options(${name}_fuzzer PRIVATE -O0)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS ${name}/*)
  add_test(NAME profile.fuzz.${name} COMMAND ${name}_fuzzer ${inputs})
endforeach()
