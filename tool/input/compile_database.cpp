#include "input/compile_database.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "input/paths.hpp"
#include "support/encoding.hpp"
#include "support/output_file.hpp"

namespace abiparity {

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
    if (!entry.CommandLine.empty()) entry.CommandLine.erase(entry.CommandLine.begin());
    database.commands_.push_back(
        {absolute_path(*files, name.starts_with("/") ? name : join_path(entry.Directory, name)),
         entry.Directory, std::move(entry.CommandLine)});
  }
  if (database.commands_.empty()) return fail("'{0}' lists no compile commands", path);
  database.files_ = std::move(files);
  return database;
}

Expected<Flags> CompileDatabase::flags_for(llvm::StringRef file) {
  namespace path = llvm::sys::path;
  const Command& nearest = *std::ranges::max_element(commands_, {}, [&](const Command& command) {
    const auto* parting = std::ranges::mismatch(file, command.file).in1;
    return std::tuple(command.file == file, path::stem(command.file) == path::stem(file),
                      std::count(file.begin(), parting, '/'));
  });
  if (!known_flags_.contains(&nearest)) {
    auto flags = flags_that_matter(nearest.arguments, nearest.folder, *files_);
    if (!flags) return flags.takeError();
    known_flags_[&nearest] = std::move(*flags);
  }
  return known_flags_[&nearest];
}

}  // namespace abiparity
