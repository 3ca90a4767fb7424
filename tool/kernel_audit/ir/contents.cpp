#include "kernel_audit/ir/contents.hpp"

#include <map>
#include <set>

#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using code::Id;
using code::Node;
using code::Op;

/// A Member or a Global, and its `detail`.
using Holder = std::pair<Op, Id>;

class ContentFinder {
 public:
  explicit ContentFinder(code::File& file) : file_(file) {}

  void run() {
    const std::vector<code::SymbolRef> functions = own_functions(file_);
    for (std::size_t before = SIZE_MAX; before != handed_on_.size();) {
      before = handed_on_.size();
      for (const code::SymbolRef function : functions)
        walk(function, [&](const Node& node) { follow(function, node); });
    }
    for (const code::SymbolRef function : functions)
      walk(function, [&](const Node& node) { find_uses(function, node); });
    for (const auto& [holder, uses] : uses_) publish(holder, uses);
  }

 private:
  struct Uses {
    std::set<Id> records;
    /// Code that meets no program takes the holder's first bytes for a record. What a handler takes
    /// them for may be only its own call's.
    bool is_plainly_taken = false;
  };

  bool is_plain_bytes(Id id) const {
    const code::Type& type = file_.types[id];
    const code::Type& element = file_.types[type.element];
    return (type.kind == code::Type::Kind::Pointer || type.kind == code::Type::Kind::Array) &&
           !type.is_user_address && !element.is_aggregate() && !element.is_function &&
           element.size <= 1;
  }

  /// Calls `visit` with each holder that the pointer may lead into, and whether it is its start.
  void for_holders(code::SymbolRef function, const Node& pointer, bool is_start,
                   llvm::function_ref<void(Holder, bool)> visit) const {
    const Node& bare = uncast(file_, pointer);
    if (bare.op == Op::Binary) return for_holders(function, file_.child(bare, 0), false, visit);
    if (bare.op != Op::Load && bare.op != Op::Address) return;
    const Node* object = &file_.child(bare, 0);
    if (bare.op == Op::Address && object->op == Op::Dereference)
      return for_holders(function, file_.child(*object, 0), is_start, visit);
    if (bare.op == Op::Address && object->op == Op::Index) {
      object = &file_.child(*object, 0);
      is_start = false;
    }
    const bool is_array = file_.types[object->type].kind == code::Type::Kind::Array;
    if (!is_plain_bytes(object->type) || is_array != (bare.op == Op::Address)) return;
    if (object->op == Op::Member || object->op == Op::Global)
      visit({object->op, object->detail}, is_start);
    if (object->op != Op::Local) return;
    const Id slot = function->first_slot + object->detail;
    for (auto it = handed_on_.lower_bound({slot, {}}); it != handed_on_.end() && it->first == slot;
         ++it)
      visit(it->second, false);
  }

  /// Notes the holders that get into a local variable or a parameter.
  void follow(code::SymbolRef function, const Node& node) {
    const auto hand_on = [&](const Node& value, Id slot) {
      if (!is_plain_bytes(file_.slots[slot].type)) return;
      for_holders(function, value, false,
                  [&](Holder holder, bool) { handed_on_.emplace(slot, holder); });
    };
    if (node.op == Op::Assign && file_.child(node, 0).op == Op::Local)
      hand_on(file_.child(node, 1), function->first_slot + file_.child(node, 0).detail);
    const code::SymbolRef callee = callee_of(file_, node);
    for (Id i = 0; callee && i < callee->parameter_count && i + 1 < node.child_count; ++i)
      hand_on(file_.child(node, i + 1), callee->first_slot + i);
  }

  void find_uses(code::SymbolRef function, const Node& node) {
    const auto take = [&](const Node& bytes, const Node& typed) {
      const code::TypeRef record = pointee_of(file_, typed.type);
      if (!record || !record->is_record()) return;
      for_holders(function, bytes, true, [&](Holder holder, bool is_start) {
        Uses& uses = uses_[holder];
        uses.records.insert(file_.types[typed.type].element);
        uses.is_plainly_taken |= is_start && !function->meets_user;
      });
    };
    if (node.op == Op::Cast) take(node, node);
    const code::SymbolRef callee = callee_of(file_, node);
    const KnownFunction* known = callee ? known_function(callee.name()) : nullptr;
    if (!known || known->effect != Effect::Copy) return;
    const Node* to = argument_of(file_, node, known->to);
    const Node* from = argument_of(file_, node, known->from);
    if (!to || !from) return;
    take(*to, uncast(file_, *from));
    take(*from, uncast(file_, *to));
  }

  void publish(Holder holder, const Uses& uses) {
    code::Contents contents{.is_sure = uses.is_plainly_taken && uses.records.size() == 1};
    llvm::copy_if(uses.records, std::back_inserter(contents.records),
                  [&](Id it) { return file_.types[it].is_public && file_.types[it].is_wide; });
    if (contents.records.empty()) return;
    (holder.first == Op::Member ? file_.fields[holder.second].contents
                                : file_.symbols[holder.second].contents) = file_.contents.size();
    file_.contents.push_back(std::move(contents));
  }

  code::File& file_;
  /// By the index into File::slots.
  std::set<std::pair<Id, Holder>> handed_on_;
  std::map<Holder, Uses> uses_;
};

}  // namespace

void find_contents(code::File& file) { ContentFinder(file).run(); }

}  // namespace abiparity::audit
