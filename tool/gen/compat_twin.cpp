#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "gen/c_names.hpp"
#include "gen/compat_shape.hpp"
#include "model/layout.hpp"

namespace abiparity {
namespace {

/// Twins stand under `#pragma pack(1)`, so their written padding alone decides where members lie.
class TwinWriter {
 public:
  TwinWriter(const Record& user, const Record& native, CompatShapes& shapes)
      : user_(user), native_(native), shapes_(shapes), name_(shapes.twin_name(native)) {
    for (const Field& field : flatten(user)) names_.insert(field.member->name);
  }

  std::string write() && {
    if (shapes_.options.for_patch) return write_by_hand();
    code_ = text("/* {0} as {1} lays it out. */\n{2} {{\n", native_.name, shapes_.pair.user->label,
                 name_);
    write_body(user_.members, native_.members, user_.is_union, {0, user_.size * 8}, "\t");
    // A typedef can ask for an alignment that the size is no multiple of.
    const std::uint64_t align = llvm::MinAlign(user_.align, user_.size);
    code_ += text("} __attribute__((aligned({0})));\n", align);
    const char* assertion = "_Static_assert(sizeof({0}) == {1}, \"{0} must be {1} bytes\");\n";
    code_ += text(assertion, name_, user_.size);
    if (can_be_named(native_)) code_ += text(assertion, native_.name, native_.size);
    return std::move(code_);
  }

 private:
  /// With the kernel's compat types the compiler mostly finds the layout by itself, and then does
  /// so on every architecture.
  std::string write_by_hand() {
    is_natural_ = lies_naturally(user_.members, user_.is_union, {0, user_.size * 8});
    code_ = name_ + " {\n";
    write_body(user_.members, native_.members, user_.is_union, {0, user_.size * 8}, "\t");
    return code_ + (is_natural_ ? "};\n"
                                : text("} __packed __aligned({0});\n",
                                       llvm::MinAlign(user_.align, user_.size)));
  }

  /// In bytes, without an attribute of the member's own.
  std::uint64_t natural_align(const Member& member) const {
    if (member.type.record) return member.type.record->align;
    std::uint64_t align = std::min<std::uint64_t>(member.type.element_bits / 8,
                                                  shapes_.pair.user->abi->name == "i386" ? 4 : 8);
    if (member.is_inline_aggregate()) align = 1;
    for (const Member& inner : member.members)
      align = std::max({align, inner.align, natural_align(inner)});
    return std::max<std::uint64_t>(align, 1);
  }

  bool lies_naturally(const std::vector<Member>& members, bool is_union, BitRange range) const {
    std::uint64_t reached = 0;
    std::uint64_t widest = 8;
    for (const Member& member : members) {
      const std::uint64_t align = std::max(member.align, natural_align(member)) * 8;
      if (member.is_bit_field ||
          member.bit_offset != range.begin + (is_union ? 0 : llvm::alignTo(reached, align)) ||
          (member.is_inline_aggregate() &&
           !lies_naturally(member.members, member.type.kind == TypeKind::Union,
                           {member.bit_offset, member.bit_offset + member.type.element_bits})))
        return false;
      reached = std::max(reached, member.bit_end() - range.begin);
      widest = std::max(widest, align);
    }
    return range.begin + llvm::alignTo(reached, widest) == range.end;
  }

  void write_body(const std::vector<Member>& user, const std::vector<Member>& native, bool is_union,
                  BitRange range, const std::string& indent) {
    std::map<const Member*, const Member*> natives;
    for (const MemberSides& sides : pair_members(user, native)) natives[sides.user] = sides.native;
    std::uint64_t reached = range.begin;
    for (const Member& member : user) {
      if (!is_union) pad({reached, member.bit_offset}, indent);
      reached = std::max(reached, member.bit_end());
      // Only the last member of a struct with others may be `[]`; the alignment gives the tail.
      const bool is_flexible = !is_union && &member == &user_.members.back() && user.size() > 1 &&
                               is_open_ended(member, user_) &&
                               llvm::alignTo(reached, user_.align * 8) == range.end;
      write_member(member, natives[&member], is_flexible, indent);
      if (is_flexible) return;
    }
    if (reached < range.end) pad({is_union ? range.begin : reached, range.end}, indent);
  }

  void pad(BitRange hole, const std::string& indent) {
    const auto pad_bits = [&](std::uint64_t bits) {
      if (bits > 0) code_ += text("{0}{1}:{2};\n", indent, shapes_.integer(32, false), bits);
    };
    if (hole.begin >= hole.end || is_natural_) return;
    const std::uint64_t first_byte = std::min(llvm::alignTo(hole.begin, 8), hole.end);
    pad_bits(first_byte - hole.begin);
    if (const std::uint64_t bytes = (hole.end - first_byte) / 8) {
      std::string name = text("pad_at_{0}", first_byte / 8);
      while (!names_.insert(name).second) name += '_';
      code_ += text("{0}{1} {2}[{3}];\n", indent, shapes_.integer(8, false), name, bytes);
    }
    pad_bits((hole.end - first_byte) % 8);
  }

  void write_member(const Member& member, const Member* native, bool is_flexible,
                    const std::string& indent) {
    const Type& type = member.type;
    std::string declarator = member.name;
    for (const auto [index, extent] : llvm::enumerate(type.extents)) {
      declarator += index == 0 && is_flexible ? "[]" : text("[{0}]", extent);
    }
    if (member.is_bit_field) declarator += text(":{0}", member.bit_size);
    const std::string attribute = is_natural_ && member.align > natural_align(member)
                                      ? text(" __aligned({0})", member.align)
                                      : "";

    if (member.is_inline_aggregate()) {
      const bool is_union = type.kind == TypeKind::Union;
      code_ += indent + (is_union ? "union {\n" : "struct {\n");
      const std::vector<Member> none;
      write_body(member.members, native ? native->members : none, is_union,
                 {member.bit_offset, member.bit_offset + type.element_bits}, indent + "\t");
      const bool packs = shapes_.options.for_patch && !is_natural_;
      code_ += indent + "}" + (packs ? " __packed" : attribute) +
               (declarator.empty() ? ";\n" : " " + declarator + ";\n");
      return;
    }
    std::string written = type_of(member, native);
    if (written.empty()) {
      written = shapes_.integer(8, false);
      declarator += text("[{0}]", type.element_bits / 8);
    }
    code_ += text("{0}{1} {2}{3};\n", indent, written, declarator, attribute);
  }

  /// Empty where only bytes can stand for it.
  std::string type_of(const Member& member, const Member* native) {
    const Type& type = member.type;
    const bool for_kernel = shapes_.options.kernel_dialect;
    if (type.record) {
      if (!native || !native->type.record) return "";
      const Record& inner = *native->type.record;
      if (!shapes_.is_verbatim(*type.record, inner)) return shapes_.twin_name(inner);
      return shapes_.can_name(inner) ? inner.name : "";
    }
    if (type.element_bits > 64 || type.kind == TypeKind::Other) return "";
    if (type.kind == TypeKind::Float && !for_kernel) {
      if (type.element_bits < 32) return "";
      return type.element_bits == 32 ? "float" : "double";
    }
    if (member.is_bit_field) return shapes_.integer(member.bit_size > 32 ? 64 : 32, type.is_signed);
    if (type.canonical == "char" && native && native->type.is_signed == type.is_signed)
      return "char";
    if (!for_kernel) return shapes_.integer(type.element_bits, type.is_signed);

    const llvm::StringRef spelling = llvm::StringRef(type.spelling).split('[').first;
    if (type.kind == TypeKind::Pointer) return "compat_uptr_t";
    if (spelling.starts_with("__le") || spelling.starts_with("__be")) return spelling.str();
    if (type.element_bits == 64 && shapes_.pair.user->abi->name != "x32")
      return type.is_signed ? "compat_s64" : "compat_u64";
    if (type.element_bits != 32 || !native || native->type.element_bits != 64) {
      return shapes_.integer(type.element_bits, type.is_signed);
    }
    if (spelling.ends_with("size_t")) return type.is_signed ? "compat_ssize_t" : "compat_size_t";
    return type.is_signed ? "compat_long_t" : "compat_ulong_t";
  }

  const Record& user_;
  const Record& native_;
  CompatShapes& shapes_;
  const std::string name_;
  std::set<std::string> names_;
  bool is_natural_ = false;
  std::string code_;
};

}  // namespace

std::string write_twin(const Record& user, const Record& native, CompatShapes& shapes) {
  return TwinWriter(user, native, shapes).write();
}

}  // namespace abiparity
