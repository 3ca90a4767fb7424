#include "kernel_audit/verdict/arms.hpp"

#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/verdict/layout.hpp"

namespace abiparity::audit {

llvm::StringSet<> filled_arms(const code::File& file) {
  using code::Op;
  const auto asks_width = [&](const code::Node& node) {
    const KnownFunction* known = node.op == Op::Function
                                     ? known_function(file.strings[file.symbols[node.detail].name])
                                     : nullptr;
    return known && known->effect == Effect::IsCompat;
  };
  llvm::StringSet<> arms;
  for (const code::Symbol& function : file.symbols) {
    if (!function.body) continue;
    const auto nodes =
        llvm::ArrayRef(file.nodes).take_front(function.body + 1).take_back(function.node_count);
    if (llvm::any_of(nodes, asks_width)) continue;
    for (const code::Node& node : nodes) {
      if (node.op != Op::Assign && node.op != Op::Update && node.op != Op::Address) continue;
      for (const code::Node* part = &file.child(node, 0);
           part->op == Op::Member || part->op == Op::Index; part = &file.child(*part, 0)) {
        if (part->op != Op::Member) continue;
        const code::FieldRef field{&file, &file.fields[part->detail]};
        if (field.type(field->record)->kind == code::Type::Kind::Union)
          arms.insert(arm_name(field));
      }
    }
  }
  return arms;
}

}  // namespace abiparity::audit
