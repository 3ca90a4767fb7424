abiparity_add_part(input
  SOURCES compile_flags.cpp git_process.cpp git_repository.cpp header_set.cpp kernel_tree.cpp
          paths.cpp source_cache.cpp system_headers.cpp
  USES abi)
