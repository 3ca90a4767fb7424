set(specs ${PROJECT_SOURCE_DIR}/abi-specs)
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)

file(GLOB_RECURSE own_files CONFIGURE_DEPENDS RELATIVE ${specs}
     ${specs}/builtin*/* ${specs}/kernel/* ${specs}/rules/*)
list(APPEND own_files abis.yaml c_library.h libc_prelude.h libperf_roles.yaml perf_event.yaml
                      prelude.h compiler.h platform_words.txt time_names.txt)
file(GLOB clang_files RELATIVE ${clang_headers} ${clang_headers}/__std*.h)
list(REMOVE_ITEM clang_files __stddef_max_align_t.h)
list(APPEND clang_files float.h iso646.h limits.h stdalign.h stdarg.h stdatomic.h stdbool.h
                        stddef.h stdnoreturn.h)

foreach(name IN LISTS own_files)
  list(APPEND entries ${name}=${specs}/${name})
  list(APPEND inputs ${specs}/${name})
endforeach()
set(page ${PROJECT_SOURCE_DIR}/tool/report/page)
file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*)
foreach(name IN LISTS page_files)
  list(APPEND entries report/${name}=${page}/${name})
  list(APPEND inputs ${page}/${name})
endforeach()
foreach(name IN LISTS clang_files)
  list(APPEND entries clang/${name}=${clang_headers}/${name})
endforeach()

# known_macros.txt becomes a header in which each macro yields to one that is defined already.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${specs}/known_macros.txt)
file(STRINGS ${specs}/known_macros.txt macros REGEX "^[A-Za-z_]")
list(TRANSFORM macros REPLACE "^([A-Za-z0-9_]+)(.*)$" "#ifndef \\1\n#define \\1\\2\n#endif\n")
list(JOIN macros "" macros)
file(CONFIGURE OUTPUT known_macros.h CONTENT "@macros@" @ONLY)
list(APPEND entries known_macros.h=${CMAKE_CURRENT_BINARY_DIR}/known_macros.h
                    clang/__stddef_max_align_t.h=${specs}/max_align_t.h)
list(APPEND inputs ${CMAKE_CURRENT_BINARY_DIR}/known_macros.h ${specs}/max_align_t.h)

set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake)
add_custom_command(
  OUTPUT resource_table.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=resource_table.cpp "-DFILES=${entries}" -P ${embed}
  DEPENDS ${embed} ${inputs}
  VERBATIM)

abiparity_add_part(USES model support)
target_sources(abiparity_abi PRIVATE resource_table.cpp)
set_source_files_properties(resource_table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
