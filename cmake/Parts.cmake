# Each folder of tool/ is a library, a part. tool/read/headers/ is abiparity_read_headers.

# The standard library and LLVM's containers are most of what a source holds, so they are
# compiled once for all parts.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(abiparity_common_headers STATIC ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(abiparity_common_headers PRIVATE abiparity_settings)
target_precompile_headers(abiparity_common_headers PRIVATE
  <algorithm> <deque> <functional> <map> <memory> <optional> <set> <span> <variant>
  <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSet.h> <llvm/Support/FormatVariadic.h> <llvm/Support/VirtualFileSystem.h>)

# Fails unless USES names exactly the folders whose headers the sources include.
function(abiparity_check_uses folder uses)
  file(GLOB files *.cpp *.hpp)
  set(included "")
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines REGEX "^#include \"")
    list(TRANSFORM lines REPLACE "^#include \"(.*)/[^/]*$" "\\1")
    list(APPEND included ${lines})
  endforeach()
  list(REMOVE_DUPLICATES included)
  list(REMOVE_ITEM included ${folder})
  list(SORT included)
  list(SORT uses)
  if(NOT included STREQUAL uses)
    list(JOIN included " " included)
    message(SEND_ERROR "tool/${folder}/CMakeLists.txt must say: USES ${included}")
  endif()
endfunction()

# abiparity_add_part([RULES] USES FOLDER... [LINKS LIBRARY...]) makes a part of the folder's
# sources. With RULES each is compiled by itself, so that an edit to one rule rebuilds one file.
function(abiparity_add_part)
  cmake_parse_arguments(PARSE_ARGV 0 part "RULES" "" "USES;LINKS")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tool ${CMAKE_CURRENT_SOURCE_DIR})
  abiparity_check_uses(${folder} "${part_USES}")
  string(REPLACE / _ target abiparity_${folder})
  string(REPLACE / _ uses "${part_USES}")
  list(TRANSFORM uses PREPEND abiparity_)
  foreach(used IN LISTS uses)
    if(NOT TARGET ${used})
      message(SEND_ERROR "${target} uses ${used}, which tool/CMakeLists.txt lists after it")
    endif()
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC abiparity_settings PRIVATE ${uses} ${part_LINKS})
  target_precompile_headers(${target} REUSE_FROM abiparity_common_headers)
  # Without a precompiled header, as for clang-tidy, one unit is several times cheaper.
  if(part_RULES AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()
