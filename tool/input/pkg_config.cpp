#include "input/pkg_config.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "input/paths.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Runs a program without a shell. If it fails, the error holds the first line that it printed.
Expected<std::string> printed_by(StringRef name, std::vector<StringRef> arguments) {
  const auto program = llvm::sys::findProgramByName(name);
  if (!program) return fail("{0} is not installed", name);
  llvm::SmallString<64> output;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("abiparity", "", output))
    return fail("cannot make a temporary file: {0}", error.message());
  const llvm::FileRemover remover(output);
  arguments.insert(arguments.begin(), name);
  const int status = llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt,
                                               {StringRef(), output.str(), output.str()});
  const auto printed = llvm::MemoryBuffer::getFile(output);
  const StringRef words = printed ? (*printed)->getBuffer().trim() : "";
  if (status != 0) return fail("{0} failed: {1}", name, words.split('\n').first);
  return words.str();
}

bool holds_c_library(const std::string& folder) {
  return llvm::sys::fs::exists(join_path(folder, "stdio.h"));
}

class PackageFinder {
 public:
  PackageFinder(std::string name, const Abi* abi) : name_(std::move(name)) {
    const std::string cross = abi ? abi->multiarch + "-pkg-config" : "";
    program_ = llvm::sys::Process::GetEnv("PKG_CONFIG")
                   .value_or(abi && llvm::sys::findProgramByName(cross) ? cross : "pkg-config");
  }

  Expected<Package> run() const {
    auto printed = printed_by(program_, {"--cflags", "--", name_});
    if (!printed) return printed.takeError();
    const Flags flags = split_flags(*printed);
    Package package{.headers = own_folders(flags)};
    const std::string common = folder_named("includedir");
    if (package.headers.empty() && !common.empty() && !holds_c_library(common))
      package.headers = {common};

    for (std::size_t index = 0; index < flags.size(); ++index) {
      if (!flags[index].starts_with("-I")) {
        package.flags.push_back(flags[index]);
        continue;
      }
      const bool is_apart = flags[index] == "-I" && index + 1 < flags.size();
      add_folder(is_apart ? flags[++index] : flags[index].substr(2), package);
    }
    if (!common.empty() && !llvm::is_contained(include_folders(flags), common))
      add_folder(common, package);
    if (package.headers.empty()) package.headers = installed_headers();
    return package;
  }

 private:
  std::string answer(std::vector<StringRef> arguments) const {
    return llvm::expectedToStdOptional(printed_by(program_, std::move(arguments))).value_or("");
  }

  std::string folder_named(StringRef variable) const {
    const std::string root = llvm::sys::Process::GetEnv("PKG_CONFIG_SYSROOT_DIR").value_or("");
    const std::string folder = answer({"--variable=" + variable.str(), "--", name_});
    return folder.empty() || folder.starts_with(root) ? folder : root + folder;
  }

  static void add_folder(const std::string& folder, Package& package) {
    // Ahead of the ABI's own C library, this machine's would take its place.
    const char* option = holds_c_library(folder)                       ? "-idirafter"
                         : llvm::is_contained(package.headers, folder) ? "-I"
                                                                       : "-isystem";
    package.flags.insert(package.flags.end(), {option, folder});
  }

  /// Those that no dependency gives. Packages of one library, such as GLib's, may share theirs.
  std::vector<std::string> own_folders(const Flags& flags) const {
    std::vector<std::string> inherited;
    const std::string needs = answer({"--print-requires", "--print-requires-private", "--", name_});
    for (const StringRef line : llvm::split(needs, '\n')) {
      if (line.empty()) continue;
      llvm::append_range(
          inherited,
          include_folders(split_flags(answer({"--cflags", "--", line.split(' ').first}))));
    }
    std::vector<std::string> own = include_folders(flags);
    std::erase_if(own, [&](const std::string& folder) {
      return holds_c_library(folder) || llvm::is_contained(inherited, folder) ||
             !llvm::sys::fs::is_directory(folder);
    });
    return own;
  }

  /// Those of the Debian package that holds its .pc file.
  std::vector<std::string> installed_headers() const {
    const std::string file = join_path(folder_named("pcfiledir"), name_ + ".pc");
    const auto owner = llvm::expectedToStdOptional(printed_by("dpkg-query", {"--search", file}));
    if (!owner) return {};
    const auto files = llvm::expectedToStdOptional(
        printed_by("dpkg-query", {"--listfiles", StringRef(*owner).split(": ").first}));
    std::vector<std::string> headers;
    for (const StringRef path : llvm::split(files ? StringRef(*files) : "", '\n')) {
      if (path.contains("/include/") && is_header_name(path)) headers.push_back(path.str());
    }
    return headers;
  }

  std::string name_;
  std::string program_;
};

}  // namespace

Expected<Package> find_package(const std::string& name, const Abi* abi) {
  return PackageFinder(name, abi).run();
}

}  // namespace abiparity
