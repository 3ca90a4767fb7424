abiparity_add_part(
  report
  SOURCES byte_map.cpp details.cpp formats.cpp github.cpp html.cpp json.cpp layout_table.cpp
          markdown.cpp sarif.cpp summary.cpp text.cpp
  USES abi compare)
set_source_files_properties(sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS ABIPARITY_VERSION="${PROJECT_VERSION}")
