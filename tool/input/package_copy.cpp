#include "input/package_copy.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

#include "abi/resources.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

/// A link that leads out of the folder must still get there, and one that leads into it by its
/// full name must not lead back to the original.
Error copy_with_links(const std::string& from, const std::string& to) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::string path = from;
  fs::create_directories(to, error);
  if (error) return fail("'{0}': {1}", to, error.message());
  for (fs::recursive_directory_iterator entry(from, error), end; !error && entry != end;) {
    path = entry->path();
    const std::string place = to + path.substr(from.size());
    if (entry->is_symlink(error)) {
      const std::string target = real_path(
          path_from(llvm::sys::path::parent_path(path), fs::read_symlink(path, error).string()));
      const bool is_inside = target == from || path_below(target, from);
      fs::create_symlink(is_inside ? to + target.substr(from.size()) : target, place, error);
    } else if (entry->is_directory(error)) {
      fs::create_directory(place, error);
    } else if (entry->is_regular_file(error) && fs::copy_file(path, place, error)) {
      fs::permissions(place, fs::perms::owner_write, fs::perm_options::add, error);
      // Make would otherwise run Autoconf again.
      if (!error) fs::last_write_time(place, entry->last_write_time(error), error);
    }
    if (!error) entry.increment(error);
  }
  return error ? fail("'{0}': {1}", path, error.message()) : Error::success();
}

}  // namespace

PackageCopy::~PackageCopy() {
  std::error_code ignored;
  if (!is_kept_ && !scratch_.empty()) std::filesystem::remove_all(scratch_, ignored);
}

Error PackageCopy::run(const char* step) {
  Flags words{"bash",
              "-c",
              std::string(resource("kernel/dkms.bash")),
              "dkms.bash",
              step,
              scratch_,
              setting_.kernel_release,
              setting_.machine,
              std::to_string(setting_.jobs)};
  for (const auto& [name, value] : setting_.command_line) words.push_back(name.str() + "=" + value);
  auto output = run_program(words, folder_);
  if (!output || output->succeeded) return output.takeError();
  llvm::StringRef complaint = complaint_in(output->err);
  if (complaint.empty()) complaint = complaint_in(output->out);
  return fail("{0}", complaint.empty() ? "a module that it names is not made" : complaint);
}

Error PackageCopy::prepare() {
  llvm::SmallString<128> scratch;
  std::error_code error = llvm::sys::fs::createUniqueDirectory("abiparity", scratch);
  if (!error) {
    scratch_ = real_path(scratch);
    folder_ = scratch_ + "/package";
    if (Error failure = copy_with_links(original_, folder_)) return failure;
  }
  if (!error) error = llvm::sys::fs::create_directory(scratch_ + "/modules");
  if (!error)
    error = llvm::sys::fs::create_link(setting_.kernel_folder, scratch_ + "/modules/build");
  if (!error)
    error = llvm::sys::fs::create_link(setting_.kernel_sources, scratch_ + "/modules/source");
  if (error) return fail("{0}", error.message());
  return run("prepare");
}

Expected<KbuildCommands> PackageCopy::build() {
  if (Error error = run("build")) return error;
  KbuildCommands commands;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder_, error, /*follow_symlinks=*/false),
       end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().ends_with(".o.cmd") && !entry->path().ends_with(".mod.o.cmd"))
      add_recorded_command(entry->path(), setting_.kernel_folder, commands);
  }
  if (error) return fail("{0}", error.message());
  return commands;
}

}  // namespace abiparity
