#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "fix/plan.hpp"

namespace abiparity {
namespace {

/// An #if with at most an #else.
struct Conditional {
  Directive opening;
  std::optional<Directive> otherwise;
  Directive closing;
  bool has_elif = false;
};

std::vector<Conditional> conditionals(const Tokens& tokens) {
  std::vector<Conditional> open;
  std::vector<Conditional> closed;
  for (const Directive& directive : tokens.directives()) {
    if (directive.name.starts_with("if")) open.push_back({.opening = directive});
    if (open.empty()) continue;
    if (directive.name == "else") open.back().otherwise = directive;
    if (directive.name.starts_with("elif")) open.back().has_elif = true;
    if (directive.name == "endif") {
      open.back().closing = directive;
      if (!open.back().has_elif) closed.push_back(open.back());
      open.pop_back();
    }
  }
  return closed;
}

std::optional<bool> compare_on_64_bit(std::string_view macro, std::string_view relation,
                                      llvm::StringRef number) {
  const int value = llvm::StringSwitch<int>(macro)
                        .Cases("__BITS_PER_LONG", "BITS_PER_LONG", "__WORDSIZE", 64)
                        .Cases("__SIZEOF_POINTER__", "__SIZEOF_LONG__", "__SIZEOF_SIZE_T__", 8)
                        .Default(0);
  int bound = 0;
  if (value == 0 || number.getAsInteger(0, bound)) return {};
  return llvm::StringSwitch<std::optional<bool>>(relation)
      .Case("==", value == bound)
      .Case("!=", value != bound)
      .Case("<", value < bound)
      .Case("<=", value <= bound)
      .Case(">", value > bound)
      .Case(">=", value >= bound)
      .Default(std::nullopt);
}

/// The condition's value where long has 64 bits, if it tests that and nothing else. A test of the
/// architecture may hide a branch for a machine that is not being checked.
std::optional<bool> holds_on_64_bit(const Directive& directive, const Tokens& tokens) {
  std::vector<std::string_view> words;
  for (std::size_t index = directive.begin + 2; index < directive.end; ++index) {
    const std::string_view word = tokens[index].text;
    if (word != "(" && word != ")" && word != "defined") words.push_back(word);
  }
  if (words.size() == 3) return compare_on_64_bit(words[0], words[1], words[2]);
  const bool negated = words.size() == 2 && words[0] == "!";
  if (words.size() != 1 && !negated) return {};
  if (!llvm::is_contained({"__LP64__", "_LP64"}, words.back())) return {};
  return negated == (directive.name == "ifndef");
}

bool only_sets_packing(const Conditional& conditional, const Tokens& tokens) {
  for (std::size_t index = conditional.opening.end; index < conditional.closing.begin; ++index) {
    const Directive* line = tokens.directive_of(index);
    if (!line || (line->name != "else" && tokens[line->begin + 2].text != "pack")) return false;
  }
  return true;
}

Splice remove_lines(const Directive& first, const Directive& last, const Tokens& tokens) {
  const std::size_t begin = tokens.line_start(tokens[first.begin].offset);
  return {begin, tokens[last.end - 1].next_line - begin, ""};
}

}  // namespace

std::optional<Plan> plan_conditionals(const RecordSides& sides, const Tokens& tokens) {
  const Record& kept = *sides.kept;
  Plan plan;
  for (const Conditional& conditional : conditionals(tokens)) {
    const std::optional<bool> holds = holds_on_64_bit(conditional.opening, tokens);
    if (!holds) continue;
    const std::size_t begin = tokens[conditional.opening.begin].offset;
    const std::size_t end = tokens[conditional.closing.begin].offset;
    const auto surrounds = [&](const Record& r) {
      return begin < r.location.offset && r.location.offset < end;
    };
    const bool inside = kept.location.offset < begin && end < kept.closing_brace_offset;
    const bool declares_twice = surrounds(kept) && surrounds(*sides.moved);
    const bool packs = sides.moved->align != kept.align && only_sets_packing(conditional, tokens);
    if (!inside && !declares_twice && !packs) continue;

    const Directive& middle = conditional.otherwise.value_or(conditional.closing);
    const Directive& opening = conditional.opening;
    plan.splices.push_back(remove_lines(opening, *holds ? opening : middle, tokens));
    if (*holds || conditional.otherwise) {
      const Directive& closing = conditional.closing;
      plan.splices.push_back(remove_lines(*holds ? middle : closing, closing, tokens));
    }
    plan.steps.push_back(text("keep only the 64-bit branch of '{0}'", tokens.text_of(opening)));
  }
  if (plan.splices.empty()) return {};
  return plan;
}

}  // namespace abiparity
