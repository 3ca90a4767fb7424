// Works out the variables of a Kbuild makefile. It knows make's assignments, conditionals and text
// functions, and ignores rules. Nothing is ever run, so reading a stranger's module is safe.

#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace abiparity {

class Makefile {
 public:
  /// `defaults` answers for the variables that the makefile does not set, and must outlive it.
  explicit Makefile(const llvm::StringMap<std::string>& defaults) : defaults_(defaults) {}

  /// False if there is no such file.
  bool read(const std::string& path);
  void set(llvm::StringRef name, std::string value);
  /// A variable's value, split at white space.
  std::vector<std::string> words(llvm::StringRef name);

 private:
  struct Variable {
    std::string value;
    /// Set with `:=`, so its value needs no more expansion.
    bool is_expanded = false;
  };

  void run_statement(llvm::StringRef line);
  bool holds(llvm::StringRef keyword, llvm::StringRef condition);
  std::string value_of(llvm::StringRef name);
  std::string expand(llvm::StringRef source);
  std::string expand_reference(llvm::StringRef inside);
  std::string call(llvm::StringRef function, const std::vector<llvm::StringRef>& arguments);

  const llvm::StringMap<std::string>& defaults_;
  llvm::StringMap<Variable> variables_;
  /// Of includes and references together, and how many there were. Both end a makefile that
  /// refers to itself.
  unsigned depth_ = 0;
  unsigned references_ = 0;
};

}  // namespace abiparity
