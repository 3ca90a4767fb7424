abiparity_add_part(
  report
  SOURCES byte_map.cpp details.cpp formats.cpp github.cpp html.cpp json.cpp layout_table.cpp
          markdown.cpp sarif.cpp summary.cpp text.cpp
  USES abi compare)
target_compile_definitions(abiparity_report PRIVATE ABIPARITY_VERSION="${PROJECT_VERSION}")
