#include "support/output_file.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <sys/mman.h>

#include <deque>
#include <filesystem>

#include "support/encoding.hpp"

namespace abiparity {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

struct Output {
  std::string path;
  /// Absolute, with links resolved.
  std::string target;
  /// Of the file that it will replace, unless the run may read that.
  std::optional<fs::UniqueID> replaced;
  /// Shared with the worker processes.
  bool* was_read = nullptr;
};

/// For the whole process, so that no reader can be left without them.
std::vector<Output> outputs;

/// The start of a file, which is enough to tell what it is.
std::string head_of(const std::string& path) {
  constexpr std::uint64_t enough = 4096;
  std::uint64_t size = 0;
  if (!fs::is_regular_file(path) || fs::file_size(path, size)) return "";
  const auto head = llvm::MemoryBuffer::getFileSlice(path, std::min(size, enough), 0);
  return head ? as_text((*head)->getBuffer()) : "";
}

bool is_generated(StringRef head) {
  return llvm::Regex("^([^\n]*SPDX[^\n]*\n)?(/[*/]|#) Made by 'abiparity ").match(head);
}

bool is_baseline(StringRef head) {
  return llvm::Regex("(^|\n)[[:space:]]*\\{").match(head) &&
         llvm::Regex(R"~("baseline"[[:space:]]*:|"accepted"[[:space:]]*:[[:space:]]*\[)~")
             .match(head);
}

bool is_snapshot(StringRef head) {
  return head.ltrim().starts_with("{") &&
         llvm::Regex(R"("abis"[[:space:]]*:[[:space:]]*\{)").match(head);
}

bool has_source_name(StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  const StringRef name = llvm::sys::path::filename(path);
  return llvm::is_contained(
             {".h",   ".hh",  ".hpp", ".hxx", ".h++", ".c",    ".cc",   ".cpp", ".cxx",
              ".c++", ".inc", ".inl", ".ipp", ".tcc", ".def",  ".in",   ".s",   ".go",
              ".rs",  ".py",  ".mk",  ".rsp", ".dts", ".dtsi", ".cmake"},
             extension) ||
         llvm::is_contained(
             {"Makefile", "makefile", "GNUmakefile", "Kbuild", "Kconfig", ".config",
              "CMakeLists.txt", "meson.build", "compile_commands.json", ".abiparity.yaml"},
             name);
}

/// Why a file that holds something must stay; empty if it may go.
std::string reason_to_keep(const std::string& path, StringRef target, OutputKind kind) {
  if (const std::error_code error = fs::access(path, fs::AccessMode::Write)) return error.message();
  const std::string head = head_of(path);
  if (kind == OutputKind::Code) return is_generated(head) ? "" : "'abiparity gen' did not make it";
  if (has_source_name(path) || has_source_name(target) || is_generated(head)) {
    return "it is source code";
  }
  if (StringRef(head).starts_with("\177ELF") || StringRef(head).starts_with("!<arch>\n")) {
    return "it is compiled code";
  }
  if (llvm::Regex("(^|\n)schema:").match(head)) return "it is a spec";
  if (is_baseline(head)) return kind == OutputKind::Baseline ? "" : "it is a baseline";
  if (kind == OutputKind::Baseline && !StringRef(head).trim().empty())
    return "it is not a baseline";
  return is_snapshot(head) && kind != OutputKind::Snapshot ? "it is a snapshot" : "";
}

/// For "-" and for names such as /dev/stdout, whose file the shell may have opened for appending.
llvm::raw_ostream* stream_named(StringRef path) {
  if (llvm::is_contained({"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}, path))
    return &llvm::outs();
  return llvm::is_contained({"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"}, path) ? &llvm::errs()
                                                                                   : nullptr;
}

Error refusal(StringRef path, StringRef reason) {
  return fail("cannot write '{0}': {1}", path, reason);
}

Error refusal_of_input(StringRef name) {
  return fail("'{0}' is one of the inputs; give the output another name", name);
}

class RefusingFiles : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    if (const auto file = status(path)) consumeError(refuse_output(file->getUniqueID(), ""));
    return ProxyFileSystem::openFileForRead(path);
  }
};

using Writer = llvm::function_ref<void(llvm::raw_ostream&)>;

std::error_code write_to(llvm::raw_fd_ostream& out, Writer write) {
  write(out);
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

/// A file's next content, in a temporary file beside it. That goes unless it is put in place, also
/// if a signal ends the program.
class StagedFile {
 public:
  StagedFile() = default;
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (scratch_) consumeError(scratch_->discard());
  }

  /// Through a link, and with the owner and permissions that the file had.
  std::error_code stage(const std::string& path, Writer write) {
    fs::file_status old;
    const bool exists = !fs::status(path, old);
    target_ = path;
    if (const std::error_code error = exists ? fs::real_path(path, target_) : std::error_code())
      return error;
    if (Error error = fs::TempFile::create(target_ + ".%%%%%%.tmp").moveInto(scratch_))
      return errorToErrorCode(std::move(error));
    llvm::raw_fd_ostream out(scratch_->FD, /*shouldClose=*/false);
    if (const std::error_code error = write_to(out, write); error || !exists) return error;
    // Only root may give a file away; anyone else becomes the owner, as with any editor.
    std::ignore = fs::changeFileOwnership(scratch_->FD, old.getUser(), old.getGroup());
    return fs::setPermissions(scratch_->FD, old.permissions());
  }

  std::error_code put_in_place() const { return fs::rename(scratch_->TmpName, target_); }

 private:
  llvm::SmallString<256> target_;
  std::optional<fs::TempFile> scratch_;
};

Error refuse_if_an_output_was_read() {
  for (const Output& output : outputs) {
    if (output.was_read && *output.was_read) return refusal_of_input(output.path);
  }
  return Error::success();
}

/// Why it cannot be; empty if it was staged.
std::string stage_input(const EditedInput& input, StagedFile& staged) {
  const auto on_disk = llvm::MemoryBuffer::getFile(input.path);
  if (!on_disk) return on_disk.getError().message();
  if ((*on_disk)->getBuffer() != input.original) return "it changed while it was being checked";
  std::error_code error = fs::access(input.path, fs::AccessMode::Write);
  if (!error)
    error = staged.stage(input.path, [&](llvm::raw_ostream& out) { out << input.content; });
  return error ? error.message() : "";
}

}  // namespace

bool is_generated_code(const std::string& path) { return is_generated(head_of(path)); }

Error announce_output(const std::string& path, OutputKind kind) {
  if (stream_named(path)) return Error::success();
  fs::file_status status;
  const bool exists = !fs::status(path, status);
  if (fs::is_directory(status)) return refusal(path, "it is a folder");
  if (exists && !fs::is_regular_file(status)) return Error::success();

  std::error_code error;
  Output output{path,
                std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error)};
  if (error) return refusal(path, error.message());
  if (std::ranges::count(outputs, output.target, &Output::target) > 0) {
    return refusal(path, "another output of this run has that name");
  }
  if (exists && status.getSize() > 0) {
    const std::string reason = reason_to_keep(path, output.target, kind);
    if (!reason.empty()) return refusal(path, reason);
  }
  // The last run's code may lie among the headers, or be included by one.
  if (exists && (kind != OutputKind::Code || status.getSize() == 0)) {
    void* shared = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return refusal(path, llvm::errnoAsErrorCode().message());
    output.was_read = static_cast<bool*>(shared);
    output.replaced = status.getUniqueID();
  }
  outputs.push_back(std::move(output));
  return Error::success();
}

Error refuse_output(fs::UniqueID input, StringRef name) {
  const auto output = std::ranges::find(outputs, std::optional(input), &Output::replaced);
  if (output == outputs.end()) return Error::success();
  *output->was_read = true;
  return refusal_of_input(name);
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> refusing_outputs(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  if (std::ranges::none_of(outputs, &Output::was_read)) return files;
  return llvm::makeIntrusiveRefCnt<RefusingFiles>(std::move(files));
}

Error refuse_output(const std::string& input) {
  fs::UniqueID id{};
  return fs::getUniqueID(input, id) ? Error::success() : refuse_output(id, input);
}

Error write_output(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> write,
                   OutputKind kind) {
  if (Error error = refuse_if_an_output_was_read()) return error;
  if (llvm::raw_ostream* stream = stream_named(path)) {
    write(*stream);
    return Error::success();
  }
  if (std::ranges::count(outputs, path, &Output::path) == 0) {
    if (Error error = announce_output(path, kind)) return error;
  }
  std::error_code error;
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    // A device or a pipe cannot be replaced.
    llvm::raw_fd_ostream out(path, error);
    if (!error) error = write_to(out, write);
  } else {
    StagedFile staged;
    error = staged.stage(path, write);
    if (!error) error = staged.put_in_place();
  }
  return error ? refusal(path, error.message()) : Error::success();
}

Error rewrite_inputs(llvm::ArrayRef<EditedInput> inputs) {
  if (Error error = refuse_if_an_output_was_read()) return error;
  std::deque<StagedFile> staged;
  for (const EditedInput& input : inputs) {
    const std::string reason = stage_input(input, staged.emplace_back());
    if (!reason.empty())
      return fail("cannot write {0}: {1}; no file was changed", input.name, reason);
  }
  for (const auto& [input, file] : llvm::zip_equal(inputs, staged)) {
    if (const std::error_code error = file.put_in_place())
      return refusal(input.name, error.message());
  }
  return Error::success();
}

}  // namespace abiparity
