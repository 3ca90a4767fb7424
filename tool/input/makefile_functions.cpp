// A makefile's references, and the functions that look at its variables or at files.

#include <glob.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "input/makefile.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr unsigned max_depth = 96;
constexpr unsigned max_references = 400'000;
constexpr std::size_t max_value_bytes = 1 << 20;
constexpr std::size_t most_call_arguments = 10;

/// Nothing if that depends on a doubt.
std::optional<bool> has_words(StringRef value) {
  if (llvm::any_of(words_in(value), [](StringRef word) { return !has_doubt(word); })) return true;
  return has_doubt(value) ? std::nullopt : std::optional(false);
}

Flags matching_paths(const std::string& pattern) {
  glob_t found{};
  Flags paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace

std::string Makefile::expand(StringRef source) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  std::string result;
  for (std::size_t dollar = 0; (dollar = source.find('$')) != StringRef::npos;) {
    if (depth_ > max_depth || ++references_ > max_references || result.size() > max_value_bytes)
      return unknown("a value that does not end");
    result += source.take_front(dollar);
    source = source.drop_front(dollar + 1);
    if (source.consume_front("$")) {
      result += '$';
      continue;
    }
    const StringRef brackets = source.starts_with("(") ? "()" : source.starts_with("{") ? "{}" : "";
    std::size_t end = 1;
    for (int open = 1; !brackets.empty() && end < source.size(); ++end) {
      open += static_cast<int>(source[end] == brackets[0]) -
              static_cast<int>(source[end] == brackets[1]);
      if (open == 0) break;
    }
    result += expand_reference(source.slice(brackets.empty() ? 0 : 1, end));
    source = source.substr(brackets.empty() ? end : end + 1);
  }
  return result + source.str();
}

std::string Makefile::expand_reference(StringRef inside) {
  const std::size_t end = find_outside_brackets(inside, " \t:");
  const StringRef head = inside.take_front(end);
  const StringRef rest = end == StringRef::npos ? "" : inside.drop_front(end + 1);
  if (end == StringRef::npos || inside[end] == ':') {
    const std::string name = expand(head);
    std::string value = has_doubt(name) ? unknown_text(doubt_in(name)) : value_of(name);
    if (!rest.contains('=')) return value;
    const std::string from = expand(rest.split('=').first);
    const std::string percent = StringRef(from).contains('%') ? "" : "%";
    return call_text_function("patsubst",
                              {percent + from, percent + expand(rest.split('=').second), value});
  }
  if (const std::size_t arity = text_function_arity(head)) {
    Flags arguments;
    for (const StringRef argument : split_arguments(rest.ltrim(), arity))
      arguments.push_back(expand(argument));
    return call_text_function(head, std::move(arguments));
  }
  const std::size_t most = head == "if" || head == "foreach" ? 3 : most_call_arguments;
  if (auto result = call_control(head, split_arguments(rest.ltrim(), most))) return *result;
  const std::string argument = expand(rest.ltrim());
  // The build needs something else, such as a variable, and that may bring flags.
  if (head == "error" && branch_doubt_.empty())
    general_doubt_ = doubt_in(unknown(text("what avoids $(error {0})", argument)));
  if (llvm::is_contained({"info", "warning", "error"}, head)) return "";
  if (head == "eval") {
    run(argument);
    return "";
  }
  if (has_doubt(argument)) return unknown_text(doubt_in(argument));
  if (head == "shell") return shell(argument);
  if (head == "origin") {
    if (setting_.command_line.contains(argument)) return "command line";
    if (setting_.environment.contains(argument)) return "environment";
    if (has_doubt(value_of(argument))) return unknown_text(doubt_in(value_of(argument)));
    return variables_.contains(argument) || !value_of(argument).empty() ? "file" : "undefined";
  }
  if (auto result = call_on_files(head, argument)) return *result;
  return unknown(text("$({0})", inside));
}

std::optional<std::string> Makefile::call_control(StringRef function, const Arguments& arguments) {
  const auto argument = [&](std::size_t i) {
    return i < arguments.size() ? expand(arguments[i]) : "";
  };
  if (function == "call") return call_variable(arguments);
  if (function == "if") {
    const std::string condition = argument(0);
    if (const auto answer = has_words(condition)) return argument(*answer ? 1 : 2);
    const llvm::SaveAndRestore outer(branch_doubt_, doubt_in(condition));
    return possible_words(argument(1) + " " + argument(2), doubt_in(condition));
  }
  if (function == "or" || function == "and") {
    std::string value;
    for (const StringRef each : arguments) {
      value = expand(each.trim());
      const std::optional<bool> answer = has_words(value);
      if (!answer) return unknown_text(doubt_in(value));
      if (*answer == (function == "or")) break;
    }
    return value;
  }
  if (function != "foreach") return std::nullopt;
  const std::string name = StringRef(argument(0)).trim().str();
  const std::string list = argument(1);
  const Variable outer = variables_.lookup(name);
  Flags results;
  for (const StringRef word : words_in(list)) {
    const llvm::SaveAndRestore doubt(branch_doubt_,
                                     has_doubt(word) ? doubt_in(word) : branch_doubt_);
    set(name, has_unknown(word) ? word.str() : without_doubts(word));
    results.push_back(has_doubt(word) ? possible_words(argument(2), doubt_in(word)) : argument(2));
  }
  variables_[name] = outer;
  return llvm::join(results, " ");
}

std::string Makefile::call_variable(const Arguments& arguments) {
  Flags values;
  for (const StringRef argument : arguments) values.push_back(expand(argument));
  values.resize(most_call_arguments);
  const std::string name = StringRef(values[0]).trim().str();
  if (!variables_.contains(name)) {
    // Kbuild's own functions ask the compiler, which takes any macro or folder.
    if (name == "cc-disable-warning") return "";
    std::string doubt = unknown(text("$(call {0})", llvm::join(arguments, ",")));
    if (name != "cc-option") return doubt;
    const auto is_taken = [](StringRef flag) {
      return flag.starts_with("-D") || flag.starts_with("-I");
    };
    return llvm::all_of(words_in(values[1]), is_taken)
               ? values[1]
               : possible_words(values[1] + " " + values[2], doubt_in(doubt));
  }
  std::vector<Variable> outer;
  for (const auto& [number, value] : llvm::enumerate(values))
    outer.push_back(std::exchange(variables_[std::to_string(number)], {value, true}));
  std::string result = value_of(name);
  for (const auto& [number, variable] : llvm::enumerate(outer))
    variables_[std::to_string(number)] = variable;
  return result;
}

std::optional<std::string> Makefile::call_on_files(StringRef function, StringRef paths) {
  if (!llvm::is_contained({"wildcard", "abspath", "realpath"}, function)) return std::nullopt;
  Flags results;
  for (const StringRef word : words_in(paths)) {
    const std::string path = located(word);
    if (function == "abspath") {
      results.push_back(absolute_path(*setting_.files, path));
    } else if (setting_.files->exists(path)) {
      results.push_back(function == "realpath" ? real_path(path) : word.str());
    } else if (function == "wildcard") {
      for (const std::string& found : matching_paths(path))
        results.emplace_back(
            word.starts_with("/") ? found : path_below(found, setting_.folder).value_or(found));
    }
  }
  return llvm::join(llvm::map_range(results, as_one_word), " ");
}

std::string Makefile::shell(StringRef command) {
  if (has_doubt(command)) return unknown_text(doubt_in(command));
  const auto words = words_in(command);
  const std::string plain = llvm::join(words, " ");
  if (plain == "pwd" && !value_of("CURDIR").empty()) return value_of("CURDIR");
  // The kernel that is meant is the one that the module is audited for.
  if (plain == "uname -r" && setting_.defaults) return setting_.defaults->lookup("kernelver");
  if (words.size() == 2 && words[0] == "dirname" && words[1].starts_with("/") &&
      words[1].find_first_of("$`*;|") == StringRef::npos) {
    return llvm::sys::path::parent_path(words[1].rtrim('/')).str();
  }
  if (setting_.may_run) {
    const std::string line =
        replace_text(setting_.alias.first, setting_.alias.second, with_spaces(command));
    if (const auto output =
            llvm::expectedToStdOptional(run_program({"sh", "-c", line}, setting_.folder)))
      return replace_text("\n", " ", StringRef(output->out).rtrim('\n'));
  }
  return unknown(text("$(shell {0})", plain));
}

}  // namespace abiparity
