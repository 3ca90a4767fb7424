abiparity_add_tests(gen SOURCES asserts_test.cpp compat_test.cpp)
