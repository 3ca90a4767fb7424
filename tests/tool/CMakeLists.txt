include(GoogleTest)

add_library(abiparity_test_support STATIC support/workspace.cpp)
target_include_directories(abiparity_test_support PUBLIC .)
target_link_libraries(abiparity_test_support PUBLIC gtest_main abiparity_settings)
target_compile_options(abiparity_test_support PUBLIC -O0)
target_compile_definitions(abiparity_test_support PRIVATE
  ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>" ABIPARITY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# An executable, as the test programs are, so that its precompiled header has their flags.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(abiparity_test_headers EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(abiparity_test_headers PRIVATE abiparity_test_support)
target_precompile_headers(abiparity_test_headers PRIVATE
  <gtest/gtest.h> <llvm/Support/JSON.h> <llvm/Support/FormatVariadic.h>)

# A test program that can run abiparity. A test's name gives it its labels: tool-slow if its suite's
# starts with Slow, and rare if it starts with Rare, for an ABI that only `scripts/test --all` covers.
function(abiparity_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(${name}_tests ${test_SOURCES})
  list(TRANSFORM test_USES PREPEND abiparity_)
  target_link_libraries(${name}_tests PRIVATE abiparity_test_support ${test_USES})
  target_precompile_headers(${name}_tests REUSE_FROM abiparity_test_headers)
  add_dependencies(${name}_tests abiparity)
  set(labels tool tool-slow tool-slow-rare)
  set(filters -Slow*:*/Slow*:Rare* Slow*:*/Slow*-Rare* Rare*)
  foreach(label filter IN ZIP_LISTS labels filters)
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. TEST_FILTER ${filter}
                         DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS ${label})
  endforeach()
endfunction()

add_subdirectory(check)
add_subdirectory(cli)
add_subdirectory(gcc)
add_subdirectory(fix)
add_subdirectory(gen)
add_subdirectory(policy)
add_subdirectory(readings)
add_subdirectory(report)

add_test(NAME install.DebWorksElsewhere
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(install.DebWorksElsewhere PROPERTIES LABELS tool-slow)
add_subdirectory(drift)
add_subdirectory(library)
add_subdirectory(snapshot)
add_subdirectory(audit)
add_subdirectory(mirror)
add_subdirectory(program_audit)
