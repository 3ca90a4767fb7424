// Works out a makefile's variables and rules. Nothing is run unless the caller lends a shell, so
// reading a stranger's module is safe. What cannot be worked out is never dropped: it leaves a mark
// in every value that depends on it (see doubts.hpp).

#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <functional>
#include <optional>

#include "input/shell.hpp"

namespace abiparity {

/// What a run of make is given.
struct MakeSetting {
  /// Answers for the variables that nothing else sets, and must outlive the makefile.
  const Variables* defaults = nullptr;
  Variables environment;
  Variables command_line;
  /// Where relative paths start.
  std::string folder;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = llvm::vfs::getRealFileSystem();
  /// A path that stands for another, as /lib/modules/RELEASE/build does.
  std::pair<std::string, std::string> alias;
  /// $(shell) runs its commands.
  bool may_run = false;
};

class Makefile {
 public:
  struct Rule {
    Flags prerequisites;
    /// Not yet expanded.
    Flags recipe;
  };

  explicit Makefile(MakeSetting setting);

  /// False if there is no such file.
  bool read(const std::string& path);
  void run(llvm::StringRef content);
  void set(llvm::StringRef name, std::string value);
  std::string value_of(llvm::StringRef name);
  /// A variable's value, split at white space.
  Flags words(llvm::StringRef name);
  std::string expand(llvm::StringRef source);

  /// The environment of the commands that it would run.
  Variables exported();
  const Rule* rule_for(llvm::StringRef target) const;
  std::string default_goal();
  /// Why any variable at all may have another value; empty if none can.
  std::string general_doubt() const;

 private:
  struct Variable {
    std::string value;
    /// Set with `:=`, so its value needs no more expansion.
    bool is_expanded = false;
  };
  /// An assignment to a variable whose name is known only in part.
  struct VagueAssignment {
    std::string name_start;
    std::string words;
  };
  struct Branch;

  // makefile.cpp
  bool run_conditional(llvm::StringRef line, std::vector<Branch>& open);
  /// Nothing if it cannot be told, and then `doubt` says why.
  std::optional<bool> holds(llvm::StringRef keyword, llvm::StringRef condition, std::string& doubt);
  void run_statement(llvm::StringRef line);
  void include(llvm::StringRef names, bool is_optional);
  void assign(llvm::StringRef left, llvm::StringRef value);
  void assign_variable(const std::string& name, char kind, llvm::StringRef value);
  void add_rule(llvm::StringRef targets, llvm::StringRef rest);
  std::string located(llvm::StringRef path) const;
  std::string unknown(llvm::StringRef what) const;

  // makefile_functions.cpp
  using Arguments = std::vector<llvm::StringRef>;
  std::string expand_reference(llvm::StringRef inside);
  std::optional<std::string> call_control(llvm::StringRef function, const Arguments& arguments);
  std::optional<std::string> call_on_files(llvm::StringRef function, llvm::StringRef paths);
  std::string call_variable(const Arguments& arguments);
  std::string shell(llvm::StringRef command);

  MakeSetting setting_;
  llvm::StringMap<Variable> variables_;
  std::vector<VagueAssignment> vague_;
  llvm::StringSet<> exported_;
  bool exports_all_ = false;
  llvm::StringMap<Rule> rules_;
  std::string first_target_;
  /// The rules that the next line of a recipe belongs to.
  std::vector<Rule*> open_rules_;
  /// Named by -include, and not there.
  Flags absent_includes_;
  std::string general_doubt_;
  /// Why the present line may not run at all.
  std::string branch_doubt_;
  /// The present line, as "Makefile:3".
  std::string file_;
  std::size_t line_ = 0;
  /// Of includes and references together, and how many there were. Both end a makefile that
  /// refers to itself.
  unsigned depth_ = 0;
  unsigned references_ = 0;
};

}  // namespace abiparity
