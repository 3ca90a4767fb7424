// A makefile's lines: conditionals, assignments, includes and rules.

#include "input/makefile.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr unsigned max_include_depth = 32;

/// Takes the next line, with its continuations joined, and counts the lines taken.
std::string take_line(StringRef& rest, std::size_t& count) {
  std::string joined;
  for (bool continues = true; continues && !rest.empty(); ++count) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    line.consume_back("\r");
    continues = (line.size() - line.rtrim('\\').size()) % 2 == 1;
    if (continues) line = line.drop_back().rtrim();
    joined += joined.empty() ? line.str() : " " + line.ltrim().str();
  }
  return joined;
}

/// Inside a reference, or after a backslash, '#' starts no comment.
std::string without_comment(StringRef line) {
  std::string kept;
  int depth = 0;
  for (const char next : line) {
    if (next == '#' && depth == 0) {
      if (!kept.ends_with('\\')) break;
      kept.pop_back();
    }
    if ((next == '(' || next == '{') && (depth > 0 || kept.ends_with('$'))) ++depth;
    if ((next == ')' || next == '}') && depth > 0) --depth;
    kept += next;
  }
  return kept;
}

/// Takes the lines up to the matching `endef`.
std::string take_definition(StringRef& rest, std::size_t& count) {
  std::vector<std::string> lines;
  for (int depth = 1; !rest.empty();) {
    std::string line = take_line(rest, count);
    const StringRef keyword = llvm::getToken(line).first;
    depth += static_cast<int>(keyword == "define") - static_cast<int>(keyword == "endef");
    if (depth == 0) break;
    lines.push_back(std::move(line));
  }
  return llvm::join(lines, "\n");
}

/// What follows `export`, `override` and `private`.
StringRef without_modifiers(StringRef line) {
  const auto [keyword, rest] = llvm::getToken(line);
  const bool is_modifier = llvm::is_contained({"export", "override", "private"}, keyword);
  return is_modifier && !rest.ltrim(" \t:+?").empty() ? without_modifiers(rest) : line.trim();
}

}  // namespace

struct Makefile::Branch {
  enum class State : std::uint8_t { Taken, Awaited, Past };
  State state = State::Past;
  /// Why this arm may not be the one that runs, and why the whole conditional may not run.
  std::string doubt;
  std::string outer_doubt;
  /// This arm runs if none before it does.
  bool is_last = false;
};

Makefile::Makefile(MakeSetting setting) : setting_(std::move(setting)) {
  for (const auto& [name, value] : setting_.environment) {
    set(name, value);
    exported_.insert(name);
  }
  for (const auto& [name, value] : setting_.command_line) variables_[name] = {value};
}

std::string Makefile::located(StringRef path) const {
  return path_from(setting_.folder,
                   replace_text(setting_.alias.first, setting_.alias.second, with_spaces(path)));
}

std::string Makefile::unknown(StringRef what) const {
  constexpr std::size_t most_shown = 70;
  const std::string plain = with_spaces(without_doubts(what));
  return unknown_text(text("{0}{1} at {2}:{3}", StringRef(plain).take_front(most_shown),
                           plain.size() > most_shown ? "..." : "",
                           display_path(*setting_.files, file_), line_));
}

bool Makefile::read(const std::string& path) {
  const auto file = setting_.files->getBufferForFile(path);
  if (!file || depth_ > max_include_depth) return false;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  const std::string outer_file = std::exchange(file_, path);
  const std::size_t outer_line = std::exchange(line_, 0);
  set("MAKEFILE_LIST", value_of("MAKEFILE_LIST") + " " + as_one_word(path));
  // Before Linux 6.10 `src` was relative to the tree. Here it is always absolute.
  run(replace_text("$(srctree)/$(src)", "$(src)", as_text((*file)->getBuffer())));
  if (!outer_file.empty()) file_ = outer_file, line_ = outer_line;
  return true;
}

void Makefile::run(StringRef content) {
  const llvm::SaveAndRestore outer(branch_doubt_);
  // Text that $(eval) runs is reported at the line of the call.
  const bool counts_lines = line_ == 0;
  std::vector<Branch> open;
  for (std::size_t count = 0; !content.empty();) {
    if (counts_lines) line_ = count + 1;
    const std::string whole = take_line(content, count);
    const bool is_active = open.empty() || open.back().state == Branch::State::Taken;
    if (whole.starts_with('\t') && !open_rules_.empty()) {
      for (Rule* rule : is_active ? llvm::ArrayRef(open_rules_) : llvm::ArrayRef<Rule*>())
        rule->recipe.push_back(whole.substr(1) +
                               (branch_doubt_.empty() ? "" : " " + unknown_text(branch_doubt_)));
      continue;
    }
    const std::string uncommented = without_comment(whole);
    const StringRef line = StringRef(uncommented).ltrim();
    if (line.empty() || run_conditional(line, open)) continue;
    const auto [keyword, rest] = llvm::getToken(without_modifiers(line));
    const std::string body = keyword == "define" ? take_definition(content, count) : "";
    if (!is_active) continue;
    open_rules_.clear();
    if (keyword == "define") {
      assign(rest.trim().rtrim('='), body);
    } else {
      run_statement(line);
    }
  }
  open_rules_.clear();
}

bool Makefile::run_conditional(StringRef line, std::vector<Branch>& open) {
  using State = Branch::State;
  auto [keyword, rest] = llvm::getToken(line, " \t(");
  if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, keyword)) {
    const bool is_active = open.empty() || open.back().state == State::Taken;
    open.push_back({is_active ? State::Awaited : State::Past, branch_doubt_, branch_doubt_});
  } else if (keyword == "else" && !open.empty()) {
    std::tie(keyword, rest) = llvm::getToken(rest, " \t(");
    if (open.back().state == State::Taken)
      open.back().state = open.back().is_last ? State::Past : State::Awaited;
  } else if (keyword == "endif" && !open.empty()) {
    branch_doubt_ = open.back().outer_doubt;
    open.pop_back();
    return true;
  } else {
    return false;
  }
  Branch& branch = open.back();
  if (branch.state != State::Awaited) return true;
  const std::optional<bool> answer = keyword.empty() ? true : holds(keyword, rest, branch.doubt);
  if (answer != false) branch.state = State::Taken;
  branch.is_last = answer == true;
  branch_doubt_ = branch.doubt;
  return true;
}

std::optional<bool> Makefile::holds(StringRef keyword, StringRef condition, std::string& doubt) {
  condition = condition.trim();
  std::array<std::string, 2> sides;
  if (keyword.ends_with("def")) {
    const std::string name = expand(condition);
    sides[0] = has_doubt(name) ? name : value_of(StringRef(name).trim());
    // It asks whether there is a text, whatever that expands to.
    const auto variable = variables_.find(name);
    if (sides[0].empty() && variable != variables_.end() && !has_doubt(variable->second.value))
      sides[0] = variable->second.value;
  } else if (condition.consume_front("(")) {
    const auto parts = split_arguments(condition.take_front(condition.rfind(')')), 2);
    for (const auto& [side, part] : llvm::zip(sides, parts)) side = expand(part.trim());
  } else {
    for (std::string& side : sides) {
      const auto [quoted, rest] = condition.substr(1).split(condition.take_front(1));
      side = expand(quoted);
      condition = rest.ltrim();
    }
  }
  const auto is_sure = [](StringRef word) { return !has_doubt(word); };
  const bool differ_anyway = (sides[0].empty() && llvm::any_of(words_in(sides[1]), is_sure)) ||
                             (sides[1].empty() && llvm::any_of(words_in(sides[0]), is_sure));
  if (!differ_anyway && has_doubt(sides[0] + sides[1])) {
    doubt = doubt_in(sides[0] + sides[1]);
    return std::nullopt;
  }
  return (sides[0] == sides[1]) == (keyword == "ifeq" || keyword == "ifndef");
}

void Makefile::run_statement(StringRef line) {
  const auto [keyword, rest] = llvm::getToken(line);
  const std::size_t mark = find_outside_brackets(line, ":=");
  const bool has_mark = mark != StringRef::npos;
  if (has_mark && line.substr(mark).ltrim(':').starts_with("=")) {
    const std::size_t equals = line.find('=', mark);
    return assign(line.take_front(equals), line.substr(equals + 1).ltrim());
  }
  if (llvm::is_contained({"include", "-include", "sinclude"}, keyword))
    return include(expand(rest), keyword != "include");
  if (keyword == "undefine") return assign(rest.str() + ":", "");
  if (keyword == "export") {
    exports_all_ |= rest.trim().empty();
    const std::string names = expand(rest);
    for (const StringRef name : words_in(names)) exported_.insert(name);
  } else if (has_mark) {
    add_rule(expand(line.take_front(mark)), line.substr(mark).ltrim(':'));
  } else {
    // For what $(eval) does.
    expand(line);
  }
}

void Makefile::include(StringRef names, bool is_optional) {
  for (const StringRef name : words_in(names)) {
    if (has_unknown(name)) {
      general_doubt_ = doubt_in(name);
      continue;
    }
    const llvm::SaveAndRestore outer(branch_doubt_,
                                     has_doubt(name) ? doubt_in(name) : branch_doubt_);
    const std::string plain = without_doubts(name);
    const std::string found = call_on_files("wildcard", plain).value_or("");
    bool was_read = false;
    for (const StringRef path : words_in(found)) was_read |= read(located(path));
    // Kbuild has make look in the sources too.
    if (was_read || read(join_path(with_spaces(value_of("srctree")), plain))) continue;
    if (is_optional) {
      absent_includes_.push_back(plain);
    } else {
      general_doubt_ = doubt_in(
          unknown(text("the missing makefile '{0}'", display_path(*setting_.files, plain))));
    }
  }
}

void Makefile::assign(StringRef left, StringRef value) {
  const StringRef bare = without_modifiers(left);
  const auto modifiers = words_in(left.take_front(bare.data() - left.data()));
  const char kind = bare.empty() || !StringRef(":+?!").contains(bare.back()) ? '=' : bare.back();
  const std::string marked = StringRef(expand(bare.rtrim(":+?!"))).trim().str();
  if (has_doubt(marked)) {
    const std::string reason = doubt_in(marked);
    if (has_unknown(StringRef(marked).take_front(1))) general_doubt_ = reason;
    const StringRef start = StringRef(marked).take_while(llvm::isPrint);
    vague_.push_back({start.str(), possible_words(expand(value), reason)});
    return;
  }
  if (llvm::is_contained(modifiers, "export")) exported_.insert(marked);
  if (!setting_.command_line.contains(marked) || llvm::is_contained(modifiers, "override"))
    assign_variable(marked, kind, value);
}

void Makefile::assign_variable(const std::string& name, char kind, StringRef value) {
  const bool is_set = variables_.contains(name);
  const bool has_default = setting_.defaults && setting_.defaults->contains(name);
  if (!is_set && has_default) set(name, setting_.defaults->lookup(name));
  std::string doubt = branch_doubt_;
  if (kind == '?' && (is_set || has_default)) {
    // It may have been set on an arm that does not run.
    const std::string old = value_of(name);
    if (!has_doubt(StringRef(old).take_front(1))) return;
    doubt = doubt_in(old);
  }
  const bool is_expanded =
      kind == ':' || kind == '!' || (kind == '+' && variables_[name].is_expanded);
  std::string added = kind == '!'   ? shell(expand(value))
                      : is_expanded ? expand(value)
                                    : value.str();
  if (!doubt.empty()) {
    added = is_expanded ? possible_words(added, doubt)
                        : text("$(if {0},$(strip {1}))", unknown_text(doubt), added);
  }
  if (kind == '+') {
    std::string& whole = variables_[name].value;
    whole += whole.empty() ? added : " " + added;
    return;
  }
  const std::string old = doubt.empty() ? "" : possible_words(value_of(name), doubt);
  variables_[name] = {old.empty() ? added : old + " " + added, is_expanded};
}

void Makefile::add_rule(StringRef targets, StringRef rest) {
  const std::size_t mark = find_outside_brackets(rest, ";=");
  if (mark != StringRef::npos && rest[mark] == '=') {
    const llvm::SaveAndRestore outer(branch_doubt_, doubt_in(unknown("a variable for one target")));
    return assign(rest.take_front(mark), rest.substr(mark + 1).ltrim());
  }
  const std::string prerequisites = expand(rest.take_front(mark));
  // A rule without a target still takes the lines of its recipe.
  for (const StringRef target : words_in(targets.trim().empty() ? "%" : targets)) {
    Rule& rule = *open_rules_.emplace_back(&rules_[target]);
    for (const StringRef word : words_in(prerequisites)) rule.prerequisites.push_back(word.str());
    if (mark != StringRef::npos) rule.recipe.push_back(rest.substr(mark + 1).str());
    if (first_target_.empty() && !target.starts_with(".") && !target.contains('%'))
      first_target_ = target;
  }
}

void Makefile::set(StringRef name, std::string value) {
  variables_[name] = {std::move(value), true};
}

std::string Makefile::value_of(StringRef name) {
  std::string value;
  if (const auto known = variables_.find(name); known != variables_.end()) {
    // A copy, since expanding it can set the variable.
    const Variable variable = known->second;
    value = variable.is_expanded ? variable.value : expand(variable.value);
  } else if (setting_.defaults) {
    value = setting_.defaults->lookup(name);
  }
  for (const VagueAssignment& other : vague_) {
    if (name.starts_with(other.name_start) && !other.name_start.empty()) value += " " + other.words;
  }
  return value;
}

Flags Makefile::words(StringRef name) {
  const std::string value = value_of(name);
  const auto parts = words_in(value);
  return {parts.begin(), parts.end()};
}

Variables Makefile::exported() {
  if (exports_all_) exported_.insert(variables_.keys().begin(), variables_.keys().end());
  exported_.erase("MAKEFILE_LIST");
  Variables environment;
  for (const std::string& name : Flags(exported_.keys().begin(), exported_.keys().end()))
    environment[name] = value_of(name);
  return environment;
}

const Makefile::Rule* Makefile::rule_for(StringRef target) const {
  const auto rule = rules_.find(target);
  return rule == rules_.end() ? nullptr : &rule->second;
}

std::string Makefile::default_goal() {
  const Flags named = words(".DEFAULT_GOAL");
  return named.empty() ? first_target_ : named.front();
}

std::string Makefile::general_doubt() const {
  for (const std::string& name : absent_includes_) {
    if (rule_for(name)) return text("the makefile '{0}', which the build makes", with_spaces(name));
  }
  return general_doubt_;
}

}  // namespace abiparity
