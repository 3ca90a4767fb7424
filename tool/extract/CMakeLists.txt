abiparity_add_part(extract
  SOURCES constant_reader.cpp harvest.cpp invocation.cpp journal.cpp leading_includes.cpp
          record_reader.cpp session.cpp
          batch.cpp extract.cpp guard.cpp ownership.cpp
  USES input)
target_include_directories(abiparity_extract SYSTEM PRIVATE ${CLANG_INCLUDE_DIRS})

# Debian's static Clang libraries ask for the shared LLVM. Give them its static parts instead.
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  if(TARGET ${library})
    get_property(needs TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(REMOVE_ITEM needs LLVM)
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
  endif()
endforeach()
llvm_map_components_to_libnames(llvm_parts
  core frontendhlsl frontendopenmp mcparser option profiledata targetparser windowsdriver)
target_link_libraries(abiparity_extract PRIVATE clangFrontend clangParse clangSema ${llvm_parts})
