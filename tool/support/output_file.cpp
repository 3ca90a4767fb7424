#include "support/output_file.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace abiparity {

namespace {

namespace fs = llvm::sys::fs;

/// One for the whole process, so that no reader can be left without it.
std::optional<fs::UniqueID> announced;

}  // namespace

bool is_generated_code(const std::string& path) {
  if (!fs::is_regular_file(path)) return false;
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file && (*file)->getBuffer().starts_with("/* Made by 'abiparity gen");
}

Error announce_output(const std::string& path, bool is_code) {
  fs::file_status status;
  if (path == "-" || fs::status(path, status) || !fs::is_regular_file(status))
    return Error::success();
  if (is_code && is_generated_code(path)) return Error::success();
  announced = status.getUniqueID();
  const bool is_source =
      llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".c", ".cc", ".cpp", ".cxx"},
                         llvm::sys::path::extension(path).lower());
  if (is_code || !is_source || status.getSize() == 0) return Error::success();
  return fail("'{0}' is source code; give -o another name", path);
}

Error refuse_output(fs::UniqueID input, llvm::StringRef name) {
  if (input != announced) return Error::success();
  return fail("'{0}' is one of the inputs; give -o another name", name);
}

Error refuse_output(const std::string& input) {
  fs::UniqueID id{};
  return fs::getUniqueID(input, id) ? Error::success() : refuse_output(id, input);
}

Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write) {
  if (path == "-") {
    write(llvm::outs());
    return Error::success();
  }
  const auto refused = [&](std::error_code error) {
    return fail("cannot write '{0}': {1}", path, error.message());
  };
  const auto write_to = [&](llvm::raw_fd_ostream& out) {
    write(out);
    out.flush();
    const std::error_code error = out.error();
    out.clear_error();
    return error;
  };
  fs::file_status old;
  const bool exists = !fs::status(path, old);
  // A device or a pipe cannot be replaced.
  if (exists && !fs::is_regular_file(old)) {
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    if (!error) error = write_to(out);
    return error ? refused(error) : Error::success();
  }

  // Through a link, and with the permissions that the file had.
  llvm::SmallString<256> target(path);
  if (exists) {
    if (const std::error_code error = fs::real_path(path, target)) return refused(error);
  }
  // It is also removed if a signal ends the program.
  Expected<fs::TempFile> scratch = fs::TempFile::create(target + ".%%%%%%.tmp");
  if (!scratch) return refused(errorToErrorCode(scratch.takeError()));
  llvm::raw_fd_ostream out(scratch->FD, /*shouldClose=*/false);
  std::error_code error = write_to(out);
  if (!error && exists) error = fs::setPermissions(scratch->FD, old.permissions());
  if (!error) error = fs::rename(scratch->TmpName, target);
  llvm::consumeError(scratch->discard());
  return error ? refused(error) : Error::success();
}

}  // namespace abiparity
