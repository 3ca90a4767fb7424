abiparity_add_tests(policy SOURCES baseline_test.cpp spec_test.cpp)
set_source_files_properties(spec_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>")
