// The interpreter behind evaluate.hpp. Its parts are in statements.cpp, expressions.cpp, calls.cpp,
// loads.cpp (single values in memory) and copies.cpp (runs of bytes).

#pragma once

#include <llvm/ADT/Hashing.h>

#include <map>
#include <set>

#include "audit/evaluate/evaluate.hpp"
#include "audit/evaluate/memory.hpp"

namespace abiparity::audit {

template <typename... Parts>
Site site_of(const Parts&... parts) {
  // DenseMap keeps the two highest keys for itself.
  return static_cast<Site>(llvm::hash_combine(parts...)) >> 1;
}

/// Calls `visit` on each number, array of numbers and union in a type. Of an array of records it
/// takes two, which is enough to show the distance between them.
void for_each_leaf(code::TypeRef type, std::int64_t start, std::int64_t end,
                   llvm::function_ref<void(std::int64_t, code::TypeRef, code::FieldRef)> visit,
                   code::FieldRef field = {});

/// Null for an array of bytes, which is only room for something else.
code::TypeRef unless_bytes(code::TypeRef type);

class Evaluator {
 public:
  Evaluator(Linker& linker, const Table& table, const Question& question)
      : linker_(linker), table_(table), question_(question) {}

  Trace run();

 private:
  using Node = code::Node;
  using Need = Read::Need;

  struct Frame {
    code::SymbolRef function;
    /// Of its first slot on the stack.
    Id base = 0;
    Id call = 0;
    /// The memory with which each label has been jumped to.
    std::map<Id, Memory> jumps;
    Memory returned;
    Value result;
  };

  struct Argument {
    Value value;
    code::TypeRef type;
  };
  using Arguments = llvm::ArrayRef<Argument>;

  /// Why a call is worth following.
  struct Interest {
    std::optional<Reach> reach;
    /// If it cannot be followed, the verdict is unknown.
    bool is_vital = false;
    bool takes_command = false;
    /// It gets the program's bytes, and they may differ between the ABIs.
    bool takes_record = false;
  };

  // statements.cpp
  Value execute(const Node& node);
  Value run_block(const Node& node);
  Value run_if(const Node& node);
  void run_loop(const Node& node);
  void run_switch(const Node& node);
  void jump(Id label, Memory memory);
  /// Leaves the memory in which the condition holds, and returns that in which it does not.
  Memory split(const Node& condition);
  void narrow_variable(const Node& operand, code::Operator operation, std::int64_t number,
                       const code::Type& type, Memory& otherwise);

  // expressions.cpp
  Value value_of(const Node& node, Need need = Need::Certain);
  Value address_of(const Node& object);
  Value cast(const Node& node, Need need);
  Value operate(const Node& node, Value left, const Value& right, const code::Type& operands);
  Value offset_by(Value address, const Value& index, std::int64_t stride);
  Value assign(const Node& node);
  void initialize(const Node& node);
  void note_comparison(const Node& node, const Value& left, const Value& right,
                       const code::Type& operands);
  void note_signed_use(const Node& node, const Value& operand, const code::Type& type);
  void note_case(const Node& node, const Value& number, const Value& other);
  void note_candidate(const Node& node, const Value& command, const Value& other);

  // calls.cpp
  Value call(const Node& node);
  Value call_function(const Node& node, code::SymbolRef function, Arguments arguments);
  Value call_through_state(const Node& node, const Value& callee, Arguments arguments);
  Value call_known(const Node& node, const KnownFunction& known, Arguments arguments);
  Value enter(code::SymbolRef function, Arguments arguments);
  Value pass_over(const Node& node, llvm::StringRef name, Arguments arguments);
  Interest interest_in(Arguments arguments);
  void add_interest_in_memory(const Value& address, int depth, Interest& interest);
  void add_gap(Gap::Kind kind, const Node& node, llvm::StringRef name, bool takes_command);

  // loads.cpp
  Value load(const Node& node, const Value& address, code::TypeRef type, Need need);
  Value load_cells(const Object& object, const Value& address, const Target& target,
                   std::int64_t size);
  Value load_global(const Node& node, const Value& address, const Target& target);
  Value load_state(const Value& address);
  Value value_in(const code::File& file, const Node& node);
  void store(const Node& node, const Value& address, code::TypeRef type, Value value);
  void note_read(const Node& node, Site site, const Value& value, Need need);
  /// The value leaves the evaluator's sight, in the kernel's state or in a call.
  void note_use(const Node& node, Site site, const Value& value);
  Value read_from(const Span& span);
  Span span_at(const Value& address, const Target& target, std::int64_t size) const;
  Value as_user_address(Value value);
  Id region(Region::Kind kind, std::uint32_t key);

  // copies.cpp
  std::vector<Cell> contents(const Value& address, std::int64_t size);
  void fill(const Node& node, const Value& address, std::int64_t size,
            const std::vector<Cell>& cells);
  void copy(const Node& node, const Value& to, const Value& from, std::int64_t size);
  void copy_in(const Node& node, Value to, const Value& from, const Value& size);
  void copy_out(const Node& node, const Value& to, const Value& from, const Value& size);
  void write_cell(const Node& node, const Span& whole, const Cell& cell);
  void use_cells(const Node& node, Site site, const std::vector<Cell>& cells, code::TypeRef type,
                 Need need);
  void escape(const Node& node, Site site, const Value& address, bool is_written, int depth);
  Value allocate(bool is_zeroed);
  /// How many bytes a copy of this size moves, at a guess if need be.
  static std::int64_t length_of(const Value& size, const Value& buffer);

  const code::File& file() const { return *file_; }
  const Node& child(const Node& node, std::size_t index) const { return file_->child(node, index); }
  code::TypeRef type_of(const Node& node) const { return {file_, &file_->types[node.type]}; }
  Where where(const Node& node) const { return {file_, node.place, frame_ ? frame_->call : 0}; }
  bool follows_data() const { return question_.aim >= Question::Aim::Ioctl; }

  Linker& linker_;
  const Table& table_;
  const Question& question_;
  Trace trace_;
  Memory memory_;
  Frame* frame_ = nullptr;
  /// That of the nodes which are being evaluated.
  const code::File* file_ = nullptr;
  std::vector<const code::Symbol*> active_;
  /// How many of the innermost calls were followed for the sake of single values alone.
  std::size_t side_calls_ = 0;
  std::size_t steps_ = 0;
  std::size_t command_tests_ = 0;
  /// Loads from a known place in a constant table, and those places.
  std::size_t table_reads_ = 0;
  llvm::DenseSet<Site> table_places_;
  Id heap_size_ = 0;
  /// The kernel's own buffers into which the program's bytes were copied, by Value::source.
  llvm::DenseMap<std::uint64_t, Target> kept_buffers_;
  llvm::DenseMap<Site, Id> span_ids_;
  /// Whatever is to be noted only once.
  llvm::DenseSet<Site> noted_;
  /// Where the argument was last tested for being below zero.
  std::optional<Where> sign_test_;
  bool refuses_negative_argument_ = false;
};

}  // namespace abiparity::audit
