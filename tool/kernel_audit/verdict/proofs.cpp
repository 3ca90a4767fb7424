#include "kernel_audit/verdict/proofs.hpp"

namespace abiparity::audit {
namespace {

bool is_same_member(const Member& one, const Member& other) {
  const auto traits = [](const Member& it) {
    return std::tie(it.name, it.bit_offset, it.bit_size, it.type.kind, it.type.is_signed,
                    it.type.extents);
  };
  return traits(one) == traits(other) &&
         std::ranges::equal(members_of(one), members_of(other), is_same_member);
}

bool is_same_shape(const std::optional<Shape>& one, const std::optional<Shape>& other) {
  return one && other ? is_same_member(one->user, other->user) : !one && !other;
}

bool is_same_way(const Route& one, const Route& other) {
  const auto entry = &code::SymbolRef::entry;
  return one.command == other.command && one.missing_core == other.missing_core &&
         std::ranges::equal(one.request.handlers, other.request.handlers, {}, entry, entry);
}

}  // namespace

Prover& Proofs::prover(const Abi& kernel) {
  if (prover_ && !prover_->is_worn()) return *prover_;
  return prover_.emplace(linker_, programs_, locator_, native_, dispatch_, kernel.big_endian);
}

bool Proofs::holds_for(const CompatCall& call, const CompatCall& earlier, const Proof& proof) {
  return !proof.asks_abi && is_same_way(call.route, earlier.route) &&
         is_same_shape(call.declared, earlier.declared) &&
         llvm::all_of(proof.types, [&](code::TypeRef type) {
           return is_same_shape(programs_.shape_of(type, call.program),
                                programs_.shape_of(type, earlier.program));
         });
}

Proof Proofs::prove(const CompatCall& call) {
  for (const auto& [earlier, proof] : made_) {
    if (holds_for(call, earlier, proof)) return proof;
  }
  return made_.emplace_back(call, prover(*call.program.pair.kernel).prove(call)).second;
}

}  // namespace abiparity::audit
