#include "kernel_audit/symbolic/world.hpp"

namespace abiparity::symbolic {
namespace {

/// Objects get addresses such as a 64-bit kernel has, far enough apart for any offset.
constexpr std::uint64_t first_address = 0xffff'8880'1000'0000;
constexpr std::uint64_t address_step = 1 << 24;

}  // namespace

ObjectId World::add(Object object, Term background) {
  object.address =
      terms.address(first_address + objects_.size() * address_step, object.is_private());
  object.initial = llvm::makeIntrusiveRefCnt<Bytes>(background);
  objects_.push_back(std::move(object));
  return static_cast<ObjectId>(objects_.size() - 1);
}

ObjectId World::private_object(Object::Kind kind, const void* maker, std::uint32_t number) {
  const auto [entry, is_new] = known_.try_emplace({maker, number});
  if (is_new) entry->second = add({kind}, terms.fill(terms.uninitialized(8)));
  return entry->second;
}

ObjectId World::object_of(code::SymbolRef symbol, Object::Kind kind) {
  const auto [entry, is_new] = known_.try_emplace({symbol.entry, 0});
  if (!is_new) return entry->second;
  // Each file has its own entry for a symbol that they share.
  const bool is_shared = symbol->is_external || symbol->is_library;
  const Term key = terms.source(Origin::State, is_shared ? symbol.name()
                                                         : symbol.name() + " " + symbol.file->path +
                                                               std::to_string(symbol->place.line));
  const auto [named, is_first] = known_.try_emplace({key, 0});
  if (is_first) {
    named->second = add({.kind = kind,
                         .key = key,
                         .symbol = symbol,
                         .type = symbol.type(symbol->type),
                         .name = symbol.name()},
                        key);
  }
  const ObjectId id = named->second;
  return known_[{symbol.entry, 0}] = id;
}

ObjectId World::object_behind(Term key, Object::Kind kind) {
  const auto [entry, is_new] = known_.try_emplace({key, static_cast<std::uint32_t>(kind)});
  if (is_new) {
    const Origin origin = kind == Object::Kind::Program ? Origin::Program : Origin::State;
    entry->second = add({kind, key}, terms.source(origin, "", key));
  }
  return entry->second;
}

ObjectId World::object_at(Term address) const {
  assert(address->kind == Kind::Address);
  return static_cast<ObjectId>((address->value - first_address) / address_step);
}

}  // namespace abiparity::symbolic
