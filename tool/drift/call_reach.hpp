// The records and enumerations that calls into a library reach, through arguments, results,
// callbacks, variables and pointers, and how each is used on the way. Whether a record may grow
// depends on that, and a finding lists the functions that lead to its subject.

#pragma once

#include <llvm/ADT/SetVector.h>

#include <functional>
#include <map>

#include "drift/named_records.hpp"

namespace abiparity {

/// A set of the ways in which a type crosses between a program and a library.
using Uses = unsigned;

namespace use {
/// The library gets its address, so the program may have allocated it.
constexpr Uses kGiven = 1;
/// The program gets its address.
constexpr Uses kHanded = 2;
constexpr Uses kByValue = 4;
/// Its size is part of a variable, a container or a record that is passed by value.
constexpr Uses kStored = 8;
/// A declaration leads to it, though perhaps no call does.
constexpr Uses kMentioned = 16;
}  // namespace use

class CallReach {
 public:
  /// Whether programs cannot see inside a record, so that a pointer to it leads nowhere.
  using IsOpaque = std::function<bool(const Record&)>;

  /// Both must outlive it.
  CallReach(llvm::ArrayRef<Unit> units, const NamedRecords& records, IsOpaque is_opaque = nullptr);

  /// Starts from a function, a variable or a virtual table.
  void add_entry(const Symbol& symbol);
  void add_mention(const Type& type, const Location& location);
  void add_mention(const Record& record);

  Uses uses_of(std::string_view name) const;
  bool is_called_with(std::string_view name) const {
    return (uses_of(name) & ~use::kMentioned) != 0;
  }
  const std::vector<RecordPtr>& records() const { return reached_; }

  /// The entries that lead to it, nearest first.
  std::vector<const Symbol*> users_of(std::string_view name) const;
  /// The nearest declaration that leads to it and is the library's own; null if there is none.
  const Location* own_use_of(std::string_view name) const;

 private:
  struct Node {
    Uses uses = 0;
    llvm::ArrayRef<RecordPtr> definitions;
    const Symbol* table = nullptr;
    llvm::SetVector<const Node*> holders;
    llvm::SetVector<const Symbol*> entries;
    const Location* own_use = nullptr;
  };
  /// Where a walk through a type began.
  struct Origin {
    const Symbol* entry = nullptr;
    const Node* holder = nullptr;
    const Location* location = nullptr;
  };

  void walk(const Type& type, Uses uses, const Origin& origin);
  void walk(const std::vector<Member>& members, Uses uses, const Node& holder);
  void arrive(std::string_view name, Uses uses, const Origin& origin);
  void finish();
  llvm::SetVector<const Node*> leading_to(std::string_view name) const;

  const NamedRecords& records_;
  const IsOpaque is_opaque_;
  llvm::StringMap<const Symbol*> tables_;
  llvm::StringMap<Node> nodes_;
  /// Those with uses that their members have not been told of. A chain of pointers can be longer
  /// than the stack is deep.
  llvm::SetVector<Node*> pending_;
  std::vector<RecordPtr> reached_;
};

}  // namespace abiparity
