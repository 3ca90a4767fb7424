#include "drift/call_reach.hpp"

#include <llvm/ADT/STLExtras.h>

namespace abiparity {
namespace {

constexpr Uses kBothWays = use::kGiven | use::kHanded;

Uses reversed(Uses uses) {
  return (uses & ~kBothWays) | (uses & use::kGiven ? use::kHanded : 0) |
         (uses & use::kHanded ? use::kGiven : 0);
}

/// Of what a pointer with these uses points to.
Uses behind_pointer(Uses uses) { return uses & (kBothWays | use::kMentioned); }

}  // namespace

CallReach::CallReach(llvm::ArrayRef<Unit> units, const NamedRecords& records, IsOpaque is_opaque)
    : records_(records), is_opaque_(std::move(is_opaque)) {
  for (const Unit& unit : units) {
    for (const Symbol& symbol : unit.symbols) {
      if (symbol.kind == Symbol::Kind::VirtualTable) tables_[without_tag(symbol.name)] = &symbol;
    }
  }
}

void CallReach::add_entry(const Symbol& symbol) {
  const Origin origin{.entry = &symbol, .location = &symbol.location};
  if (symbol.kind == Symbol::Kind::VirtualTable) {
    arrive(symbol.name, kBothWays, {.location = &symbol.location});
  } else if (symbol.kind == Symbol::Kind::Variable) {
    walk(symbol.type, kBothWays | use::kStored, origin);
  } else {
    // As if the library had handed out a pointer to the function.
    walk(symbol.type, use::kHanded, origin);
  }
  finish();
}

void CallReach::add_mention(const Type& type, const Location& location) {
  walk(type, use::kMentioned, {.location = &location});
  finish();
}

void CallReach::add_mention(const Record& record) {
  arrive(record.name, use::kMentioned, {.location = &record.location});
  finish();
}

void CallReach::walk(const Type& type, Uses uses, const Origin& origin) {
  const Uses if_called = uses & kBothWays ? ~Uses{0} : 0;
  if (type.is_function()) {
    for (const auto& [index, part] : llvm::enumerate(type.parts)) {
      const Uses direction = behind_pointer(index == 0 ? uses : reversed(uses));
      walk(*part, direction | (use::kByValue & if_called), origin);
    }
  } else if (type.kind == TypeKind::Pointer) {
    for (const TypePtr& target : type.parts) {
      // Through `T **`, whoever gets it can hand a T back.
      const Uses back = target->kind == TypeKind::Pointer ? reversed(uses) : 0;
      walk(*target, behind_pointer(uses | back), origin);
    }
  } else if (type.kind != TypeKind::Integer && type.kind != TypeKind::Float) {
    const llvm::ArrayRef<RecordPtr> definitions = records_.named(type.canonical);
    const bool is_hidden = is_opaque_ && !type.record && !(uses & use::kByValue) &&
                           !definitions.empty() &&
                           llvm::all_of(definitions, [&](auto& it) { return is_opaque_(*it); });
    if (!is_hidden) arrive(type.canonical, uses, origin);
    const llvm::StringRef name = llvm::StringRef(type.canonical).split('<').first;
    const bool is_container = name.starts_with("std::") && !name.ends_with("_ptr");
    for (const TypePtr& argument : type.parts)
      walk(*argument, behind_pointer(uses) | (is_container ? use::kStored & if_called : 0), origin);
  }
}

void CallReach::walk(const std::vector<Member>& members, Uses uses, const Node& holder) {
  for (const Member& member : members) {
    if (member.is_inline_aggregate()) {
      walk(member.members, uses, holder);
    } else {
      walk(member.type, uses, {.holder = &holder, .location = &member.location});
    }
  }
}

void CallReach::arrive(std::string_view name, Uses uses, const Origin& origin) {
  const auto [entry, is_new] = nodes_.try_emplace(without_tag(name));
  Node& node = entry->second;
  if (is_new) {
    node.definitions = records_.named(name);
    node.table = tables_.lookup(entry->first());
    llvm::append_range(reached_, node.definitions);
  }
  if (origin.entry) node.entries.insert(origin.entry);
  if (origin.holder) node.holders.insert(origin.holder);
  const auto& source = origin.location->source;
  if (!node.own_use && source && !source->foreign) node.own_use = origin.location;
  if ((node.uses | uses) == node.uses) return;
  node.uses |= uses;
  pending_.insert(&node);
}

void CallReach::finish() {
  while (!pending_.empty()) {
    const Node& node = *pending_.pop_back_val();
    const Uses held =
        node.uses & use::kByValue ? (node.uses & ~use::kByValue) | use::kStored : node.uses;
    for (const RecordPtr& record : node.definitions) walk(record->members, held, node);
    if (!node.table) continue;
    // Either side may implement a virtual function.
    for (const TypePtr& function : node.table->type.parts) {
      walk(*function, held | reversed(held), {.holder = &node, .location = &node.table->location});
    }
  }
}

Uses CallReach::uses_of(std::string_view name) const {
  const auto found = nodes_.find(without_tag(name));
  return found == nodes_.end() ? 0 : found->second.uses;
}

llvm::SetVector<const CallReach::Node*> CallReach::leading_to(std::string_view name) const {
  llvm::SetVector<const Node*> nodes;
  if (const auto found = nodes_.find(without_tag(name)); found != nodes_.end())
    nodes.insert(&found->second);
  for (std::size_t next = 0; next < nodes.size(); ++next) nodes.set_union(nodes[next]->holders);
  return nodes;
}

std::vector<const Symbol*> CallReach::users_of(std::string_view name) const {
  llvm::SetVector<const Symbol*> users;
  for (const Node* node : leading_to(name)) users.set_union(node->entries);
  return {users.begin(), users.end()};
}

const Location* CallReach::own_use_of(std::string_view name) const {
  for (const Node* node : leading_to(name)) {
    if (node->own_use) return node->own_use;
  }
  return nullptr;
}

}  // namespace abiparity
