abiparity_add_tests(report SOURCES drift_cures_test.cpp formats_test.cpp html_test.cpp)

foreach(name cmake github github_program gitlab pre_commit)
  add_test(NAME report.ci.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ci_test.sh $<TARGET_FILE:abiparity> ${name})
  set_tests_properties(report.ci.${name} PROPERTIES LABELS tool-slow)
endforeach()

foreach(browser chromium firefox)
  add_test(NAME report.${browser}
           COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.js $<TARGET_FILE:abiparity> ${browser})
endforeach()
set_tests_properties(report.chromium PROPERTIES LABELS tool-slow)
set_tests_properties(report.firefox PROPERTIES LABELS tool-slow-rare)

add_test(NAME report.sarif_schema
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sarif_schema_test.sh $<TARGET_FILE:abiparity>)
add_test(NAME report.script_lint COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/script_lint.sh)
set_tests_properties(report.sarif_schema report.script_lint PROPERTIES
                     LABELS tool-slow SKIP_RETURN_CODE 77)
