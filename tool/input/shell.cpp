#include "input/shell.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include <array>
#include <optional>

#include "input/doubts.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

constexpr unsigned max_seconds = 3600;
/// A variable that doubles itself line by line ends here.
constexpr std::size_t max_word_bytes = 1 << 20;

bool is_name_character(char c) { return llvm::isAlnum(c) || c == '_'; }

class ShellReader {
 public:
  ShellReader(StringRef script, const Variables& variables)
      : rest_(script), variables_(variables) {}

  void run(llvm::function_ref<void(const Flags&)> use) {
    while (!rest_.empty()) {
      const char next = take();
      if (next == '#' && !word_) {
        rest_ = rest_.substr(rest_.find('\n'));
      } else if (StringRef(";&|()\n").contains(next)) {
        end_command(use);
      } else if (next == '<' || next == '>') {
        if (word_ && word_->size() == 1 && llvm::isDigit(word_->front())) word_.reset();
        end_word();
        rest_ = rest_.ltrim("<>&");
        is_redirected_ = true;
      } else if (llvm::isSpace(next)) {
        end_word();
      } else if (next == '\'') {
        add(take_until('\''));
      } else if (next == '"') {
        add("");
        while (!rest_.empty() && !rest_.consume_front("\"")) add_expanded(take(), "\"\\$`");
      } else {
        add_expanded(next, "");
      }
    }
    end_command(use);
  }

 private:
  char take() { return std::exchange(rest_, rest_.drop_front()).front(); }

  StringRef take_until(char end) {
    const auto [taken, rest] = rest_.split(end);
    rest_ = rest;
    return taken;
  }

  void add(StringRef part) {
    if (!word_) word_.emplace();
    *word_ += part;
    if (word_->size() > max_word_bytes) word_ = unknown_text("a value of over a megabyte");
  }

  /// `escapable`: what a backslash may stand before; empty for everything.
  void add_expanded(char next, StringRef escapable) {
    if (next == '\\' && !rest_.empty()) {
      if (rest_.consume_front("\n") || rest_.consume_front("\r\n")) return;
      if (escapable.empty() || escapable.contains(rest_.front())) next = take();
    } else if (next == '`') {
      return add_output_of(take_until('`'));
    } else if (next == '$') {
      return add_reference();
    }
    add({&next, 1});
  }

  void add_reference() {
    if (rest_.consume_front("(")) {
      std::size_t end = 0;
      for (int depth = 1; end < rest_.size(); ++end) {
        depth += static_cast<int>(rest_[end] == '(') - static_cast<int>(rest_[end] == ')');
        if (depth == 0) break;
      }
      return add_output_of(std::exchange(rest_, rest_.substr(end + 1)).take_front(end));
    }
    if (rest_.consume_front("{")) return add_variable(take_until('}'));
    const StringRef name = rest_.take_while(is_name_character);
    rest_ = rest_.drop_front(name.size());
    return name.empty() ? add("$") : add_variable(name);
  }

  void add_variable(StringRef name) {
    // ${NAME:-other} is the variable's value if it has one.
    const auto known = variables_.find(name.split(":-").first);
    add(known != variables_.end() ? known->second
                                  : unknown_text(text("the shell's variable '{0}'", name)));
  }

  void add_output_of(StringRef command) {
    if (command.trim() == "pwd") return add_variable("PWD");
    add(unknown_text(text("the output of '{0}'", without_doubts(command.trim()))));
  }

  void end_word() {
    if (word_ && !std::exchange(is_redirected_, false)) words_.push_back(std::move(*word_));
    word_.reset();
  }

  void end_command(llvm::function_ref<void(const Flags&)> use) {
    end_word();
    is_redirected_ = false;
    if (!words_.empty()) use(std::exchange(words_, {}));
  }

  StringRef rest_;
  const Variables& variables_;
  Flags words_;
  std::optional<std::string> word_;
  /// The next word names a stream's file.
  bool is_redirected_ = false;
};

}  // namespace

void for_each_command(StringRef script, const Variables& variables,
                      llvm::function_ref<void(const Flags&)> use) {
  ShellReader(script, variables).run(use);
}

bool is_assignment(StringRef word) {
  const StringRef name = word.take_while([](char c) { return is_name_character(c) || c == '-'; });
  return !name.empty() && name.front() != '-' && word.drop_front(name.size()).starts_with("=");
}

StringRef complaint_in(StringRef messages) {
  StringRef last;
  for (const StringRef line : llvm::split(messages, '\n')) {
    // Each make above the one that stops only repeats that a command has failed.
    const bool is_makes = line.starts_with("make");
    if (is_makes ? line.contains("***") && !line.contains("] Error ")
                 : line.contains("***") || line.contains_insensitive("error:"))
      return line.trim();
    if (!is_makes && !line.trim().empty()) last = line.trim();
  }
  return last;
}

Expected<ProgramOutput> run_program(const Flags& words, const std::string& folder,
                                    const Variables& environment) {
  std::array<llvm::SmallString<128>, 2> paths;
  std::array<llvm::FileRemover, 2> removers;
  for (const auto& [path, remover] : llvm::zip(paths, removers)) {
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("abiparity", "", path))
      return fail("cannot make a temporary file: {0}", error.message());
    remover.setFile(path);
  }
  // A make that started this program must not hand its options on.
  Flags line{"env", "-C", folder, "-u", "MAKEFLAGS", "-u", "MAKELEVEL", "PWD=" + folder};
  for (const auto& [name, value] : environment) line.push_back(name.str() + "=" + value);
  llvm::append_range(line, words);
  std::string complaint;
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", std::vector<StringRef>(line.begin(), line.end()), std::nullopt,
      {StringRef(), paths[0].str(), paths[1].str()}, max_seconds, 0, &complaint);
  return ProgramOutput{status == 0, content_of(paths[0]), content_of(paths[1]) + complaint};
}

}  // namespace abiparity
