# Finds the libraries of LLVM and Clang, 19 or later. A bare find_package can pick an older version,
# or one of each. So the compiler's own come first, then Debian's, and Clang's lie beside LLVM's.
set(llvm_hints "")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  file(REAL_PATH ${CMAKE_CXX_COMPILER} compiler)
  cmake_path(SET llvm_hints NORMALIZE ${compiler}/../..)
endif()
foreach(major RANGE 19 40)
  list(APPEND llvm_hints /usr/lib/llvm-${major})
endforeach()

find_package(LLVM REQUIRED CONFIG GLOBAL HINTS ${llvm_hints})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "abiparity needs LLVM 19 or later, and ${LLVM_DIR} has ${LLVM_VERSION}")
endif()
# LLVM_DIR may be a link from elsewhere.
file(REAL_PATH ${LLVM_DIR} llvm_packages)
cmake_path(GET llvm_packages PARENT_PATH llvm_packages)
find_package(Clang REQUIRED CONFIG GLOBAL PATHS ${llvm_packages}/clang NO_DEFAULT_PATH)
