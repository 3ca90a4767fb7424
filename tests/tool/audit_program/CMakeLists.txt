abiparity_add_tests(audit_program SOURCES command_test.cpp rules_test.cpp)
