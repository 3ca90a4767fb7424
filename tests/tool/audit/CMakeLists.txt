abiparity_add_tests(audit SOURCES command_test.cpp handler_test.cpp verdicts_test.cpp)
target_compile_definitions(audit_tests PRIVATE ABIPARITY_CHECKER="$<TARGET_FILE:abiparity>")
