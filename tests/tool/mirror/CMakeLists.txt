abiparity_add_tests(mirror
  SOURCES copies_test.cpp cures_test.cpp damage_test.cpp debug_fuzzer.cpp files_test.cpp languages_test.cpp
          layouts_test.cpp
  USES abi mirror model read read_debug report_words)

if(ABIPARITY_SANITIZE MATCHES fuzzer)
  add_executable(debug_fuzzer debug_fuzzer.cpp)
  target_link_libraries(debug_fuzzer PRIVATE abiparity_abi abiparity_mirror abiparity_read_debug
                                             abiparity_report_words)
  target_link_options(debug_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
