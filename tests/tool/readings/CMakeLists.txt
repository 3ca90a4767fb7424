abiparity_add_tests(readings
  SOURCES commands_test.cpp database_test.cpp missing_names_test.cpp readings_test.cpp
          shortcuts_test.cpp)
