// Tells from the text alone whether an #if can bear on what a header declares. Most cannot: they
// stand in an included file, and choose an attribute or add a function. Those cost no second parse.

#pragma once

#include <map>

#include "lex/outline.hpp"
#include "read/headers/parse.hpp"

namespace abiparity {

/// Of each file that a worker has asked about.
class Outlines {
 public:
  const Outline& of(const SourceFile& file);
  /// Without making the outline, where the name is not in the text at all.
  bool defines(const SourceFile& file, llvm::StringRef name);

 private:
  std::map<const SourceFile*, Outline> outlines_;
};

/// What a header's other readings answer for.
struct Concern {
  llvm::function_ref<bool(const SourceFile&)> has_file;
  /// Functions, and macros that are no integers.
  bool has_symbols = false;
};

/// Whether the other branches of the fork's #if could change any of that.
bool may_bear(const Fork& fork, const Parse& parse, const Concern& concern, Outlines& outlines);

/// For a reading in which the header does not compile: the records and constants that the fork's
/// #if could shape. `with_new`: and the records and ioctls that only its other branches declare.
std::vector<std::string> names_at_stake(const Fork& fork, const Unit& unit, bool with_new,
                                        Outlines& outlines);

}  // namespace abiparity
