abiparity_add_part(compare SOURCES field_pairs.cpp USES model)
