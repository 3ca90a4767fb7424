#include "input/clang_compiler.hpp"

#include <clang/Frontend/Utils.h>
#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#endif

#include "support/output_file.hpp"

namespace abiparity {

std::shared_ptr<clang::CompilerInvocation> invocation_of(const Flags& arguments,
                                                         clang::DiagnosticConsumer& errors) {
  std::vector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  // With no files to see, the driver cannot find this machine's GCC and lean on it.
  const FileSystemPtr no_files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  clang::CompilerInstance driver;
  set_up_compiler(driver, {}, errors, no_files);
  return clang::createInvocation(words, {.Diags = &driver.getDiagnostics(), .VFS = no_files});
}

void set_up_compiler(clang::CompilerInstance& compiler, const clang::CompilerInvocation& invocation,
                     clang::DiagnosticConsumer& errors, const FileSystemPtr& files) {
  const FileSystemPtr guarded = refusing_outputs(files);
  compiler.getInvocation() = invocation;
#if LLVM_VERSION_MAJOR >= 22
  compiler.setVirtualFileSystem(guarded);
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  compiler.createFileManager();
  compiler.createSourceManager();
#elif LLVM_VERSION_MAJOR >= 20
  compiler.createDiagnostics(*guarded, &errors, /*ShouldOwnClient=*/false);
  compiler.createSourceManager(*compiler.createFileManager(guarded));
#else
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  compiler.createSourceManager(*compiler.createFileManager(guarded));
#endif
}

}  // namespace abiparity
