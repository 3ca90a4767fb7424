// The gate through which every command writes its files. An output replaces no input, no source
// code and nothing that another command stored, and a failure leaves the old file and no temporary
// one.

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

#include "support/error.hpp"

namespace abiparity {

/// Each of the last three replaces only a file of its own kind, and is replaced by no other kind.
/// A report, a patch or a list of commands can be made again, and so is not protected.
enum class OutputKind : std::uint8_t { Report, Snapshot, Baseline, Code };

/// Notes a file that the run will write, before anything is read. Fails if it may not be replaced.
Error announce_output(const std::string& path, OutputKind kind);

/// Whoever opens an input calls one of these, which fail if it is an announced output. From then on
/// the run writes no file, even if the error is lost with a worker process.
Error refuse_output(const std::string& input);
Error refuse_output(llvm::sys::fs::UniqueID input, llvm::StringRef name);

/// The same files, for a reader such as Clang that cannot be told to call refuse_output().
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> refusing_outputs(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

/// Whether abiparity wrote the file, as source code.
bool is_generated_code(const std::string& path);

/// Writes to standard output for "-", else replaces the file atomically. `kind` is for a path that
/// was not announced.
Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write,
                   OutputKind kind = OutputKind::Report);

struct EditedInput {
  std::string path;
  /// For messages.
  std::string name;
  /// What the run read, and what is to replace that.
  llvm::StringRef original;
  std::string content;
};

/// The one way to change an input, for a user who asks for it. Every file is written beside its
/// original before any is renamed, so a full disk, a read-only file or one that was changed
/// meanwhile leaves them all as they were.
Error rewrite_inputs(llvm::ArrayRef<EditedInput> inputs);

}  // namespace abiparity
