abiparity_add_tests(check
  SOURCES cases_test.cpp commands_test.cpp input_test.cpp limits_test.cpp rules_test.cpp
          sharing_test.cpp)
