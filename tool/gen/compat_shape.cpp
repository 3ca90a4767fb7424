#include "gen/compat_shape.hpp"

#include <llvm/ADT/STLExtras.h>

#include "abi/resources.hpp"
#include "compare/member_match.hpp"
#include "gen/c_names.hpp"

namespace abiparity {

std::vector<MemberSides> pair_members(const std::vector<Member>& user,
                                      const std::vector<Member>& native) {
  std::vector<MemberSides> pairs;
  for (const FieldPair& field : MemberMatch({&user}, {&native}, {MatchOptions::Depth::Direct})) {
    pairs.push_back(
        {field.left ? field.left->member : nullptr, field.right ? field.right->member : nullptr});
  }
  return pairs;
}

bool is_open_ended(const Member& member, const Record& record) {
  if (!member.type.is_flexible() || member.purpose == Purpose::Padding) return false;
  if (llvm::StringRef(member.type.spelling).contains("[]")) return true;
  return llvm::none_of(flatten(record), [&](const Field& other) {
    return !other.in_union && other.member->bit_size > 0 &&
           other.member->bit_offset >= member.bit_offset &&
           other.member->declaration_offset > member.location.offset && other.parent != &member;
  });
}

bool CompatShapes::alike(const Record& user, const Record& native) {
  if (const auto known = alike_.find({&user, &native}); known != alike_.end()) return known->second;
  const bool result = user.size == native.size && alike(user.members, 0, native.members, 0);
  return alike_[{&user, &native}] = result;
}

bool CompatShapes::alike(const Member& user, const Member& native) {
  if (user.bit_size != native.bit_size || user.is_bit_field != native.is_bit_field ||
      user.type.kind != native.type.kind || user.type.extents != native.type.extents ||
      user.is_inline_aggregate() != native.is_inline_aggregate()) {
    return false;
  }
  if (!user.is_bit_field && user.type.element_bits != native.type.element_bits) return false;
  if (user.type.record) return alike(*user.type.record, *native.type.record);
  return alike(user.members, user.bit_offset, native.members, native.bit_offset);
}

bool CompatShapes::alike(const std::vector<Member>& user, std::uint64_t user_start,
                         const std::vector<Member>& native, std::uint64_t native_start) {
  return std::ranges::equal(user, native, [&](const Member& left, const Member& right) {
    return left.name == right.name &&
           left.bit_offset - user_start == right.bit_offset - native_start && alike(left, right);
  });
}

bool CompatShapes::is_solid(const Record& record) {
  if (const auto known = solid_.find(&record); known != solid_.end()) return known->second;
  const bool result = holes(record).empty() && llvm::all_of(flatten(record), [&](const Field& f) {
                        const RecordPtr& inner = f.member->type.record;
                        return !is_open_ended(*f.member, record) && (!inner || is_solid(*inner));
                      });
  return solid_[&record] = result;
}

bool CompatShapes::is_verbatim(const Record& user, const Record& native) {
  return alike(user, native) && (options.for_patch ? user.align == native.align : is_solid(native));
}

bool CompatShapes::can_name(const Record& native) const {
  return options.for_patch || can_be_named(native);
}

const std::string& CompatShapes::stem(const Record& native) {
  const auto [entry, is_new] = stems_.try_emplace({native.name, native.location.file()});
  if (!is_new) return entry->second;
  // `struct x` and a typedef `x` can be two types.
  entry->second = bare_name(native.name);
  if (options.for_patch) entry->second = llvm::StringRef(entry->second).lower();
  while (!used_stems_.insert(entry->second).second) entry->second += '_';
  return entry->second;
}

std::string CompatShapes::twin_name(const Record& native) {
  std::string tag = options.prefix + stem(native);
  if (options.kernel_dialect &&
      resource("kernel/taken_tags.txt").find("\n" + tag + "\n") != std::string_view::npos)
    tag += "_twin";
  while (options.is_taken && options.is_taken(tag)) tag += "_twin";
  return (native.is_union ? "union " : "struct ") + tag;
}

std::string CompatShapes::converter_name(const Record& native, bool from_compat) {
  std::string name = text("{0}_{1}_{2}", stem(native), from_compat ? "from" : "to",
                          llvm::StringRef(options.prefix).trim('_'));
  while (options.is_taken && options.is_taken(name)) name += "_twin";
  return name;
}

std::string CompatShapes::integer(std::uint64_t bits, bool is_signed) const {
  if (options.kernel_dialect) return text("{0}{1}", is_signed ? "s" : "u", bits);
  return text("{0}int{1}_t", is_signed ? "" : "u", bits);
}

}  // namespace abiparity
