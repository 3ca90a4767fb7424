abiparity_add_tests(audit SOURCES calls_test.cpp command_test.cpp differential_test.cpp handler_test.cpp
                                  patch_test.cpp random_driver.cpp verdicts_test.cpp)
target_compile_definitions(audit_tests PRIVATE ABIPARITY_CHECKER="$<TARGET_FILE:abiparity>")
abiparity_add_tests(symbolic SOURCES executor_test.cpp first_claims_test.cpp terms_test.cpp
                    USES abi input kernel_audit_ir kernel_audit_symbolic)
abiparity_add_tests(modules SOURCES architectures_test.cpp makefile_test.cpp modules_test.cpp
                                    program_view_test.cpp USES input)
