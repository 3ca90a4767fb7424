#include "policy/spec.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "abi/catalog.hpp"
#include "policy/spec_yaml.hpp"
#include "policy/user_file.hpp"

namespace abiparity {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

constexpr const char* kSpecName = ".abiparity.yaml";

/// Makes the folders and files that flags name relative to the spec, as its headers are.
std::vector<std::string> resolved_flags(const Spec& spec, const std::vector<std::string>& given,
                                        llvm::vfs::FileSystem& files) {
  std::vector<std::string> flags;
  for (auto next = given.begin(); next != given.end(); ++next) {
    flags.push_back(*next);
    for (const llvm::StringRef option :
         {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"}) {
      llvm::StringRef value = *next;
      if (!value.consume_front(option)) continue;
      if (value.empty() && next + 1 != given.end()) value = *++next;
      if (value.empty()) break;
      const std::string written = value.trim().str();
      const std::string resolved = spec.resolve(written);
      // Like the compiler, leave a forced include that is not there to the search path.
      const bool searched =
          (option == "-include" || option == "-imacros") && !files.exists(resolved);
      flags.back() = option.str();
      flags.push_back(searched ? written : resolved);
      break;
    }
  }
  return flags;
}

}  // namespace

std::string Spec::resolve(const std::string& written) const {
  if (written.empty() || paths::is_absolute(written)) return written;
  llvm::SmallString<256> resolved = paths::parent_path(path);
  paths::append(resolved, written);
  paths::remove_dots(resolved);
  return resolved.empty() ? "." : resolved.str().str();
}

Expected<Spec> read_spec(const std::string& path, llvm::vfs::FileSystem& files) {
  auto file = read_user_file(path, "spec", files);
  if (!file) return file.takeError();
  auto spec = parse_spec(*file);
  if (!spec) return spec;

  if (!spec->system) {
    for (std::string& header : spec->headers) header = spec->resolve(header);
  }
  for (auto* flags : {&spec->flags, &spec->side_flags.left, &spec->side_flags.right}) {
    *flags = resolved_flags(*spec, *flags, files);
  }
  for (std::string* file : {&spec->compile_commands, &spec->side_compile_commands.left,
                            &spec->side_compile_commands.right, &spec->baseline}) {
    *file = spec->resolve(*file);
  }
  if (spec->abis.empty() && !spec->pairs.empty()) {
    for (const Abi* abi : abis_of(llvm::cantFail(parse_pairs(spec->pairs)))) {
      spec->abis.push_back(abi->name);
    }
  }
  return spec;
}

std::string find_spec() {
  if (fs::exists(kSpecName)) return kSpecName;
  llvm::SmallString<256> working;
  if (fs::real_path(".", working)) return {};
  for (llvm::StringRef folder = paths::parent_path(working); !folder.empty();
       folder = paths::parent_path(folder)) {
    llvm::SmallString<256> candidate = folder;
    paths::append(candidate, kSpecName);
    if (fs::exists(candidate)) return candidate.str().str();
  }
  return {};
}

}  // namespace abiparity
