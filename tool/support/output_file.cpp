#include "support/output_file.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace abiparity {

Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write) {
  namespace fs = llvm::sys::fs;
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
  const std::string scratch = text("{0}.{1}.tmp", target, llvm::sys::Process::getProcessId());
  std::error_code error;
  llvm::raw_fd_ostream out(scratch, error, fs::CD_CreateNew);
  if (error) return refused(error);
  error = write_to(out);
  if (!error && exists) error = fs::setPermissions(scratch, old.permissions());
  if (!error) error = fs::rename(scratch, target);
  if (!error) return Error::success();
  std::remove(scratch.c_str());
  return refused(error);
}

}  // namespace abiparity
