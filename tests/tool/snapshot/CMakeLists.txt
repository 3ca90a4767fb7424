abiparity_add_tests(snapshot SOURCES snapshot_test.cpp snapshot_fuzzer.cpp USES drift read_snapshot)

if(ABIPARITY_SANITIZE MATCHES fuzzer)
  add_executable(snapshot_fuzzer snapshot_fuzzer.cpp)
  target_link_libraries(snapshot_fuzzer PRIVATE abiparity_drift abiparity_read_snapshot)
  target_link_options(snapshot_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
