abiparity_add_part(LINKS Boost::headers)
# It holds all of Boost.JSON, which is better not compiled again for an edit beside it.
set_source_files_properties(json_node.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
