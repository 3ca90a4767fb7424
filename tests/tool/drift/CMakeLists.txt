abiparity_add_tests(drift SOURCES git_test.cpp reach_test.cpp linux_test.cpp sides_test.cpp verdicts_test.cpp)
target_compile_definitions(drift_tests PRIVATE
  ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>" LINUX_TREES="${CMAKE_CURRENT_BINARY_DIR}/linux")
