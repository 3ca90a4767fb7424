#include "kernel_audit/ir/tree_walk.hpp"

#include "kernel_audit/ir/knowledge.hpp"

namespace abiparity::audit {

bool asks_width(code::SymbolRef function) {
  const code::File& file = *function.file;
  // MSG_CMSG_COMPAT.
  constexpr std::int64_t compat_mark = 0x8000'0000;
  bool result = false;
  // It may write a second message, in the other layout.
  for (const code::Slot& slot :
       llvm::ArrayRef(file.slots).slice(function->first_slot, function->slot_count))
    result |= record_name_of(pointee_of(file, slot.type)).contains("compat_");
  walk(function, [&](const code::Node& node) {
    const code::SymbolRef callee = callee_of(file, node);
    const KnownFunction* known = callee ? known_function(callee.name()) : nullptr;
    result |= known && known->effect == Effect::IsCompat;
    result |= node.op == code::Op::Binary && node.arithmetic == code::Operator::BitAnd &&
              uncast(file, file.child(node, 1)).op == code::Op::Integer &&
              uncast(file, file.child(node, 1)).value == compat_mark;
  });
  return result;
}

}  // namespace abiparity::audit
