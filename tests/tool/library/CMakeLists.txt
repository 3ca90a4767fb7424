abiparity_add_tests(library SOURCES compiled_test.cpp flags_test.cpp folder_test.cpp)
target_compile_definitions(library_tests PRIVATE ABIPARITY_PROGRAM="$<TARGET_FILE:abiparity>")

add_test(NAME library.PairsAgreeWithOldPrograms
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-pairs $<TARGET_FILE:abiparity>)
set_tests_properties(library.PairsAgreeWithOldPrograms PROPERTIES LABELS tool-slow)
add_test(NAME library.PairsAgreeUnderClang
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-pairs $<TARGET_FILE:abiparity>)
set_tests_properties(library.PairsAgreeUnderClang PROPERTIES
  LABELS tool-slow-rare ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
