// Takes a member's declaration apart into tokens, so that its type can be replaced in place.

#pragma once

#include <optional>
#include <span>

#include "lex/tokens.hpp"
#include "model/record.hpp"

namespace abiparity {

/// Token indexes of one member in a declaration, such as `(*hooks[4])(int)`.
struct Declarator {
  std::size_t begin = 0;
  std::size_t name = 0;
  /// What stands inside the brackets of the member's own dimensions.
  std::vector<TokenRange> extents;
  /// The rest of a pointer's type after the name and the extents: `)(int)`.
  TokenRange pointee;
  /// The comma or semicolon.
  std::size_t end = 0;
};

struct Declaration {
  TokenRange specifiers;
  std::vector<Declarator> declarators;
};

/// Finds members that share a declaration in the text. Empty where a macro or a directive writes
/// part of it, or a member has no name.
std::optional<Declaration> find_declaration(std::span<const Member> members, const Tokens& tokens);

/// Puts `type` in place of all that stands before the first name. Attributes and comments stay,
/// and so does the name's column if it can. A pointee's qualifiers go with the pointer.
Splice retype(const Declaration& declaration, const std::string& type, bool was_pointer,
              const Tokens& tokens);

/// `type` with the qualifiers and attributes that retype() keeps.
std::string qualified(const Declaration& declaration, const std::string& type, bool was_pointer,
                      const Tokens& tokens);

/// What to put between a new type and the name, so that names stay in their column.
std::string gap_after(const std::string& type, const Declaration& declaration,
                      const Tokens& tokens);

}  // namespace abiparity
