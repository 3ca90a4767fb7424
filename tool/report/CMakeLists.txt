abiparity_add_part(report SOURCES formats.cpp json.cpp layout_table.cpp summary.cpp text.cpp
                   USES abi compare)
