# A bare find_package(Clang) can pick another version's config.
set(LLVM_DIR /usr/lib/llvm-19/lib/cmake/llvm CACHE PATH "LLVM 19's CMake folder")
set(Clang_DIR /usr/lib/llvm-19/lib/cmake/clang CACHE PATH "Clang 19's CMake folder")
find_package(LLVM 19.1 REQUIRED CONFIG GLOBAL)
find_package(Clang REQUIRED CONFIG GLOBAL)
find_package(CLI11 REQUIRED)

# Static LLVM: start-up takes 3 ms, not 29, and the installed program needs no Clang.
add_library(abiparity_support INTERFACE)
target_include_directories(abiparity_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(abiparity_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# Clang 19 blames the caller of std::stable_sort for a deprecated call inside libstdc++ 12.
target_compile_options(abiparity_support INTERFACE -Wno-deprecated-declarations)
target_link_libraries(abiparity_support INTERFACE LLVMSupport)
target_link_options(abiparity_support INTERFACE -Wl,--as-needed -Wl,--gc-sections)

# One library a folder, so that a dependency in the wrong direction fails to link.
function(abiparity_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;USES")
  add_library(abiparity_${name} STATIC ${part_SOURCES})
  list(TRANSFORM part_USES PREPEND abiparity_)
  target_link_libraries(abiparity_${name} PUBLIC abiparity_support ${part_USES})
endfunction()

add_subdirectory(model)
add_subdirectory(abi)
add_subdirectory(input)
add_subdirectory(extract)
add_subdirectory(snapshot)
add_subdirectory(compare)
add_subdirectory(rules)
add_subdirectory(drift)
add_subdirectory(policy)
add_subdirectory(report)
add_subdirectory(rewrite)
add_subdirectory(cli)

include(packaging/Install.cmake)
