# The preset `host` reads this before project(). It takes Clang 19 or later from the first folder of
# the PATH that has one, and there the oldest, as scripts/package-versions.sh does.
if(IS_DIRECTORY "$ENV{CONDA_PREFIX}/lib/cmake/clang")
  # The libraries of environment.yml, before any that the system has.
  list(PREPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()
if(DEFINED CMAKE_CXX_COMPILER)
  return()
endif()

function(abiparity_accept_clang result program)
  execute_process(COMMAND ${program} -dumpversion OUTPUT_VARIABLE version
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT version VERSION_GREATER_EQUAL 19)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

block()
  foreach(major RANGE 19 40)
    list(APPEND names clang++-${major})
  endforeach()
  find_program(CMAKE_CXX_COMPILER NAMES ${names} clang++ NAMES_PER_DIR
               VALIDATOR abiparity_accept_clang)
  if(NOT CMAKE_CXX_COMPILER)
    unset(CMAKE_CXX_COMPILER CACHE)
    message(FATAL_ERROR "The PATH has no clang++ of version 19 or later; see docs/install.md")
  endif()
  string(REGEX REPLACE "\\+\\+([-0-9]*)$" "\\1" c_compiler ${CMAKE_CXX_COMPILER})
  set(CMAKE_C_COMPILER ${c_compiler} CACHE FILEPATH "C compiler")
endblock()
