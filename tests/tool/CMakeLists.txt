include(GoogleTest)

add_library(abiparity_test_support STATIC support/workspace.cpp)
target_include_directories(abiparity_test_support PUBLIC .)
target_link_libraries(abiparity_test_support PUBLIC gtest_main abiparity_support)
target_compile_options(abiparity_test_support PUBLIC -O0)
target_compile_definitions(abiparity_test_support PRIVATE
  ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>" ABIPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# An executable, as the test programs are, so that its precompiled header has their flags.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(abiparity_test_headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(abiparity_test_headers PRIVATE abiparity_test_support)
target_precompile_headers(abiparity_test_headers PRIVATE
  <gtest/gtest.h> <llvm/Support/JSON.h> <llvm/Support/FormatVariadic.h>)

# A test program that can run abiparity. Suites whose names start with Slow get the label tool-slow.
function(abiparity_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(${name}_tests ${test_SOURCES})
  list(TRANSFORM test_USES PREPEND abiparity_)
  target_link_libraries(${name}_tests PRIVATE abiparity_test_support ${test_USES})
  target_precompile_headers(${name}_tests REUSE_FROM abiparity_test_headers)
  add_dependencies(${name}_tests abiparity)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. TEST_FILTER -Slow*:*/Slow*
                       DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS tool)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. TEST_FILTER Slow*:*/Slow*
                       DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS tool-slow)
endfunction()

add_subdirectory(check)
add_subdirectory(gcc)
add_subdirectory(rewrite)
add_subdirectory(policy)
add_subdirectory(report)

add_test(NAME install.DebWorksElsewhere
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(install.DebWorksElsewhere PROPERTIES LABELS tool-slow)
add_subdirectory(drift)
add_subdirectory(snapshot)
