abiparity_add_part(input
  SOURCES compile_flags.cpp header_set.cpp paths.cpp source_cache.cpp system_headers.cpp
  USES abi)
