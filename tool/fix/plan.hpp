// Works out the text edits that ought to mend one record or constant. mend.hpp proves them.

#pragma once

#include <optional>

#include "fix/header_style.hpp"
#include "model/constant.hpp"
#include "support/error.hpp"

namespace abiparity {

/// Edits to one header that ought to mend one subject. Nothing here is proven yet.
struct Plan {
  std::vector<Splice> splices;
  /// The edits in words.
  std::vector<std::string> steps;
  /// What code that uses the header must now do differently.
  std::vector<std::string> cautions;
  bool uses_integer_types = false;
  /// The header's macros now count in 64-bit words, so all its arrays of words must be mended.
  bool widens_macros = false;
  bool widens_arrays = false;
  /// A new member stands before an old one.
  bool shifts_initializers = false;
  /// The members that get another type, and the macros that get another text.
  std::vector<std::string> retyped;
  std::vector<std::string> edited_macros;
};

/// One record on the two sides of a pair. `kept` is the layout that must not change.
struct RecordSides {
  RecordPtr moved;
  RecordPtr kept;
};

// A planner fails with the reason why the subject is better left alone.

/// Widens, aligns and pads the members of `sides.front().kept`; `tokens` is its file.
/// With a reason `against_padding`, alignment alone moves the members.
Expected<Plan> plan_record(const std::vector<RecordSides>& sides, const Tokens& tokens,
                           const HeaderStyle& style, std::string against_padding = "");

/// Keeps the 64-bit branch of each test of the word size that shapes the record, if there is one.
std::optional<Plan> plan_conditionals(const RecordSides& sides, const Tokens& tokens);

/// With `name_pointee`, an ioctl that measures a pointer measures what it points to instead.
Expected<Plan> plan_constant(const Constant& moved, const Constant& kept, const Tokens& tokens,
                             const HeaderStyle& style, bool name_pointee);

/// Turns each long, size_t and pointer in sizeof() or a cast, each `1UL` and each BITS_PER_LONG
/// of an expression into its 64-bit form.
std::vector<Splice> widen_expression(TokenRange expression, const Tokens& tokens,
                                     const HeaderStyle& style);

/// The same, and for the header's macros that it uses, however deep. False, with the plan as it
/// was, if that changes nothing or it holds a name that might hide the word size.
bool widen_with_macros(TokenRange expression, const Tokens& tokens, const HeaderStyle& style,
                       Plan& plan);

/// The same, for the header's macros that split a bit number into a word and a bit. Fails on one
/// that might not follow.
Error widen_bitmap_macros(const Tokens& tokens, const HeaderStyle& style, Plan& plan);

}  // namespace abiparity
