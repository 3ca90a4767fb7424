abiparity_add_tests(program_audit SOURCES command_test.cpp flow_state_test.cpp rules_test.cpp
                    USES program_audit)
target_compile_definitions(program_audit_tests PRIVATE ABIPARITY_CHECKER="$<TARGET_FILE:abiparity>")

if(PMU64_BUILD_LIBRARY)
  add_test(NAME program_audit.Pmu64Passes
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pmu64_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(program_audit.Pmu64Passes PROPERTIES LABELS tool-slow SKIP_RETURN_CODE 77)
endif()
