// The declarations that have no layout and no integer value. `check` needs none of them; `drift`
// compares them all.

#pragma once

#include <optional>
#include <string>

#include "model/record.hpp"

namespace abiparity {

/// An entry in a shared library's table of dynamic symbols.
struct Export {
  /// Empty if it has none.
  std::string version;
  /// Only programs that were linked earlier get it: `name@VERSION`, not `name@@VERSION`.
  bool is_superseded = false;
  /// Of a variable, in bytes.
  std::uint64_t size = 0;
  bool is_thread_local = false;
  bool is_read_only = false;
  bool is_weak = false;
  bool is_protected = false;
};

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
  /// Of a typedef, function or variable. A member function's first parameter is spelled "this".
  /// The parts of a table's type are its functions.
  Type type;
  /// The tokens of a macro or an inline function's body, with parameters as $1, $2 and so on; or
  /// a table's functions, each followed by "; ".
  std::string definition;
  Location location;
  /// What the linker calls a function or a variable. Empty where that is not known.
  std::string link_name;
  /// Programs are not meant to name it: a private member, or an export that no header declares.
  bool is_private = false;
  std::optional<Export> exported;

  bool is_linked() const { return kind == Kind::Function || kind == Kind::Variable; }
};

/// In a table's definition: a place of a base class that the debug information does not describe.
inline constexpr const char* unknown_slot = "?";

/// A symbol's name without its template arguments, parameters, ABI tags and version.
struct ScopedName {
  /// "space::Port" and "open" for "space::Port<int>::open(int) const".
  std::string scope;
  std::string identifier;
  bool is_instance = false;
  /// It is the virtual table or the type information of the class that the rest names.
  bool is_class_data = false;

  std::string qualified() const { return scope.empty() ? identifier : scope + "::" + identifier; }
};
ScopedName scoped_name_of(std::string_view symbol_name);

/// Whether the name is that of a C or C++ source file, which no program includes.
bool is_source_file(std::string_view name);

}  // namespace abiparity
