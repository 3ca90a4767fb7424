// Doubts a call that was shown to work, if a record may reach the program where the runs do not see
// it.

#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {
namespace {

/// The run itself says what the bytes are: that very record, or another that covers them.
bool is_accounted_for(const symbolic::Kept& kept, const symbolic::Trace& trace) {
  return kept.buffer && llvm::any_of(trace.views, [&](const symbolic::View& it) {
           return it.object == kept.buffer->object && it.type && it.type->is_record() &&
                  (type_name(it.type) == type_name(kept.type) ||
                   (it.offset == kept.buffer->offset && kept.size->is(it.type->size)));
         });
}

}  // namespace

/// The verdict then depends on the type.
bool Prover::may_differ(code::TypeRef type, const CompatCall& call) {
  types_.push_back(type);
  const std::optional<Shape> shape = programs_.shape_of(type, call.program);
  return !shape || !is_laid_out_alike(shape->user, shape->kernel);
}

void Prover::doubt_kept_addresses(const CompatCall& call, Proof& proof) {
  const auto compat = plain_runs_.find(call.route.command);
  if (compat == plain_runs_.end()) return;
  for (const symbolic::Kept& it : compat->second.kept) {
    if (is_accounted_for(it, compat->second)) continue;
    if (!may_differ(it.type, call)) continue;
    proof = proof_of(it.buffer ? CallCause::KeptBytes : CallCause::KeptAddress, compat->second,
                     it.where);
    proof.diagnosis.facts.type = type_name(it.type);
    return;
  }
}

/// A record can reach the program's plain bytes in ways that are not traced: byte by byte, at a
/// place that the code works out, or through a function that was not followed.
void Prover::doubt_flattened_records(const CompatCall& call, Proof& proof) {
  const symbolic::Trace& native = survey();
  if (native.flattened.empty()) return;
  const RegionUses uses = region_uses(world_, native);
  std::set<std::string> sighted;
  for (const RegionUse& use : llvm::make_second_range(uses)) {
    for (const Sighting& it : use.sightings) sighted.insert(type_name(it.view->type));
  }
  for (const auto& [type, where] : llvm::make_second_range(native.flattened)) {
    if (sighted.contains(type_name(type)) || !moves_plain_bytes(uses, type->size)) continue;
    if (!may_differ(type, call)) continue;
    proof = proof_of(CallCause::FlattenedRecord, native, where);
    proof.diagnosis.facts.type = type_name(type);
    return;
  }
}

}  // namespace abiparity::audit
