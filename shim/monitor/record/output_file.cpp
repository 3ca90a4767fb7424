#include "output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace pmu64::monitor {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(path) {
  if (path == "-") {
    take_standard_output();
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path.empty() || (fs::exists(status) && !fs::is_regular_file(status))) {
    // A device or a named pipe must never be renamed.
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // Through a symbolic link, as a plain open would go.
    final_path_ = fs::exists(status) ? fs::canonical(path).string() : path;
    temporary_path_ = final_path_ + ".XXXXXX";
    descriptor_ = mkostemp(temporary_path_.data(), O_CLOEXEC);
    layout_ = PerfDataLayout::file;
  }
  if (descriptor_ < 0) Error::from_errno("cannot create " + path, errno).raise();
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

void OutputFile::take_standard_output() {
  name_ = "standard output";
  if (isatty(STDOUT_FILENO) != 0) {
    Error{Errc::invalid_argument, "-o - would print binary data on this terminal",
          "redirect or pipe it"}
        .raise();
  }
  descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (descriptor_ < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    Error::from_errno("cannot use standard output", errno).raise();
  }
}

void OutputFile::replace_previous() {
  if (temporary_path_.empty()) return;
  // An empty file, such as mktemp makes, is not worth an earlier ".old".
  std::error_code missing;
  const bool keep = fs::file_size(final_path_, missing) > 0 && !missing;
  if (keep && std::rename(final_path_.c_str(), (final_path_ + ".old").c_str()) != 0) {
    Error::from_errno("cannot keep " + name_ + " as " + name_ + ".old", errno).raise();
  }
  if (std::rename(temporary_path_.c_str(), final_path_.c_str()) != 0) {
    Error::from_errno("cannot create " + name_, errno).raise();
  }
  temporary_path_.clear();
}

}  // namespace pmu64::monitor
