// What a reader makes of a side: its declarations by header, and what it could not read.
// Rules see nothing else, so they work alike on every kind of source.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/constant.hpp"
#include "model/reading.hpp"
#include "model/record.hpp"
#include "model/side.hpp"
#include "model/symbol.hpp"

namespace abiparity {

struct Variant;

/// Text that an #if leaves out.
struct SkippedText {
  Location start;
  std::uint32_t end_offset = 0;
};

/// A function body or an initializer in a header.
struct Code {
  std::string name;
  Location location;
  /// Changes with the type, width or value of anything in it.
  std::uint64_t digest = 0;
  /// The first error in it, if it does not compile.
  std::string error;
};

/// What one header declares on one ABI when it is compiled alone, in source order. That includes
/// the parts it is made of (see read/headers/ownership.hpp), so two units can hold the same
/// declaration. Records that it only uses are reached through Type::record.
struct Unit {
  std::string header;
  std::vector<RecordPtr> records;
  std::vector<Enumeration> enumerations;
  std::vector<Constant> constants;
  /// These two are read only where ReadOptions asks for them.
  std::vector<Symbol> symbols;
  std::vector<Code> code;
  /// There is code, whether it was read or not.
  bool has_code = false;
  /// Along with symbols: the records of other headers that its types lead to, by Type::parts.
  std::vector<RecordPtr> reached;
  /// The other readings, where they give anything else.
  std::vector<Variant> variants;
  /// The files that it is made of, and what no reading has entered of them.
  std::vector<std::shared_ptr<const SourceFile>> files;
  std::vector<SkippedText> skipped;
};

/// A header in another reading than the main one.
struct Variant {
  Choices reading;
  /// Where the header first depends on the last choice that led here.
  Location location;
  /// Empty if the header does not compile so.
  std::optional<Unit> unit;
  /// Why it does not compile, and the records and constants that are unknown for that. There are
  /// none if the header itself refuses the reading, with #error or an assertion.
  std::string failure;
  std::vector<std::string> at_stake;
};

/// What a shared library offers to programs.
struct Library {
  std::string soname;
  /// Its symbols are the exports and the virtual tables. The records and enumerations are those
  /// that they lead to, and the records all stand in `reached`.
  Unit unit;
  /// The Interface's units are its public headers.
  bool has_headers = false;
};

/// A file, or a part of one, that could not be read. No command may drop it: it makes the exit
/// status 2.
struct Unchecked {
  std::string file;
  std::string abi;
  /// What was left out, and why.
  std::string reason;
  /// The rest of the file was checked.
  bool is_partial = false;
  /// The subjects of the findings that tell more.
  std::vector<std::string> subjects;

  auto operator<=>(const Unchecked&) const = default;
};

/// All that was read from one side.
struct Interface {
  SidePtr side;
  /// Sorted by header.
  std::vector<Unit> units;
  std::vector<Unchecked> unchecked;
  /// False for a source that cannot tell symbols, byte orders and signatures, such as an old
  /// snapshot. Their absence is then no change.
  bool has_symbols = false;
  /// Set if the source is one shared library, or a snapshot of one.
  std::optional<Library> library;
  /// False for a source that has only one reading, such as debug information.
  bool has_variants = false;

  const Abi& abi() const { return *side->abi; }
  /// With those of the variants, for whoever looks for a declaration in any reading.
  std::vector<Unit*> all_units();
  std::vector<const Unit*> all_units() const;
};

/// The side must be among those that were read.
const Interface& interface_of(std::span<const Interface> interfaces, const SidePtr& side);

}  // namespace abiparity
