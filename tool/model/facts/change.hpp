// What `drift` can find between two versions. The old one is on the left of the Occurrence.

#pragma once

#include <variant>

#include "model/finding.hpp"

namespace abiparity {
namespace fact {

/// Neighbours that all move by one distance.
struct MovedRun {
  std::string first;
  std::string last;
  std::size_t count = 0;
  /// Negative for earlier.
  Value bits = 0;
};

/// A change of one member that old programs would misread.
struct MemberBroke {
  enum class How : std::uint8_t { Resized, ElementResized, Removed, Inserted, Moved };
  How how = How::Resized;
  /// Inserted: the member that follows it. Moved: the one whose size made it move, if any.
  std::string neighbour;
  std::vector<MovedRun> moves;
  /// It is the first change of a record whose size changed.
  bool resizes_record = false;
};

/// A change of one member that leaves every old byte in its place.
struct MemberChanged {
  enum class How : std::uint8_t {
    BecameFlexible,
    GrewIntoUnused,
    Renamed,
    Retired,
    ReachedAnotherWay,
    WrappedInUnion,
    RemovedEmpty,
    RemovedAlias,
    NamesPadding,
    TakesUnused,
    AddedWithoutMoves,
    /// It changed, and passes only because of its name.
    DoubtfulPadding,
    DoubtfulEnd,
  };
  How how = How::Renamed;
  /// RemovedAlias: the member that still names its bytes.
  std::string alias;
};

/// A type that changed behind a pointer, in a function's parts or among a template's arguments.
struct InnerType {
  /// 0 for the result, 1 for the first argument.
  std::optional<unsigned> argument;
  Both<Type> types;
};

struct MemberRetyped {
  enum class Meaning : std::uint8_t {
    Same,
    Record,
    Kind,
    Division,
    Pointee,
    ByteOrder,
    Sign,
    Signature,
    Size
  };
  /// What is now another.
  Meaning meaning = Meaning::Same;
  std::optional<InnerType> inner;
};

/// What a record's growth does to something that uses the record.
struct Consequence {
  enum class What : std::uint8_t {
    IoctlNumber,
    ConstantValue,
    Stride,
    MovesMember,
    GrowsHolder,
    CallersAllocate,
    PassedByValue
  };
  What what = What::IoctlNumber;
  /// The constant, or the record that holds the one that grew.
  std::string user;
  std::string member;
};

struct RecordGrew {
  /// The member in which it states its own size, if any.
  std::string size_member;
  std::optional<Consequence> consequence;
  /// A member that may state its size, and may as well state another.
  std::string doubtful_size_member;
};

struct RecordShrank {};
struct RecordRealigned {};

struct EnumResized {
  Both<std::uint64_t> bytes;
};

struct ValueChanged {
  /// What the constant is taken for.
  enum class Reading : std::uint8_t {
    Plain,
    Ioctl,
    SameBits,
    EndOfList,
    EndOfAnotherList,
    MayCountList,
    MayEndList,
    Limit,
    ReservedBits,
    FlagSet,
    Release,
    Version,
  };
  Reading reading = Reading::Plain;
  /// The new enumerator that it now counts on from, if that is why it changed.
  std::string added_before;
};

struct ValueUnknown {};
struct IoctlRetyped {};

/// See the Occurrence's symbols.
struct SymbolChanged {
  /// What its type now has otherwise; Same if only its definition or its kind changed.
  MemberRetyped::Meaning meaning = MemberRetyped::Meaning::Same;
  std::optional<InnerType> inner;
};

/// A function or variable that programs are linked to is gone. The Occurrence's new symbol, if it
/// has one, is what stands in its place.
struct SymbolRemoved {
  /// Why no program should miss it.
  enum class Excuse : std::uint8_t { None, Private, Inline };
  Excuse excuse = Excuse::None;
};

struct TableChanged {
  enum class How : std::uint8_t { Moved, Appended, Renamed };
  How how = How::Moved;
};

/// The dynamic linker sees something else. The two sonames are the symbols' definitions.
struct ExportChanged {
  enum class How : std::uint8_t { Soname, Kind, Size, ReadOnly, Protected, Binding };
  How how = How::Soname;
};

/// No enumerator has its value any more, and calls pass the enumeration.
struct EnumeratorLost {
  std::string enumeration;
};

/// Calls still reach a record that the new debug information only declares.
struct NoLongerDescribed {};

/// See Record::passing.
struct PassingChanged {};

/// A record changed that is taken to be private, with no header to prove it.
struct PrivateChanged {};

/// A name or a header came or went.
struct Presence {
  bool is_added = false;
};

struct Renamed {
  std::string new_name;
};

struct DefinitionMoved {
  std::string old_file;
};

/// The new version has an error of `check` that the old one did not.
struct NewMismatch {
  std::shared_ptr<const Finding> mismatch;
  /// Set if the fault is old, and only this user of it is new.
  std::string heir;
};

}  // namespace fact

using ChangeFacts =
    std::variant<fact::MemberBroke, fact::MemberChanged, fact::MemberRetyped, fact::RecordGrew,
                 fact::RecordShrank, fact::RecordRealigned, fact::EnumResized, fact::ValueChanged,
                 fact::ValueUnknown, fact::IoctlRetyped, fact::Presence, fact::Renamed,
                 fact::DefinitionMoved, fact::NewMismatch, fact::SymbolChanged, fact::SymbolRemoved,
                 fact::TableChanged, fact::ExportChanged, fact::EnumeratorLost,
                 fact::PassingChanged, fact::PrivateChanged, fact::NoLongerDescribed>;

FactsPtr facts_of(ChangeFacts facts);

/// The facts must be of this family.
const ChangeFacts& change_in(const Occurrence& occurrence);

}  // namespace abiparity
