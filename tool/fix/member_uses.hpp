// Finds the code in headers that a change of a member's type or place could break.

#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/record.hpp"
#include "model/side.hpp"

namespace abiparity {

/// Where the headers' own inline functions and macros use members. The parser skips the first and
/// expands none of the second, so it cannot tell that a new type would break them.
class MemberUses {
 public:
  explicit MemberUses(const Side& side);

  /// "the function at a.h:12". Another file counts only if it names the record or one of `holders`.
  std::optional<std::string> find(const Record& record, const std::string& member,
                                  const std::set<std::string>& holders, bool in_macros_too);
  /// "a.h:12", for a list of values without designators in such a file.
  std::optional<std::string> find_initializer(const Record& record,
                                              const std::set<std::string>& holders);

 private:
  struct Use {
    std::string name;
    std::size_t line = 0;
    bool in_macro = false;
    /// After `.` or `->`. Only a method names a member without them.
    bool is_selected = false;
  };
  struct File {
    std::string content;
    std::vector<Use> uses;
    /// 0 if there is none.
    std::size_t initializer_line = 0;

    bool names(const Record& record, const std::set<std::string>& holders) const;
  };

  void add(const std::string& name, llvm::StringRef content);

  std::map<std::string, File> files_;
};

}  // namespace abiparity
