# Finds the libraries of libpmu64-profile and of pmu64 trace. A toolchain file that sets debian_arch
# gets them from Debian; any other target builds without, and the program then says what it lacks.
set(PMU64_LIBRARY_ROOT "" CACHE PATH "A cross target's include/ and lib/ (default: from Debian)")

set(pmu64_library_root ${PMU64_LIBRARY_ROOT})
if(debian_arch AND NOT pmu64_library_root)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/target-libraries ${debian_arch}
                  OUTPUT_VARIABLE pmu64_library_root OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# pmu64_find(TARGET HEADER LIBRARY...) makes TARGET if the header and all the libraries are there.
function(pmu64_find target header)
  if(pmu64_library_root)
    set(where PATHS ${pmu64_library_root}/include ${pmu64_library_root}/lib NO_DEFAULT_PATH)
  elseif(CMAKE_CROSSCOMPILING)
    # The machine's own folders hold its own libraries.
    set(where NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  endif()
  find_path(folder ${header} ${where} NO_CACHE)
  set(libraries "")
  foreach(name IN LISTS ARGN)
    unset(library)
    find_library(library ${name} ${where} NO_CACHE)
    if(NOT library OR NOT folder)
      if(debian_arch OR NOT CMAKE_CROSSCOMPILING)
        message(WARNING "lib${name} or ${header} was not found, so pmu64 will lack some features; "
                        "see scripts/packages/shim-libraries.txt")
      endif()
      return()
    endif()
    list(APPEND libraries ${library})
  endforeach()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${folder})
  target_link_libraries(${target} INTERFACE ${libraries})
  set(${target}_files ${libraries} PARENT_SCOPE)
endfunction()

# A static libdw needs the libraries that follow it.
if(CMAKE_CROSSCOMPILING)
  set(for_static_libdw bz2)
endif()
pmu64_find(pmu64_profile_libraries elfutils/libdw.h
           dw elf z lzma ${for_static_libdw} iberty zstd pfm traceevent)
if(PMU64_BUILD_MONITOR)
  option(PMU64_WITH_OPENCSD "Build pmu64 trace, if OpenCSD and inih are found" ON)
  if(PMU64_WITH_OPENCSD)
    pmu64_find(pmu64_trace_libraries opencsd/ocsd_if_types.h opencsd_c_api opencsd inih)
  endif()
endif()
