abiparity_add_tests(cli SOURCES command_line_test.cpp output_gate_test.cpp silence_test.cpp)
target_compile_definitions(cli_tests PRIVATE ABIPARITY_CHECKER="$<TARGET_FILE:abiparity>")
