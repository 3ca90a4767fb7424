abiparity_add_tests(rewrite
  SOURCES compat_test.cpp fix_test.cpp kernel_test.cpp twins_test.cpp
  USES extract)
