abiparity_add_tests(policy SOURCES baseline_test.cpp spec_test.cpp)
target_compile_definitions(policy_tests PRIVATE ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>")
