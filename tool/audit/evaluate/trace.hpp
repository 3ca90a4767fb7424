// What one evaluation of a handler saw: which numbers it compared the command with, which bytes of
// the program it used and wrote, and what it could not follow. A verdict compares two of these.

#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <string>
#include <vector>

#include "audit/code/code.hpp"

namespace abiparity::audit {

using code::Id;

/// Equal in two traces where both did the same thing in the same code.
using Site = std::uint64_t;

/// A line of the kernel, and the calls that led there.
struct Where {
  const code::File* file = nullptr;
  code::Place place;
  /// In Trace::calls.
  Id call = 0;
};

struct Call {
  Id caller = 0;
  code::SymbolRef function;
};

/// Memory of the program that one pointer leads to.
struct Region {
  enum class Kind : std::uint8_t {
    /// Not memory, but the call's argument itself.
    ArgumentValue,
    Argument,
    /// Behind a pointer in another region. `key` is the Span of that pointer.
    Nested,
    /// At an unknown distance into region `key`.
    Tail,
    /// Behind a pointer that the kernel kept from an earlier call, in the member `key`.
    Kept,
  };
  Kind kind = Kind::ArgumentValue;
  std::uint32_t key = 0;
};

inline constexpr Id argument_region = 1;
inline constexpr Id argument_span = 0;

/// A type that the kernel lays over a region.
struct View {
  code::TypeRef type;
  std::int64_t start = 0;

  bool holds(std::int64_t offset) const { return type && start >= 0 && offset >= start; }
};

/// Bytes of a region, and what the kernel takes them for.
struct Span {
  Id region = 0;
  std::int64_t offset = 0;
  std::int64_t size = 0;
  /// An array, a union or plain bytes, as opposed to one number.
  bool is_bulk = false;
  code::FieldRef field;
  /// The type that was copied, and the one through which these bytes are reached.
  View copied;
  View accessed;

  std::int64_t end() const { return offset + size; }
  bool overlaps(std::int64_t begin, std::int64_t length) const {
    return offset < begin + length && begin < end();
  }
};

enum class Extension : std::uint8_t { None, Zero, Sign };

struct Read {
  enum class Need : std::uint8_t {
    /// Only moved to another variable.
    Moved,
    /// Put on the heap, where a later call may use it.
    Kept,
    /// Handed to code that was not followed.
    Possible,
    Certain,
  };
  Site site = 0;
  /// In Trace::spans.
  Id span = 0;
  Need need = Need::Certain;
  /// How many of its bytes are left, and how they were widened.
  std::uint8_t width = 0;
  Extension extension = Extension::None;
  Where where;
};

struct Write {
  enum class Content : std::uint8_t {
    Value,
    /// Code that was not followed may have put a value there.
    PossibleValue,
    /// What the program sent from the same place.
    Echo,
    Zero,
  };
  Site site = 0;
  Span span;
  Content content = Content::Value;
  /// Equal for values that come from the same member or assignment. May be 0.
  std::uint32_t source = 0;
  /// The value was assigned to this one member, and is not a constant.
  bool is_variable = false;
  bool is_constant = false;
  /// See Value::narrowest.
  std::uint8_t narrowest = 8;
  Where where;
};

inline bool is_value(const Write& write) { return write.content <= Write::Content::PossibleValue; }

/// One copy to or from the program. The span's size is 0 where it is not known.
struct Transfer {
  Site site = 0;
  Span span;
  bool is_outward = false;
  Where where;
};

/// The handler refuses a record unless a member holds at least `size`.
struct SizeTest {
  Site site = 0;
  Id span = 0;
  std::int64_t size = 0;
  Where where;
};

/// A switch or a comparison that looks at the command's ordinal.
struct Decision {
  Site site = 0;
  bool matches = false;
  /// What it matched. Else a number of the same type and ordinal that it would have.
  code::ConstantRef constant;
  /// The bits of the command that it looks at.
  std::uint32_t bits = 0;
  /// For a switch that matches, that of its case.
  Where where;
  std::uint32_t switch_line = 0;
};

/// An ioctl's number that a function has recognised, whether it is the command or stands in for it.
struct TakenCase {
  const code::Symbol* function = nullptr;
  code::ConstantRef constant;
  std::size_t transfers_before = 0;
  Where where;
};

/// Something that an unknown command is compared with, or finds in a table.
struct Candidate {
  code::ConstantRef constant;
  std::uint32_t number = 0;
  /// The bits of the command that are compared; 0 for a table's entry.
  std::uint32_t bits = 0;
  Where where;
};

struct Gap {
  enum class Kind : std::uint8_t { NoSource, Pointer, Depth, Steps, Comparison };
  Kind kind = Kind::NoSource;
  /// The function, or the member that points to it.
  std::string name;
  bool takes_command = false;
  Where where;
};

struct Trace {
  std::uint32_t command = 0;
  /// The code asked which 32-bit ABI is calling. Otherwise the trace holds for each.
  bool asks_abi = false;
  std::vector<Call> calls{1};
  std::vector<Region> regions{{Region::Kind::ArgumentValue}, {Region::Kind::Argument}};
  std::vector<Span> spans{1};

  /// Whether it can return success; and whether it can return something that may not be an error.
  bool succeeds = false;
  bool may_succeed = false;
  std::vector<Decision> decisions;
  std::vector<TakenCase> cases;
  /// Where the command picks an entry of a table.
  std::optional<Where> table_lookup;
  /// Where the command is held against a range of numbers.
  std::optional<Where> range_test;
  std::vector<Candidate> candidates;
  /// It passed the command to another table's handler, which is audited by itself.
  bool hands_on = false;

  std::vector<Read> reads;
  /// Sites that were reached, and whether with a value that was computed from the program's.
  llvm::DenseMap<Site, bool> sites;
  /// Spans whose value is stored, handed on or used as an index, which padding never is.
  llvm::DenseSet<Id> data_spans;
  /// How many bytes of the argument itself reach a site, and how many of any value that varies.
  llvm::DenseMap<Site, std::uint8_t> argument_bytes;
  llvm::DenseMap<Site, std::pair<std::uint8_t, Where>> varying_bytes;
  /// The stores into the kernel's state, and the calls that were not followed.
  llvm::DenseSet<const code::Node*> work;
  std::vector<Write> writes;
  std::vector<Transfer> transfers;
  std::vector<SizeTest> size_tests;
  /// Where the argument was widened with zeros and then taken for a signed number.
  std::optional<Where> unextended_argument;
  llvm::DenseSet<Site> argument_extensions;
  std::vector<Gap> gaps;

  const Decision* last_match() const {
    for (const Decision& decision : llvm::reverse(decisions)) {
      if (decision.matches) return &decision;
    }
    return nullptr;
  }
  bool recognises_command() const { return table_lookup || last_match(); }
};

}  // namespace abiparity::audit
