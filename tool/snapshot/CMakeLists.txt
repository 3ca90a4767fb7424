find_package(Boost 1.81 REQUIRED)
abiparity_add_part(snapshot SOURCES json_node.cpp reader.cpp writer.cpp USES abi)
target_link_libraries(abiparity_snapshot PRIVATE Boost::headers)
