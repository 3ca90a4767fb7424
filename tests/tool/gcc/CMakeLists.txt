abiparity_add_tests(gcc SOURCES gcc_layouts.cpp gcc_test.cpp platforms_test.cpp random_header.cpp
                    USES abi check input model read)
target_link_libraries(gcc_tests PRIVATE LLVMDebugInfoDWARF)
