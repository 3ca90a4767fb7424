// One symbolic run of a handler: what is asked, and all that it was seen to do. Paths are merged
// as they meet, and each fact has a guard that says on which of them it holds.
//
// Nothing here knows of ioctls. A run is some functions, their last arguments, and the program's
// memory.

#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include <functional>

#include "kernel_audit/ir/linker.hpp"
#include "kernel_audit/symbolic/model.hpp"
#include "kernel_audit/symbolic/world.hpp"

namespace abiparity::symbolic {

/// Linux returns errors as -1 to -4095.
inline constexpr std::int64_t lowest_error = -4095;
/// What a handler returns for a call that is not its own.
inline constexpr std::int64_t declined = -515;
/// EINTR, and the kernel's requests to make the call again.
inline constexpr std::int32_t interruptions[] = {-4, -512, -513, -514, -516};

/// Which calls are followed. Those that are given a program's address always are.
enum class Appetite : std::uint8_t {
  /// Only those that Request::followed names, or that are given a symbolic command.
  Dispatch,
  /// Also those that touch the program's memory, or ask how wide it is.
  Least,
  /// Also those of the module that are given a record or 64 bits of the program.
  Records,
  /// Also those that are given anything of the program's, or of the caller's own.
  All,
};

struct Effort {
  Appetite appetite = Appetite::Records;
  /// How often a loop is run whose count is not known. Paths that need more are cut off.
  unsigned turns = 2;
  /// After this many steps, the rest of a loop is taken for a call that is not followed.
  std::size_t loop_steps = 8000;
  std::size_t steps = 300'000;
  /// The kernel's memory may change whenever a loop makes a call, as when it waits for something.
  bool lets_state_change = false;
};

struct Where {
  const code::File* file = nullptr;
  code::Place place;
  /// In Trace::frames.
  std::uint32_t frame = 0;

  bool is_at(const Where& other) const {
    return file == other.file && place.file == other.place.file && place.line == other.place.line &&
           place.column == other.place.column;
  }
};

struct Frame {
  code::SymbolRef function;
  Where caller;
};

/// Memory that code is given, from the pointer on. Addresses of the run's own objects are blanked,
/// and what they point to is a block of its own.
struct Block {
  /// The argument's position, then the offset of each pointer that leads here.
  std::vector<std::int64_t> route;
  std::vector<Piece> pieces;
  /// Where the pieces say more than there is.
  Term size = nullptr;
  /// That the pointer leads to such memory.
  Term guard = nullptr;
};

/// Kernel memory that the run has written.
struct Written {
  ObjectId object;
  BytesPtr bytes;
  std::vector<Block> blocks;
};

/// A call that was not followed.
struct Event {
  /// The callee, and how many calls of it came before.
  Term callee = nullptr;
  std::uint32_t number = 0;
  Term guard = nullptr;
  Where where;
  /// Null for a call through a pointer.
  code::SymbolRef function;
  std::string name;
  std::vector<Term> arguments;
  std::vector<Block> blocks;
  std::vector<Written> state;
};

/// What memory held before a call that was not followed left the bytes of `source` there.
struct Overwritten {
  Term source = nullptr;
  Term guard = nullptr;
  std::vector<Piece> pieces;
};

/// Something that was not followed, though it may matter.
struct Gap {
  enum class Kind : std::uint8_t { NoSource, Pointer, Depth, Steps, Comparison };
  Kind kind = Kind::NoSource;
  Term guard = nullptr;
  Where where;
  std::string name;
  const code::Node* call = nullptr;
  bool takes_command = false;
};

/// An integer is taken for the address of some of the program's memory.
struct Reference {
  ObjectId region;
  Term guard = nullptr;
  /// Its upper half is not zero, or it is null.
  Term is_wild = nullptr;
  bool is_kernels = false;
  Where where;
};

/// Bytes move between two objects, or are loaded from or stored to the program's memory.
struct Move {
  struct End {
    ObjectId object;
    std::int64_t offset = 0;
  };
  std::optional<End> from;
  std::optional<End> to;
  Term size = nullptr;
  Term guard = nullptr;
  Where where;
};

/// Code takes memory for a type, or for one arm of a union.
struct View {
  ObjectId object;
  std::int64_t offset = 0;
  /// Null for a plain load at a shifted place.
  code::TypeRef type;
  code::FieldRef arm;
  /// Set if more than `offset` is added to the object's address.
  Term shift = nullptr;
  /// It is read, written or handed on as such, and not only pointed to.
  bool is_accessed = false;
  Term guard = nullptr;
  Where where;
};

/// Code that runs at another time may take memory of the program's, or a copy of it, for a record.
struct Kept {
  code::TypeRef type;
  Where where;
  /// Of a copy.
  std::optional<Move::End> buffer;
  Term size = nullptr;
};

/// A value of the program's, or the command, is compared with a constant.
struct Comparison {
  Term term = nullptr;
  Term number = nullptr;
  code::ConstantRef constant;
  bool is_equality = false;
  Where where;
};

/// The size of a programs' record is used as a number.
struct Measure {
  /// It has no object.
  View view;
  /// A value of the program's that is compared with the size, or divided by it.
  Term length = nullptr;
};

/// The outcome at a node of Request::watched.
struct Decision {
  Where where;
  bool matches = false;
  /// The `switch` that it belongs to, if any.
  std::uint32_t switch_line = 0;
};

/// A step of a replay.
struct Step {
  enum class Kind : std::uint8_t { Branch, Store };
  Kind kind = Kind::Branch;
  const code::Node* node = nullptr;
  Term term = nullptr;
  Where where;
  /// The member or variable that is stored to.
  std::string name;
  std::optional<Move::End> target;
};

/// A function that is entered before anything else has happened, and what it is given.
struct Start {
  const code::Symbol* function = nullptr;
  std::vector<Term> arguments;

  bool operator==(const Start&) const = default;
};

struct Trace {
  /// Of the first handler.
  Start start;
  /// Stands for what Request::known_start returns, if the run got there.
  Term known_result = nullptr;
  /// The paths that return, and the lower 32 bits of what they return.
  Term returns = nullptr;
  Term result = nullptr;
  /// It returns, and no error.
  Term succeeds = nullptr;
  /// The paths that needed more turns of a loop.
  Term is_cut = nullptr;
  /// In the loops that were cut, the calls that meet the program and that no path has made.
  llvm::DenseSet<const code::Node*> unreached;
  /// What holds of any real run, as that a status which is passed on is a small negative number.
  Term assumed = nullptr;
  std::size_t steps = 0;
  bool is_exhausted = false;
  bool asks_width = false;
  /// It asks which kind of 32-bit program calls.
  bool asks_abi = false;

  std::vector<Frame> frames{1};
  std::vector<Written> state;
  std::map<ObjectId, BytesPtr> program;
  std::vector<Event> events;
  std::vector<Gap> gaps;
  std::vector<Reference> references;
  std::vector<Move> moves;
  std::vector<View> views;
  std::vector<Comparison> comparisons;
  std::vector<Measure> measures;
  std::vector<Kept> kept;
  /// Public records in the kernel's memory that were taken for plain bytes or numbers, and where.
  llvm::MapVector<const code::Type*, std::pair<code::TypeRef, Where>> flattened;
  /// The program's values that were loaded as numbers, those of them that were used as a signed
  /// long, and those that were compared with an address of the kernel's.
  llvm::DenseSet<Term> loaded;
  llvm::DenseMap<Term, Where> taken_as_signed;
  std::vector<Comparison> taken_as_handles;
  /// The arguments that memory was allocated by, which are never negative.
  llvm::DenseSet<Term> taken_as_sizes;
  /// The program's values that were cast to `__user` pointers.
  llvm::DenseSet<Term> addresses;
  /// Pointers in the kernel's state that were tested for null.
  llvm::SetVector<Term> tested_pointers;
  /// Pointers that were looked up by a member of a record of their own type, and that member.
  llvm::MapVector<Term, Term> lookups;
  /// The branches that depend on the program, or on a call that was not followed.
  std::vector<std::pair<const code::Node*, Term>> branches;
  std::vector<Overwritten> overwritten;
  /// Pointers to the kernel's records that were cast to integers.
  llvm::DenseSet<Term> handles;

  /// With a symbolic command: where it is tested, who is given it, and the tables that they read.
  llvm::DenseSet<const code::Node*> command_tests;
  llvm::StringSet<> dispatchers;
  std::vector<code::SymbolRef> tables;
  std::vector<Decision> decisions;
  /// Changes with the outcome at any watched node.
  std::uint64_t course = 0;

  std::vector<Step> replayed;

  /// For a run whose argument was widened with zeros. Then no path is taken that needs an address
  /// of the kernel's there, or a negative number.
  bool fails_for_any_argument() const {
    const auto is_with_negative = [](const Comparison& it) {
      return it.term->taints & FromArgument && it.number->width == 64 && it.number->offset() < 0;
    };
    return succeeds->is(0) && is_cut->is(0) && taken_as_handles.empty() &&
           taken_as_signed.empty() && llvm::none_of(comparisons, is_with_negative);
  }
};

struct Request {
  /// The next is tried where one declines.
  std::vector<code::SymbolRef> handlers;
  /// For their last parameters. Null, like those before, stands for the kernel's state.
  std::vector<Term> arguments;
  /// What a pass-through handler calls.
  code::SymbolRef native;
  /// The file whose module says where pointers to functions lead.
  const code::File* home = nullptr;
  /// The ABI of a 32-bit caller; empty for a native one.
  std::string caller;
  /// The caller's argument, if that is no address. s390's compat_ptr() takes a bit from it.
  Term number_argument = nullptr;
  /// The values that the entry gives a member, if any. An empty list stands for null.
  std::function<std::optional<std::vector<code::NodeRef>>(code::FieldRef)> fixed_member;
  /// Whether a call through this member, or at this node, is taken to decline.
  std::function<bool(code::FieldRef, const code::Node&)> declines;
  /// By a function's name, the one that is run in its place.
  std::shared_ptr<const llvm::StringMap<code::SymbolRef>> replaced;
  /// A member of one of these types only notes which kind of program called. It is kept apart from
  /// the kernel's memory.
  llvm::ArrayRef<std::string> note_types;
  /// Members that another file sets to whether the caller has 32 bits: "header.h:member".
  llvm::ArrayRef<std::string> width_members;
  /// A call that a signal ends has done its work, as when it tells the time that is left.
  bool may_be_interrupted = false;
  /// A command that is a constant, which must not be forgotten in memory.
  std::vector<std::uint64_t> commands;
  /// What the program's memory holds. The rest is its Source.
  std::map<ObjectId, BytesPtr> program;

  Effort effort;
  const llvm::StringSet<>* followed = nullptr;
  const llvm::DenseSet<const code::Node*>* watched = nullptr;
  /// Those of Trace::lookups that find the record which they start from.
  const llvm::DenseSet<Term>* self_lookups = nullptr;

  /// Not to be run again, since its outcome is known.
  const Start* known_start = nullptr;

  /// For a replay: the values that choose its one path, and the run that they were found in.
  Model* model = nullptr;
  const Trace* original = nullptr;
};

Trace run(World& world, audit::Linker& linker, const Request& request);

}  // namespace abiparity::symbolic
