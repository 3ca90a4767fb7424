#include "cli/command_line.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace abiparity {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

/// Each takes a value, joined or as the next word.
constexpr StringRef direct_flags[] = {"-I",       "-D",      "-U",         "-isystem",
                                      "-include", "-iquote", "-idirafter", "-std="};

/// Kbuild calls `$(CHECK) FLAGS-FOR-SPARSE $(CF) --arch=ARCH COMPILER-FLAGS FILE.c`, with no `--`.
/// Such a command line is returned in the usual form; any other as it is.
Words untangle_checker_call(Words arguments) {
  const auto is_kbuilds = [](StringRef word) {
    return word == "-nostdinc" || word == "-Wbitwise" || word.starts_with("-DKBUILD_");
  };
  if (arguments.size() < 2 || arguments[0] != "audit" || !arguments.back().ends_with(".c") ||
      !llvm::is_contained(arguments, "-D__KERNEL__") || llvm::none_of(arguments, is_kbuilds)) {
    return arguments;
  }
  Words own{"audit", "--checker", arguments.back()};
  Words flags{"--"};
  bool is_past_options = false;
  for (const StringRef word : llvm::ArrayRef(arguments).drop_front().drop_back()) {
    is_past_options |=
        word.starts_with("--arch=") || word.starts_with("-Wp,") || word == "-nostdinc";
    const bool is_flag = word.size() > 1 && word[0] == '-' && StringRef("WfmO").contains(word[1]);
    if (word != "--") (is_past_options || is_flag ? flags : own).emplace_back(word);
  }
  llvm::append_range(own, flags);
  return own;
}

class Splitter {
 public:
  Splitter(const CLI::App& program, llvm::ArrayRef<std::string> arguments)
      : command_(&program), rest_(arguments) {}

  Expected<CommandLine> run() {
    const bool asks_for_help = !rest_.empty() && rest_.front() == "help";
    if (asks_for_help) take();
    while (!rest_.empty() && rest_.front() != "--") {
      const StringRef word = take();
      const bool is_option = word.size() > 1 && word.starts_with("-");
      if (Error error = is_option ? add_option(word) : add_plain_word(word)) return error;
    }
    if (!rest_.empty()) llvm::append_range(line_.flags, rest_.drop_front());
    if (asks_for_help) line_.words.emplace_back("--help");
    std::ranges::reverse(line_.words);
    return std::move(line_);
  }

 private:
  StringRef take() {
    const StringRef word = rest_.front();
    rest_ = rest_.drop_front();
    return word;
  }

  Error add_plain_word(StringRef word) {
    line_.words.emplace_back(word);
    const std::vector<const CLI::App*> commands = command_->get_subcommands({});
    if (commands.empty()) return word.empty() ? fail("a path is empty") : Error::success();
    std::vector<StringRef> names;
    for (const CLI::App* command : commands) {
      if (command->get_name() == word) {
        command_ = command;
        return Error::success();
      }
      names.emplace_back(command->get_name());
    }
    const std::string choices = "; the commands are " + llvm::join(names, ", ");
    names.emplace_back("help");
    const std::string nearest = suggest(word, names);
    return fail("there is no command '{0}'{1}", word, nearest.empty() ? choices : nearest);
  }

  Error add_option(StringRef word) {
    const auto* flag =
        llvm::find_if(direct_flags, [&](StringRef it) { return word.starts_with(it); });
    if (flag != std::end(direct_flags)) return add_compiler_flag(*flag, word);

    const bool is_long = word.starts_with("--");
    const StringRef name = is_long ? word.split('=').first : word.take_front(2);
    const CLI::Option* option = command_->get_option_no_throw(name.str());
    if (!option) return unknown_option(is_long ? name : word);
    const bool has_value = word != name;
    if (option->get_items_expected_min() == 0 || (!has_value && rest_.empty())) {
      line_.words.emplace_back(word);
      return Error::success();
    }
    // Apart, since CLI11 would give `--baseline=$UNSET` the next word as its value.
    const StringRef value = has_value ? word.drop_front(name.size() + is_long) : take();
    if (value.empty() && !llvm::is_contained({"FLAGS", "WORD", "REV"}, option->get_type_name())) {
      return fail("the value of {0} is empty", name);
    }
    line_.words.insert(line_.words.end(), {name.str(), value.str()});
    return Error::success();
  }

  Error add_compiler_flag(StringRef flag, StringRef word) {
    line_.flags.emplace_back(word);
    if (word != flag) return Error::success();
    if (flag.ends_with("=") || rest_.empty() || rest_.front().empty() || rest_.front()[0] == '-') {
      return fail("{0} needs a value", flag);
    }
    line_.flags.emplace_back(take());
    return Error::success();
  }

  Error unknown_option(StringRef name) const {
    Words known;
    for (const CLI::Option* option : command_->get_options()) {
      for (const std::string& own : option->get_lnames()) known.push_back("--" + own);
    }
    std::string advice = suggest(name, std::vector<StringRef>(known.begin(), known.end()));
    if (advice.empty() && !name.starts_with("--"))
      advice = "; give other compiler flags after '--'";
    return fail("'{0}' has no option '{1}'{2}", command_->get_name(), name, advice);
  }

  const CLI::App* command_;
  llvm::ArrayRef<std::string> rest_;
  CommandLine line_;
};

}  // namespace

Expected<CommandLine> split_command_line(const CLI::App& program, Words arguments) {
  return Splitter(program, untangle_checker_call(std::move(arguments))).run();
}

}  // namespace abiparity
