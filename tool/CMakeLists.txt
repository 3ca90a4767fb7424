include(${PROJECT_SOURCE_DIR}/cmake/ClangLibraries.cmake)
find_package(CLI11 REQUIRED)
find_library(ABIPARITY_CADICAL NAMES libcadical.a cadical REQUIRED)
find_path(ABIPARITY_CADICAL_HEADERS cadical.hpp REQUIRED)

if(POLICY CMP0167)
  # Boost's headers alone, as conda-forge has them, bring no CMake package.
  cmake_policy(SET CMP0167 OLD)
endif()
find_package(Boost 1.81 REQUIRED)

# Static LLVM: start-up takes 3 ms, not 29, and the installed program needs no Clang.
add_library(abiparity_settings INTERFACE)
target_include_directories(abiparity_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}
                                                        ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(abiparity_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# Clang 19 blames the caller of std::stable_sort for a deprecated call inside libstdc++ 12.
target_compile_options(abiparity_settings INTERFACE -Wno-deprecated-declarations)
# LLVM 19 includes <ciso646>, in which newer C++ libraries have a #warning.
include(CheckIncludeFileCXX)
check_include_file_cxx(ciso646 ABIPARITY_QUIET_CISO646 "-std=c++20 -Werror")
if(NOT ABIPARITY_QUIET_CISO646)
  target_compile_options(abiparity_settings INTERFACE -Wno-cpp)
endif()
target_link_libraries(abiparity_settings INTERFACE LLVMSupport)
target_link_options(abiparity_settings INTERFACE -Wl,--as-needed -Wl,--gc-sections)

# Debian's static Clang libraries ask for the shared LLVM. Give them its static parts instead.
llvm_map_components_to_libnames(llvm_parts
  core frontendhlsl frontendopenmp mcparser option profiledata targetparser windowsdriver)
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  if(TARGET ${library})
    get_property(needs TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(REMOVE_ITEM needs LLVM)
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${needs};${llvm_parts}")
  endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Parts.cmake)

# Each may use only those before it.
foreach(part support lex model model/facts abi input compare
             read/headers read/debug read/snapshot read
             check drift mirror source_parser program_audit
             kernel_audit/ir kernel_audit/symbolic kernel_audit/entries kernel_audit/verdict
             policy report/words report gen fix mend probe run cli)
  add_subdirectory(${part})
endforeach()

option(ABIPARITY_STATIC_RUNTIME "Link abiparity so that it needs only the C library" OFF)
if(ABIPARITY_STATIC_RUNTIME)
  include(${PROJECT_SOURCE_DIR}/cmake/StaticRuntime.cmake)
endif()

include(packaging/Install.cmake)
