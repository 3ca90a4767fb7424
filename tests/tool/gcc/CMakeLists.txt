abiparity_add_tests(gcc SOURCES gcc_layouts.cpp gcc_test.cpp random_header.cpp USES extract rules)
target_link_libraries(gcc_tests PRIVATE LLVMDebugInfoDWARF)
