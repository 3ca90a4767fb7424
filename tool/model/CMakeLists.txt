abiparity_add_part(model SOURCES constant.cpp finding.cpp layout.cpp location.cpp record.cpp)
