abiparity_add_tests(fix SOURCES fix_test.cpp kernel_test.cpp USES abi model read)
