// Notes the public records that a run takes for plain bytes, which may then reach the program
// unseen.

#include "kernel_audit/symbolic/executor.hpp"

namespace abiparity::symbolic {

using code::Op;

void Executor::note_flattened(TypeRef type, const Node& at) {
  type = code::element_of(type);
  if (type->is_record() && type->is_public && type->is_wide)
    trace_.flattened.try_emplace(type.entry, type, where(at));
}

/// A record is handed on as plain bytes, unless that is to clear it, to free it or to copy it into
/// another record.
void Executor::note_flattened(const Node& call, llvm::ArrayRef<Argument> arguments) {
  if (request_.effort.appetite == Appetite::Dispatch) return;
  const Node& callee = child(call, 0);
  const llvm::StringRef name = callee.op == Op::Function
                                   ? file().strings[file().symbols[callee.detail].name]
                                   : llvm::StringRef();
  // What is put into a control message gets a verdict of its own.
  if (const audit::Carrier* carrier = audit::known_carrier(name);
      carrier && carrier->kind == "cmsg")
    return;
  const audit::KnownFunction* known = audit::known_function(name);
  const bool is_copy = known && known->effect == audit::Effect::Copy;
  if (known && llvm::is_contained({audit::Effect::Set, audit::Effect::Zero, audit::Effect::IsZero,
                                   audit::Effect::Ignored, audit::Effect::Failure},
                                  known->effect))
    return;
  const Term size = is_copy && !arguments.empty() ? arguments.back().value : nullptr;
  llvm::SmallVector<TypeRef, 2> records;
  for (const auto& [index, given] : llvm::enumerate(arguments)) {
    if (!given.pointee || !given.type || given.type->kind != code::Type::Kind::Pointer ||
        given.type->is_user_address)
      continue;
    if (const TypeRef as = given.type.type(given.type->element); as && as->size > 1) continue;
    TypeRef whole = given.pointee;
    // A copy that begins at a member may go on to those after it.
    const Node& pointer = audit::uncast(file(), child(call, index + 1));
    if (size && size->is_constant() && size->value > whole->size && pointer.op == Op::Address &&
        child(pointer, 0).op == Op::Member)
      whole = type_of(child(child(pointer, 0), 0));
    if (whole && code::element_of(whole)->is_record()) records.push_back(whole);
  }
  if (records.size() == 1) note_flattened(records.front(), call);
}

/// A copy from or to a place that the code works out is not traced.
void Executor::note_flattened(const Target& source, const Target& target, const Node& at) {
  const auto record_at = [&](const Target& end) {
    for (const View& view : llvm::reverse(trace_.views)) {
      if (view.object == end.object && view.offset == end.offset && view.shift == end.shift &&
          view.type && code::element_of(view.type)->is_record())
        return view.type;
    }
    return TypeRef();
  };
  const TypeRef from = record_at(source);
  const TypeRef to = record_at(target);
  if (!from != !to) note_flattened(from ? from : to, at);
}

}  // namespace abiparity::symbolic
