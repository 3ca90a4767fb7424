#include "input/makefile.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

#include <optional>

#include "support/encoding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr unsigned max_depth = 32;
constexpr unsigned max_references = 200'000;

llvm::SmallVector<StringRef> words_in(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return words;
}

/// The first of `wanted` that no bracket encloses.
std::size_t find_outside_brackets(StringRef line, StringRef wanted) {
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (depth == 0 && wanted.contains(line[i])) return i;
    if (line[i] == '(' || line[i] == '{') ++depth;
    if (line[i] == ')' || line[i] == '}') --depth;
  }
  return StringRef::npos;
}

std::vector<StringRef> split_arguments(StringRef list) {
  std::vector<StringRef> arguments;
  for (std::size_t comma; (comma = find_outside_brackets(list, ",")) != StringRef::npos;) {
    arguments.push_back(list.take_front(comma));
    list = list.drop_front(comma + 1);
  }
  arguments.push_back(list);
  return arguments;
}

/// Lines with their continuations joined, and without comments.
std::vector<std::string> logical_lines(StringRef content) {
  std::vector<std::string> lines(1);
  for (StringRef line : llvm::split(content, '\n')) {
    line.consume_back("\r");
    const bool continues = line.consume_back("\\");
    lines.back().append(line).push_back(' ');
    if (continues) continue;
    lines.back().resize(std::min(lines.back().size(), lines.back().find('#')));
    lines.emplace_back();
  }
  return lines;
}

/// What the '%' of a pattern stands for in a word.
std::optional<StringRef> stem_of(StringRef pattern, StringRef word) {
  if (!pattern.contains('%')) return pattern == word ? std::optional(StringRef()) : std::nullopt;
  const auto [prefix, suffix] = pattern.split('%');
  if (word.consume_front(prefix) && word.consume_back(suffix)) return word;
  return std::nullopt;
}

template <typename Change>
std::string map_words(StringRef list, Change change) {
  std::string result;
  for (const StringRef word : words_in(list)) {
    const std::string changed(change(word));
    if (!result.empty() && !changed.empty()) result += ' ';
    result += changed;
  }
  return result;
}

std::string replace_pattern(StringRef from, StringRef to, StringRef list) {
  return map_words(list, [&](StringRef word) {
    const std::optional<StringRef> stem = stem_of(from, word);
    if (!stem || !to.contains('%')) return (stem ? to : word).str();
    return (to.split('%').first + *stem + to.split('%').second).str();
  });
}

std::string replace_text(StringRef from, StringRef to, StringRef source) {
  if (from.empty()) return source.str();
  llvm::SmallVector<StringRef> parts;
  source.split(parts, from);
  return llvm::join(parts, to);
}

}  // namespace

bool Makefile::read(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file || depth_ > max_depth) return false;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  // Before Linux 6.10 `src` was relative to the tree. Here it is always absolute.
  const std::string content =
      replace_text("$(srctree)/$(src)", "$(src)", as_text((*file)->getBuffer()));

  enum class Branch : std::uint8_t { Taken, Awaited, Past };
  std::vector<Branch> open;
  bool in_define = false;
  for (const std::string& line : logical_lines(content)) {
    auto [keyword, rest] = llvm::getToken(line, " \t(");
    if (keyword == "define" || keyword == "endef") in_define = keyword == "define";
    if (in_define) continue;
    const bool is_active = open.empty() || open.back() == Branch::Taken;
    if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, keyword)) {
      open.push_back(!is_active             ? Branch::Past
                     : holds(keyword, rest) ? Branch::Taken
                                            : Branch::Awaited);
    } else if (keyword == "else" && !open.empty()) {
      std::tie(keyword, rest) = llvm::getToken(rest, " \t(");
      if (open.back() != Branch::Awaited) {
        open.back() = Branch::Past;
      } else if (keyword.empty() || holds(keyword, rest)) {
        open.back() = Branch::Taken;
      }
    } else if (keyword == "endif" && !open.empty()) {
      open.pop_back();
    } else if (is_active) {
      run_statement(StringRef(line).trim());
    }
  }
  return true;
}

void Makefile::run_statement(StringRef line) {
  const auto [keyword, rest] = llvm::getToken(line);
  if (keyword == "export" || keyword == "override") return run_statement(rest.trim());
  if (keyword == "include" || keyword == "-include") {
    const std::string paths = expand(rest);
    for (const StringRef path : words_in(paths)) {
      read(path.starts_with("/") ? path.str() : value_of("srctree") + "/" + path.str());
    }
    return;
  }
  const std::size_t equals = find_outside_brackets(line, "=");
  if (equals == StringRef::npos) return;
  StringRef left = line.take_front(equals);
  const StringRef value = line.drop_front(equals + 1).trim();
  const char kind = left.empty() || !StringRef(":+?").contains(left.back()) ? '=' : left.back();
  left = left.rtrim(":+?");
  const bool is_rule = find_outside_brackets(left, ":") != StringRef::npos;
  if (is_rule) return;

  const std::string name = StringRef(expand(left)).trim().str();
  if (kind == ':') return set(name, expand(value));
  if (kind == '?' && !value_of(name).empty()) return;
  if (kind != '+') {
    variables_[name] = {value.str()};
    return;
  }
  const std::string added = variables_[name].is_expanded ? expand(value) : value.str();
  variables_[name].value += " " + added;
}

bool Makefile::holds(StringRef keyword, StringRef condition) {
  condition = condition.trim();
  if (keyword.ends_with("def")) return value_of(expand(condition)).empty() == (keyword == "ifndef");
  std::vector<StringRef> sides;
  if (condition.consume_front("(") && condition.consume_back(")")) {
    sides = split_arguments(condition);
  } else {
    for (const StringRef quoted : words_in(condition)) sides.push_back(quoted.trim("'\""));
  }
  if (sides.size() != 2) return false;
  const bool equal = StringRef(expand(sides[0])).trim() == StringRef(expand(sides[1])).trim();
  return equal == (keyword == "ifeq");
}

void Makefile::set(StringRef name, std::string value) {
  variables_[name] = {std::move(value), true};
}

std::vector<std::string> Makefile::words(StringRef name) {
  const std::string value = value_of(name);
  const auto parts = words_in(value);
  return {parts.begin(), parts.end()};
}

std::string Makefile::value_of(StringRef name) {
  const auto known = variables_.find(name);
  if (known == variables_.end()) return defaults_.lookup(name);
  // A copy, since expanding it can set the variable.
  const Variable variable = known->second;
  return variable.is_expanded ? variable.value : expand(variable.value);
}

std::string Makefile::expand(StringRef source) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  std::string result;
  for (std::size_t dollar; (dollar = source.find('$')) != StringRef::npos;) {
    if (depth_ > max_depth || ++references_ > max_references) return "";
    result += source.take_front(dollar);
    source = source.drop_front(dollar + 1);
    const bool has_brackets = source.consume_front("(") || source.consume_front("{");
    const std::size_t end = has_brackets ? find_outside_brackets(source, ")}") : 1;
    result += expand_reference(source.take_front(end));
    source = end == StringRef::npos ? "" : source.substr(has_brackets ? end + 1 : end);
  }
  return result + source.str();
}

std::string Makefile::expand_reference(StringRef inside) {
  const std::size_t end = find_outside_brackets(inside, " \t:");
  if (end == StringRef::npos) return value_of(expand(inside));
  const StringRef head = inside.take_front(end);
  const StringRef rest = inside.drop_front(end + 1);
  if (inside[end] != ':') return call(head, split_arguments(rest.ltrim()));
  const std::string percent = rest.contains('%') ? "" : "%";
  return replace_pattern(percent + expand(rest.split('=').first),
                         percent + expand(rest.split('=').second), value_of(expand(head)));
}

std::string Makefile::call(StringRef function, const std::vector<StringRef>& arguments) {
  const auto argument = [&](std::size_t i) {
    return i < arguments.size() ? expand(arguments[i]) : "";
  };
  const std::string first = argument(0);
  if (function == "if") return argument(words_in(first).empty() ? 2 : 1);
  if (function == "or") return words_in(first).empty() ? argument(1) : first;
  if (function == "subst") return replace_text(first, argument(1), argument(2));
  if (function == "patsubst") return replace_pattern(first, argument(1), argument(2));
  if (function == "addprefix") return replace_pattern("%", first + "%", argument(1));
  if (function == "addsuffix") return replace_pattern("%", "%" + first, argument(1));
  if (function == "findstring") return StringRef(argument(1)).contains(first) ? first : "";
  if (function == "notdir") {
    return map_words(first, [](StringRef path) { return llvm::sys::path::filename(path); });
  }
  if (llvm::is_contained({"strip", "sort", "abspath", "realpath"}, function)) {
    return llvm::join(words_in(first), " ");
  }
  if (function == "filter" || function == "filter-out") {
    return map_words(argument(1), [&](StringRef word) {
      const bool matches = llvm::any_of(
          words_in(first), [&](StringRef pattern) { return stem_of(pattern, word).has_value(); });
      return matches == (function == "filter") ? word : "";
    });
  }
  if (function == "foreach") {
    return map_words(argument(1), [&](StringRef word) {
      set(first, word.str());
      return argument(2);
    });
  }
  if (function == "shell" && StringRef(first).trim() == "pwd") return value_of("PWD");
  return "";
}

}  // namespace abiparity
