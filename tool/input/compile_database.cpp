#include "input/compile_database.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "input/paths.hpp"
#include "support/encoding.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

bool compiles_cxx(const clang::tooling::CompileCommand& entry) {
  if (const std::optional<bool> is_cxx = names_cxx(entry.CommandLine)) return *is_cxx;
  const llvm::StringRef suffix = llvm::sys::path::extension(entry.Filename);
  if (suffix != ".c" && suffix != ".h" && suffix != ".m") return true;
  // g++ takes a .c file for C++. It may stand behind ccache.
  return llvm::any_of(llvm::ArrayRef(entry.CommandLine).take_front(2), [](llvm::StringRef word) {
    return !word.starts_with("-") && llvm::sys::path::filename(word).contains("++");
  });
}

}  // namespace

Expected<CompileDatabase> CompileDatabase::read(FileSystemPtr files, std::string path) {
  if (is_folder(*files, path)) path = join_path(path, "compile_commands.json");
  if (Error error = refuse_output(path)) return error;
  const auto file = files->getBufferForFile(path);
  if (!file) return fail("cannot read '{0}': {1}", path, file.getError().message());
  std::string complaint;
  const auto json = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      as_text((*file)->getBuffer()), complaint, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!json) return fail("'{0}' is not a compile database: {1}", path, complaint);

  CompileDatabase database;
  for (clang::tooling::CompileCommand& entry : json->getAllCompileCommands()) {
    const std::string& name = entry.Filename;
    const bool is_cxx = compiles_cxx(entry);
    if (!entry.CommandLine.empty()) entry.CommandLine.erase(entry.CommandLine.begin());
    database.commands_.push_back(
        {absolute_path(*files, name.starts_with("/") ? name : join_path(entry.Directory, name)),
         entry.Directory, std::move(entry.CommandLine), is_cxx});
  }
  if (database.commands_.empty()) return fail("'{0}' lists no compile commands", path);
  database.files_ = std::move(files);
  return database;
}

Expected<Flags> CompileDatabase::flags_of(const Command& command) {
  if (!known_flags_.contains(&command)) {
    auto flags = flags_that_matter(command.arguments, command.folder, *files_);
    if (!flags) return flags.takeError();
    known_flags_[&command] = std::move(*flags);
  }
  return known_flags_[&command];
}

Expected<std::vector<Flags>> CompileDatabase::all_flags_for(llvm::StringRef file) {
  namespace path = llvm::sys::path;
  const Command& nearest = *std::ranges::max_element(commands_, {}, [&](const Command& command) {
    const auto* parting = std::ranges::mismatch(file, command.file).in1;
    return std::tuple(command.file == file, path::stem(command.file) == path::stem(file),
                      std::count(file.begin(), parting, '/'));
  });
  std::vector<Flags> all;
  for (const Command& command : commands_) {
    if (&command != &nearest && command.file != file) continue;
    auto flags = flags_of(command);
    if (!flags) return flags.takeError();
    if (command.file == file && command.is_cxx) flags->emplace_back("-xc++");
    if (!llvm::is_contained(all, *flags)) all.push_back(std::move(*flags));
  }
  return all;
}

Expected<Flags> CompileDatabase::flags_for(llvm::StringRef file) {
  auto all = all_flags_for(file);
  if (!all) return all.takeError();
  return std::move(all->front());
}

}  // namespace abiparity
