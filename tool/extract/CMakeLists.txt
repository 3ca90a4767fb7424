abiparity_add_part(extract
  SOURCES constant_reader.cpp harvest.cpp invocation.cpp journal.cpp leading_includes.cpp
          record_reader.cpp session.cpp
          batch.cpp extract.cpp guard.cpp ownership.cpp
  USES input)
target_include_directories(abiparity_extract SYSTEM PRIVATE ${CLANG_INCLUDE_DIRS})
target_link_libraries(abiparity_extract PRIVATE clangFrontend clangParse clangSema)
target_precompile_headers(abiparity_extract PRIVATE
  <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Parse/Parser.h>
  <clang/Sema/Sema.h>)
