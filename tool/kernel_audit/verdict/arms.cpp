#include "kernel_audit/verdict/arms.hpp"

#include "kernel_audit/ir/tree_walk.hpp"
#include "kernel_audit/verdict/layout.hpp"

namespace abiparity::audit {

llvm::StringSet<> filled_arms(const code::File& file) {
  using code::Op;
  llvm::StringSet<> arms;
  for (const code::Symbol& function : file.symbols) {
    if (!function.body || asks_width({&file, &function})) continue;
    walk({&file, &function}, [&](const code::Node& node) {
      if (node.op != Op::Assign && node.op != Op::Update && node.op != Op::Address) return;
      for (const code::Node* part = &file.child(node, 0);
           part->op == Op::Member || part->op == Op::Index; part = &file.child(*part, 0)) {
        if (part->op != Op::Member) continue;
        const code::FieldRef field{&file, &file.fields[part->detail]};
        if (field.type(field->record)->kind == code::Type::Kind::Union)
          arms.insert(arm_name(field));
      }
    });
  }
  return arms;
}

}  // namespace abiparity::audit
