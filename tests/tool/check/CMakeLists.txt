abiparity_add_tests(check
  SOURCES all_clear_test.cpp cases_test.cpp commands_test.cpp focus_test.cpp input_test.cpp
          integer_expression_test.cpp limits_test.cpp sharing_test.cpp sides_test.cpp twins_test.cpp)
# Apart, since it is what an edit to a rule changes.
abiparity_add_tests(rules SOURCES rules_test.cpp)
