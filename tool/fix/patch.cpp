#include "fix/patch.hpp"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

#include "support/output_file.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr std::size_t context_lines = 3;

/// With their line ends.
std::vector<std::string> lines_of(StringRef content) {
  std::vector<std::string> lines;
  while (!content.empty()) {
    lines.push_back(content.take_front(std::min(content.find('\n'), content.size()) + 1).str());
    content = content.drop_front(lines.back().size());
  }
  return lines;
}

/// Replaces the old lines from `first` up to `end`.
struct LineChange {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<std::string> lines;
};

std::vector<LineChange> changes_of(const PendingFile& file,
                                   const std::vector<std::string>& old_lines) {
  const StringRef content = file.original->content;
  const auto line_end = [&](std::size_t offset) {
    return std::min(content.find('\n', offset), content.size() - 1) + 1;
  };
  std::vector<LineChange> changes;
  std::size_t counted = 0;
  std::size_t line = 0;
  for (llvm::ArrayRef<Splice> rest = file.splices; !rest.empty();) {
    const std::size_t begin = content.take_front(rest[0].offset).rfind('\n') + 1;
    std::size_t end = line_end(rest[0].end());
    std::size_t count = 1;
    while (count < rest.size() && rest[count].offset <= end) end = line_end(rest[count++].end());
    const StringRef old_text = content.slice(begin, end);
    line += content.slice(std::exchange(counted, begin), begin).count('\n');
    LineChange change{.first = line,
                      .lines = lines_of(apply_splices(old_text, rest.take_front(count), begin))};
    change.end = change.first + lines_of(old_text).size();
    rest = rest.drop_front(count);
    while (change.first < change.end && !change.lines.empty() &&
           change.lines.back() == old_lines[change.end - 1]) {
      change.lines.pop_back();
      --change.end;
    }
    if (changes.empty() || changes.back().end != change.first) {
      changes.push_back(std::move(change));
      continue;
    }
    changes.back().end = change.end;
    llvm::append_range(changes.back().lines, change.lines);
  }
  return changes;
}

void write_lines(char mark, llvm::ArrayRef<std::string> lines, llvm::raw_ostream& out) {
  for (const std::string& line : lines) {
    out << mark << line << (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  }
}

void write_hunks(const PendingFile& file, llvm::raw_ostream& out) {
  const std::vector<std::string> old_lines = lines_of(file.original->content);
  const auto old_range = [&](std::size_t first, std::size_t end) {
    return llvm::ArrayRef(old_lines).slice(first, end - first);
  };
  const std::vector<LineChange> changes = changes_of(file, old_lines);
  std::size_t added = 0;
  std::size_t removed = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    const std::size_t first = change->first - std::min(change->first, context_lines);
    const std::size_t new_first = first + added - removed;
    std::string hunk;
    llvm::raw_string_ostream body(hunk);
    std::size_t done = first;
    for (; change != changes.end() && change->first <= done + 2 * context_lines; ++change) {
      write_lines(' ', old_range(done, change->first), body);
      write_lines('-', old_range(change->first, change->end), body);
      write_lines('+', change->lines, body);
      added += change->lines.size();
      removed += change->end - change->first;
      done = change->end;
    }
    const std::size_t end = std::min(done + context_lines, old_lines.size());
    write_lines(' ', old_range(done, end), body);
    out << text("@@ -{0},{1} +{2},{3} @@\n", first + 1, end - first, new_first + 1,
                end + added - removed - new_first)
        << hunk;
  }
}

/// As git writes it: a tab ends a name with spaces, and odd characters call for quotes.
std::string diff_name(const std::string& name) {
  if (name.find_first_of("\"\\\t\n") == std::string::npos) {
    return name.find(' ') == std::string::npos ? name : name + '\t';
  }
  std::string quoted;
  llvm::raw_string_ostream(quoted).write_escaped(name);
  return '"' + quoted + '"';
}

}  // namespace

void write_unified_diff(const PendingEdits& pending, llvm::raw_ostream& out) {
  for (const auto& [path, file] : pending.changed()) {
    // The real path, as neither patch nor git writes through a symlink.
    const std::filesystem::path relative = std::filesystem::proximate(path);
    const std::string name = *relative.begin() == ".." ? path : "/" + relative.string();
    out << "--- " << diff_name("a" + name) << "\n+++ " << diff_name("b" + name) << '\n';
    write_hunks(file, out);
  }
}

Error write_files(const PendingEdits& pending) {
  std::vector<EditedInput> inputs;
  for (const auto& [path, file] : pending.changed())
    inputs.push_back({path, file.original->path, file.original->content, file.content()});
  return rewrite_inputs(inputs);
}

}  // namespace abiparity
