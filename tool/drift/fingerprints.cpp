#include "drift/fingerprints.hpp"

namespace abiparity {

std::size_t Fingerprints::of(const Record& record) {
  if (const auto found = known_.find(&record); found != known_.end()) return found->second;
  const std::size_t hash =
      llvm::hash_combine(record.is_union, record.size, record.align, of(record.members));
  return known_[&record] = hash;
}

/// A canonical name tells all of a pointer, but a template's arguments stand in it as written.
llvm::hash_code Fingerprints::of(const std::vector<TypePtr>& parts) {
  llvm::hash_code hash(0);
  for (const TypePtr& part : parts) {
    const bool is_told = part->canonical.find('<') == std::string::npos;
    hash = llvm::hash_combine(hash, part->canonical, part->element_bits,
                              is_told ? llvm::hash_code(0) : of(part->parts));
  }
  return hash;
}

llvm::hash_code Fingerprints::of(const std::vector<Member>& members) {
  llvm::hash_code hash = llvm::hash_value(members.size());
  for (const Member& member : members) {
    const Type& type = member.type;
    hash = llvm::hash_combine(
        hash, member.name, member.bit_offset, member.bit_size, type.spelling, type.canonical,
        type.kind, type.is_signed, type.element_bits,
        both_have_symbols_ ? llvm::hash_combine(type.byte_order, type.signature, of(type.parts))
                           : llvm::hash_code(0),
        llvm::hash_combine_range(type.extents.begin(), type.extents.end()), of(member.members),
        type.record ? of(*type.record) : 0);
  }
  return hash;
}

}  // namespace abiparity
