#include "fix/member_uses.hpp"

#include "gen/c_names.hpp"
#include "input/header_set.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

bool opens_function(const Tokens& tokens, std::size_t index) {
  if (tokens[index].text != "{" || tokens[index].in_directive) return false;
  while (llvm::is_contained({"const", "noexcept", "override", "final"}, tokens[index - 1].text)) {
    --index;
  }
  // Two closing parentheses may also end the attribute of a struct, whose body holds no call.
  if (tokens[index - 1].text != ")") return false;
  for (std::size_t back = index; back > 0 && tokens[back - 1].text != ";"; --back) {
    if (tokens[back - 1].text != "struct" && tokens[back - 1].text != "union") continue;
    if (tokens[back + 1].text == "(" && tokens.closing(back + 1) == index - 1) return false;
  }
  return true;
}

bool opens_positional_list(const Tokens& tokens, std::size_t index) {
  if (tokens[index].text != "{") return false;
  const std::string_view before = tokens[index - 1].text;
  if (before != "=" && before != ")" && !tokens[index].in_directive) return false;
  const TokenRange list{index, tokens.closing(index)};
  return tokens.contains(list, ",") && !tokens.contains(list, ";") && !tokens.contains(list, "=");
}

}  // namespace

std::string MemberUses::Use::describe(const std::string& file) const {
  return text("the {0} at {1}:{2}", macro.empty() ? "function" : "macro", file, line);
}

bool MemberUses::File::names(const Record& record, const std::set<std::string>& holders) const {
  const auto is_named = [&](const std::string& type) {
    return content.find(bare_name(type)) != std::string::npos;
  };
  return is_named(record.name) || llvm::any_of(holders, is_named);
}

MemberUses::MemberUses(const Side& side) {
  const HeaderSet set = llvm::cantFail(find_headers(side));
  for (const Header& header : set.headers) {
    const auto status = set.files->status(header.path);
    if (!status || !status->isRegularFile()) continue;
    if (const auto buffer = set.files->getBufferForFile(header.path)) {
      add(header.name, (*buffer)->getBuffer());
    }
  }
}

void MemberUses::add(const std::string& name, llvm::StringRef content) {
  const auto [entry, is_new] = files_.try_emplace(name);
  if (!is_new) return;
  const Tokens tokens(content);
  // `#define ifr_data ifr_ifru.ifru_data` is only another name for a member.
  std::map<std::string_view, std::string_view> aliases;
  for (const Directive& line : tokens.directives()) {
    if (line.name == "define" && tokens[line.end - 2].text == "." && !tokens.contains(line, "(") &&
        !tokens.contains(line, "->")) {
      aliases[tokens[line.begin + 2].text] = tokens[line.end - 1].text;
    }
  }
  const auto collect = [&](TokenRange range, std::string_view macro) {
    const std::size_t line = tokens.line_number(tokens[range.begin].offset);
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const bool is_selected = tokens[index - 1].text == "." || tokens[index - 1].text == "->";
      if (!tokens[index].is_word()) continue;
      const auto alias = aliases.find(tokens[index].text);
      const std::string_view word = alias == aliases.end() ? tokens[index].text : alias->second;
      entry->second.uses.push_back({std::string(word), line, std::string(macro), is_selected});
    }
  };
  for (const Directive& line : tokens.directives()) {
    const std::string_view name = tokens[line.begin + 2].text;
    const bool reaches_members =
        !aliases.contains(name) && (tokens.contains(line, ".") || tokens.contains(line, "->"));
    if (tokens.defines_function_macro(line) || (line.name == "define" && reaches_members))
      collect({line.begin + 3, line.end}, name);
  }
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (!opens_function(tokens, index)) continue;
    const std::size_t end = tokens.closing(index);
    collect({std::exchange(index, end), end}, "");
  }
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (!opens_positional_list(tokens, index)) continue;
    entry->second.initializer_line = tokens.line_number(tokens[index].offset);
    break;
  }
  if (!entry->second.uses.empty() || entry->second.initializer_line != 0)
    entry->second.content = content;
}

std::optional<std::string> MemberUses::find(const Record& record, const std::string& member,
                                            const std::set<std::string>& holders) {
  for (const auto& [name, file] : files_) {
    const bool is_home = name == record.location.file();
    for (const Use& use : file.uses) {
      if (use.name != member) continue;
      const bool in_method = is_home && use.macro.empty() && !is_c_record(record);
      if (!use.is_selected && !in_method) continue;
      if (is_home || file.names(record, holders)) {
        return use.describe(name);
      }
    }
  }
  return {};
}

std::optional<std::string> MemberUses::find_macro(const std::string& macro,
                                                  llvm::ArrayRef<std::string> others) const {
  for (const auto& [name, file] : files_) {
    for (const Use& use : file.uses) {
      if (use.name == macro && !use.is_selected && !llvm::is_contained(others, use.macro))
        return use.describe(name);
    }
  }
  return {};
}

std::optional<std::string> MemberUses::find_initializer(const Record& record,
                                                        const std::set<std::string>& holders) {
  add(record.location.file(), record.location.source->content);
  for (const auto& [name, file] : files_) {
    if (file.initializer_line != 0 && file.names(record, holders)) {
      return text("{0}:{1}", name, file.initializer_line);
    }
  }
  return {};
}

}  // namespace abiparity
