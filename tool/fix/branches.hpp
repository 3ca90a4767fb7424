// An edit to a record changes it in every branch of every #if, but the proof sees only those that
// some side has read. This finds the records for which that is not all.

#pragma once

#include <map>

#include "lex/outline.hpp"
#include "model/declaration_index.hpp"

namespace abiparity {

class Branches {
 public:
  explicit Branches(const std::vector<Interface>& interfaces) : interfaces_(interfaces) {}

  /// Why the proof cannot cover the subject; empty if it can.
  std::string gap_for(const Subject& subject);

 private:
  bool declares(const Unit& unit, const Subject& subject);
  const Outline& outline_of(const SourceFile& file);
  std::string unread_text(const Subject& subject, const Unit& home,
                          const std::vector<const Unit*>& units);

  const std::vector<Interface>& interfaces_;
  std::map<std::string_view, Outline> outlines_;
  /// The names and files of what each unit declares.
  std::map<const Unit*, llvm::DenseSet<std::pair<llvm::StringRef, llvm::StringRef>>> declared_;
};

}  // namespace abiparity
