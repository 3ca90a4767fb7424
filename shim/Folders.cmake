# pmu64_folder(PATH SOURCES file... [USES target...]) makes the target pmu64_NAME of the folder PATH.
# A folder sees the private headers only of the folders that it uses.
function(pmu64_folder path)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  cmake_path(GET path FILENAME name)
  list(TRANSFORM arg_SOURCES PREPEND ${path}/)
  add_library(pmu64_${name} OBJECT ${arg_SOURCES})
  target_include_directories(pmu64_${name} PUBLIC ${path} ${pmu64_public_headers})
  target_link_libraries(pmu64_${name} PUBLIC ${arg_USES})
  target_compile_definitions(pmu64_${name} PUBLIC _FILE_OFFSET_BITS=64)
  target_compile_options(pmu64_${name} PRIVATE -ffunction-sections)
  set_target_properties(pmu64_${name} PROPERTIES
      CXX_VISIBILITY_PRESET hidden
      VISIBILITY_INLINES_HIDDEN ON
      POSITION_INDEPENDENT_CODE ON
      UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# pmu64_add_folders(TARGET NAME...) puts the code of those folders into a library or a program.
function(pmu64_add_folders target)
  foreach(name IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:pmu64_${name}>)
  endforeach()
endfunction()

# pmu64_library(TARGET FOLDER_NAME...) makes a library for users, shared or static.
function(pmu64_library target)
  if(PMU64_SHARED)
    add_library(${target} SHARED)
    target_link_options(${target} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/src/exports.map
        LINKER:-Bsymbolic-functions)
  else()
    add_library(${target} STATIC)
    # A project in C alone links with the C compiler.
    target_link_libraries(${target} INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")
  endif()
  pmu64_add_folders(${target} ${ARGN})
  # CMake would refuse a C++ feature in a project that has not enabled C++.
  target_compile_features(${target} INTERFACE $<$<NOT:$<CXX_COMPILER_ID:>>:cxx_std_20>)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${pmu64_public_headers}>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 2)
endfunction()
