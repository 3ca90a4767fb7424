// The declarations that have no layout and no integer value. `check` needs none of them; `drift`
// compares them all.

#pragma once

#include <string>

#include "model/record.hpp"

namespace abiparity {

struct Symbol {
  enum class Kind : std::uint8_t {
    Typedef,
    /// These two are in some library, and programs are linked to them.
    Function,
    Variable,
    /// These two are compiled into each program.
    InlineFunction,
    /// Function-like, a string, or anything else that is no integer.
    Macro,
    /// A class's virtual functions. It has the name of the class.
    VirtualTable,
  };

  /// With its parameters, for a function of C++.
  std::string name;
  Kind kind = Kind::Typedef;
  /// Of a typedef, function or variable.
  Type type;
  /// The tokens of a macro or an inline function's body, with parameters as $1, $2 and so on; or
  /// a table's functions, each followed by "; ".
  std::string definition;
  Location location;
};

}  // namespace abiparity
