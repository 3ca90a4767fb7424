// Finds the code in headers that a change of a member's type or place could break.

#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/record.hpp"
#include "model/side.hpp"

namespace abiparity {

/// Where the headers' own functions and macros use members and macros, by their tokens. That finds
/// what compiling cannot judge: macros, templates, and code that the flags leave out.
class MemberUses {
 public:
  explicit MemberUses(const Side& side);

  /// For a file that is only included. One that is known already is passed over.
  void add(const std::string& name, llvm::StringRef content);

  /// "the function at a.h:12". Another file counts only if it names the record or one of `holders`.
  std::optional<std::string> find(const Record& record, const std::string& member,
                                  const std::set<std::string>& holders);
  /// The same, for a use of a macro by any but `others`.
  std::optional<std::string> find_macro(const std::string& name,
                                        llvm::ArrayRef<std::string> others) const;
  /// "a.h:12", for a list of values without designators in such a file.
  std::optional<std::string> find_initializer(const Record& record,
                                              const std::set<std::string>& holders);

 private:
  struct Use {
    std::string name;
    std::size_t line = 0;
    /// The macro that uses it; empty for a function.
    std::string macro;
    /// After `.` or `->`. Only a method names a member without them.
    bool is_selected = false;

    std::string describe(const std::string& file) const;
  };
  struct File {
    std::string content;
    std::vector<Use> uses;
    /// 0 if there is none.
    std::size_t initializer_line = 0;

    bool names(const Record& record, const std::set<std::string>& holders) const;
  };

  std::map<std::string, File> files_;
};

}  // namespace abiparity
