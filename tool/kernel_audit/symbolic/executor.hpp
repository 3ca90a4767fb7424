// Walks a handler's code for run(). It keeps one State for all the paths that have reached the
// current statement; the others wait at the labels that they jump to.
//
//   if (c) x = 1; else x = y;      afterwards x is Choice(c, 1, y), on the path from before

#pragma once

#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/tree_walk.hpp"
#include "kernel_audit/symbolic/paths.hpp"
#include "kernel_audit/symbolic/run.hpp"

namespace abiparity::symbolic {

struct State {
  /// Null if no path is here.
  const Path* path = nullptr;
  /// The current function's variables that are not in memory, then its result.
  std::vector<Term> registers;
  /// The objects that were written, in order.
  std::vector<std::pair<ObjectId, BytesPtr>> memory;
  /// For each callee or allocation, by its term's id, the most that any path has made.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> counts;
  /// The kernel's memory was given a constant since the last call that was not followed.
  bool has_new_constants = false;
};

/// As against a value that the command only leads to, such as an entry of a table, or data of the
/// size that it names.
bool is_part_of_command(Term term);

class Executor {
 public:
  Executor(World& world, audit::Linker& linker, const Request& request);

  Trace run();

 private:
  using Node = code::Node;
  using TypeRef = code::TypeRef;

  struct Activation {
    code::SymbolRef function;
    std::uint32_t frame = 0;
    /// How many calls of the same function are under way.
    std::uint32_t instance = 0;
    std::map<code::Id, State> waiting;
    State returned;
    /// Where an aggregate is returned.
    Term result_address = nullptr;
  };
  /// What an expression designates.
  struct Place {
    /// Null for a register.
    Term address = nullptr;
    code::Id slot = 0;
    TypeRef type;
    code::FieldRef field;
    /// It is reached through a `__user` pointer, so only its address can be taken.
    bool is_users = false;
    code::ContentsRef contents;
  };
  struct Target {
    Term condition = nullptr;
    ObjectId object;
    std::int64_t offset = 0;
    /// A further offset that is not constant.
    Term shift = nullptr;
  };
  using Targets = llvm::SmallVector<Target, 2>;
  using TargetMemory = llvm::DenseMap<std::pair<Term, Term>, Targets>;
  struct Argument {
    Term value = nullptr;
    TypeRef type;
    /// What it points to, by the most that its expression says.
    TypeRef pointee;
    /// It is the address of a whole `pointee`, and not of the first of many.
    bool is_exact = false;
    /// Set by a function that reads only so many bytes.
    Term size = nullptr;
  };
  enum class Interest : std::uint8_t { None, Own, Number, Wide, Record, Command, Address };

  // statements.cpp
  bool is_dead() const { return !state_.path; }
  const code::File& file() const { return *active_->function.file; }
  const Node& child(const Node& node, std::size_t index) const { return file().child(node, index); }
  bool is_absent(const Node& node) const { return &node == file().nodes.data(); }
  TypeRef type_of(const Node& node) const { return active_->function.type(node.type); }
  Where where(const Node& node) const;
  /// Keeps the paths on which the condition holds, and returns the others.
  State split(Term condition, const Node& at);
  /// Returns the condition under which the path is one of `other`'s.
  Term merge(State& into, State other);
  bool is_awaited(const Node& node) const;
  Term block(const Node& node);
  Term branch(const Node& node);
  void loop(const Node& node);
  void summarize_loop(const Node& node);
  void select(const Node& node);
  void jump(code::Id label, State state);
  void leave(const Node& node);
  /// Whether a path has met a test that more than the command decides.
  static bool is_open_since(const Path* before, const Path* path);
  /// `loop` is what the paths would run again.
  void cut_off(State& state, const Node& loop);
  /// On the paths that are here.
  void assume(Term fact);
  Term as_status(Term value);
  Term succeeds(Term result);

  // expressions.cpp
  Term evaluate(const Node& node);
  Term test(const Node& node);
  Term convert(Term value, TypeRef from, TypeRef to);
  Term cast(const Node& node);
  Term arithmetic(const Node& node, Term left, TypeRef left_type, Term right, TypeRef right_type);
  Term compare(const Node& node, Term left, Term right, bool is_signed);
  Term is_declined(Term result);
  void note_comparison(const Node& at, Term term, Term number, const Node& spelled,
                       bool is_equality);
  void watch(const Node& node, std::uint64_t outcome, std::optional<Decision> decision = {});
  void note_sign(const Node& at, Term value, TypeRef type);
  TypeRef measured_by(const Node& node) const;
  void note_measure(const Node& node, Term length = nullptr);
  void note_measure(const Node& operation, Term left, Term right);
  void note_longs(const Node& call, llvm::ArrayRef<Argument> arguments);
  Term overflows(const Node& node);
  Term update(const Node& node);

  // places.cpp
  void initialize(const Node& node);
  Place locate(const Node& node);
  Place element(const Node& node);
  bool is_user_access(const Node& pointer) const;
  void define_table(Term address);
  Term address_of(code::SymbolRef symbol);
  Term constant_value(code::NodeRef node);
  Term one_of(llvm::ArrayRef<Term> values, llvm::StringRef selector);
  Term load(const Place& place, const Node& at);
  Term looked_up(Term pointer, TypeRef type);
  Place with_contents(Place place, code::Id contents);
  void note_later_view(Term pointer, code::ContentsRef contents, Term size, const Node& at);
  void note_kept(const Place& pointer, const Node& at);
  void assign(const Place& place, Term value, const Node& at);

  // memory.cpp
  Targets targets(Term pointer);
  Targets targets_of(Term pointer, Term shift, TargetMemory& known);
  Targets targets_of_choice(Term pointer, Term shift, TargetMemory& known);
  Target target_at(Term pointer, Term shift);
  Term program_address(Term pointer, const Node* at);
  const BytesPtr& bytes_in(const State& state, ObjectId id);
  /// As they are to be read now.
  BytesPtr readable(ObjectId id);
  /// Counts how often the kernel's memory may have changed.
  Term waits() { return terms_.source(Origin::State, "waits"); }
  Bytes& writable(ObjectId id);
  std::int64_t size_of(ObjectId id);
  /// The array that a target lies in, as far as the code has named one; else the rest of its
  /// object.
  std::pair<std::int64_t, std::int64_t> window_of(const Target& target);
  void note_array(Term address, TypeRef type);
  /// The source of what lies at a place that is not known.
  Bytes view_at(const Target& target);
  Term load(Term address, unsigned size, const Node& at);
  void store(Term address, llvm::ArrayRef<Piece> pieces, Term size);
  void store(Term address, Term value, const Node& at);
  std::vector<Piece> slice(const Targets& from, std::int64_t size);
  void copy(Term to, Term from, Term size, const Node& at);
  void fill(Term to, Term byte, Term size, const Node& at);
  Term is_all_zero(Term address, Term size, const Node& at);
  void note_access(const Targets& targets, Term size, bool is_write, const Node& at);
  void note_view(const Place& place, bool is_accessed, const Node& at);
  Term allocate(const Node& site, Term size, Object::Kind kind);
  std::uint32_t next_number(Term counter);

  // flattened.cpp
  void note_flattened(TypeRef type, const Node& at);
  void note_flattened(const Node& call, llvm::ArrayRef<Argument> arguments);
  void note_flattened(const Target& source, const Target& target, const Node& at);

  // calls.cpp
  Term call(const Node& node);
  Argument argument(const Node& node);
  Term call_through(const Node& node, Term pointer, code::FieldRef member,
                    llvm::ArrayRef<Argument> arguments);
  bool is_under_way(Term function);
  Term call_function(const Node& node, code::SymbolRef declared,
                     llvm::ArrayRef<Argument> arguments);
  Interest interest_in(llvm::ArrayRef<Argument> arguments);
  bool takes_command(llvm::ArrayRef<Argument> arguments);
  code::SymbolRef worth_following(code::SymbolRef declared, Interest interest);
  Term enter(code::SymbolRef function, llvm::ArrayRef<Argument> arguments, const Node* site);
  Term as_address(const audit::KnownFunction& known, Term value);
  Term call_known(const Node& node, const audit::KnownFunction& known, code::SymbolRef declared,
                  llvm::ArrayRef<Argument> arguments);
  Term failure(Term status);
  void add_gap(Gap::Kind kind, const Node& node, std::string name, bool takes_command = false);

  // unfollowed.cpp
  Term unfollowed_call(const Node& node, Event event, llvm::ArrayRef<Argument> arguments,
                       bool writes);
  std::int64_t extent_of(const Argument& argument, const Target& target);
  Term blanked(Term value);
  void add_blocks(const Argument& argument, std::vector<std::int64_t> route, Term changes,
                  std::vector<Block>& blocks);
  Written written(ObjectId id);
  void loosen_constants();

  World& world_;
  Terms& terms_;
  audit::Linker& linker_;
  const Request& request_;
  Paths paths_;
  Trace trace_;
  State state_;
  Activation* active_ = nullptr;
  std::vector<const code::Symbol*> stack_;
  llvm::DenseMap<ObjectId, Term> heap_sizes_;
  /// The member that each value of the kernel's was loaded from.
  llvm::DenseMap<Term, code::FieldRef> members_;
  /// What other code takes the bytes for that a pointer leads to.
  llvm::DenseMap<Term, code::ContentsRef> contents_;
  llvm::DenseSet<const Node*> made_calls_;
  llvm::DenseSet<const Node*> cut_loops_;
  /// Values that were stored as `__user` pointers.
  llvm::DenseSet<Term> user_pointers_;
  /// The results of calls that were given the command, and so may decline it.
  llvm::DenseSet<Term> answers_;
  /// Objects that are copied from or to the program.
  llvm::DenseSet<ObjectId> exchanged_;
  /// Where each array ends that was named inside a private object, by where it starts.
  std::map<std::pair<ObjectId, std::int64_t>, std::int64_t> arrays_;
  /// Where pointers lead on one path.
  const Path* targets_path_ = nullptr;
  TargetMemory known_targets_;
  std::size_t terms_before_ = 0;
  unsigned open_loops_ = 0;
  llvm::DenseMap<std::tuple<ObjectId, std::int64_t, const void*>, std::pair<Term, bool>> viewed_;
};

inline bool is_pointer(code::TypeRef type) {
  return type && type->kind == code::Type::Kind::Pointer;
}

inline unsigned width_of(code::TypeRef type) {
  return !type || type->is_aggregate() || type->size == 0 || type->size > 8 ? 64 : type->size * 8;
}

}  // namespace abiparity::symbolic
