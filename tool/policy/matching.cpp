#include "policy/matching.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace abiparity {

std::string absolute_path(const Location& location) {
  llvm::SmallString<256> path(location.path());
  if (llvm::sys::fs::make_absolute(path)) return location.path();
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

Location location_at(const std::shared_ptr<const SourceFile>& file, std::size_t offset) {
  const llvm::StringRef before = llvm::StringRef(file->content).take_front(offset);
  const std::size_t line_ends = before.count('\n') + before.count('\r') - before.count("\r\n");
  return {.source = file,
          .line = static_cast<std::uint32_t>(line_ends + 1),
          .column = static_cast<std::uint32_t>(offset - before.find_last_of("\r\n")),
          .offset = static_cast<std::uint32_t>(offset)};
}

std::vector<std::string> without(std::vector<std::string> all,
                                 const std::vector<std::string>& some) {
  std::erase_if(all, [&](const std::string& name) { return llvm::is_contained(some, name); });
  return all;
}

std::optional<Level> level_named(llvm::StringRef name) {
  for (const Level level : {Level::Note, Level::Warning, Level::Error}) {
    for (const ReportKind kind : {ReportKind::Check, ReportKind::Drift}) {
      if (std::string_view(name) == level_name(level, kind)) return level;
    }
  }
  return std::nullopt;
}

ReportKind kind_of(const Rule& rule) {
  const bool is_verdict = llvm::is_contained({"breaking", "review", "compatible"}, rule.level);
  return is_verdict ? ReportKind::Drift : ReportKind::Check;
}

}  // namespace abiparity
