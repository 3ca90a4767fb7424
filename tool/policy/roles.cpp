#include "policy/roles.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "model/layout.hpp"
#include "policy/matching.hpp"

namespace abiparity {
namespace {

/// Finds the part of a member that is not a 64-bit word. A wrapper around words, such as
/// std::atomic or std::array, counts as words.
class WordTest {
 public:
  const Member* first_other(const Member& member) {
    if (member.is_inline_aggregate()) return first_other(member.members);
    if (const Record* record = member.type.record.get()) {
      if (!known_.contains(record)) {
        const Member* other = first_other(record->members);
        known_[record] = other;
      }
      return known_[record];
    }
    const bool is_word = member.type.element_bits == 64 && member.type.kind != TypeKind::Float &&
                         (!member.is_bit_field || member.bit_size == 64);
    return is_word ? nullptr : &member;
  }

 private:
  const Member* first_other(const std::vector<Member>& members) {
    for (const Member& member : members) {
      if (const Member* other = first_other(member)) return other;
    }
    return nullptr;
  }

  llvm::DenseMap<const Record*, const Member*> known_;
};

std::optional<Finding> judge(Role role, const Record& record, const Field& field, const Abi& abi) {
  const Member& member = *field.member;
  Finding finding{.subject = record.name,
                  .member = field.path,
                  .location = member.location,
                  .subject_location = record.location};
  if (const Member* other = WordTest().first_other(member)) {
    finding.rule = "role-width";
    finding.message = text(
        "{0} '{1}' of '{2}' is held in {3} bits ({4}) on {5}, not in 64-bit words", role_name(role),
        field.path, record.name, other->is_bit_field ? other->bit_size : other->type.element_bits,
        other->type.spelling, abi.name);
    finding.advice = "declare it as __aligned_u64, or as an array of those";
    return finding;
  }
  if (role != Role::Counter || (member.bit_offset % 64 == 0 && record.align >= 8)) return {};
  finding.rule = "role-alignment";
  // At a multiple of 8 it is aligned wherever the record is, as at the start of a mapping.
  if (member.bit_offset % 64 == 0) finding.level = Level::Warning;
  finding.message = text("counter '{0}' of '{1}' {2} 8-aligned on {3}", field.path, record.name,
                         finding.level == Level::Error ? "is not" : "need not be", abi.name);
  finding.cause = text("it stands at byte {0} of a record that is aligned to {1}",
                       member.bit_offset / 8, record.align);
  finding.advice = "declare it as __aligned_u64, or with alignas(8)";
  return finding;
}

/// By name and file.
using Records = std::map<std::pair<std::string, std::string>, RecordPtr>;

Records records_matching(const std::string& pattern, const std::vector<Interface>& interfaces,
                         const Abi* abi) {
  Records records;
  for (const Interface& interface : interfaces) {
    if (interface.abi != abi) continue;
    for (const Unit& unit : interface.units) {
      for (const RecordPtr& record : unit.records) {
        if (!matches(pattern, record->name)) continue;
        records.emplace(std::pair(record->name, record->location.file()), record);
      }
    }
  }
  return records;
}

/// Adds the claim's faults on one pair. Gives the member patterns that matched.
std::vector<std::string> check_claim(const RoleClaim& claim,
                                     const std::vector<Interface>& interfaces, AbiPair pair,
                                     std::vector<Finding>& findings) {
  std::vector<std::string> matched;
  const Records user = records_matching(claim.record, interfaces, pair.user);
  const Records kernel = records_matching(claim.record, interfaces, pair.kernel);
  for (const auto& [abi, records] :
       {std::pair(pair.user, &user), std::pair(pair.kernel, &kernel)}) {
    for (const auto& [key, record] : *records) {
      for (const Field& field : flatten(*record)) {
        const std::size_t before = matched.size();
        llvm::copy_if(claim.members, std::back_inserter(matched),
                      [&](const std::string& pattern) { return matches(pattern, field.path); });
        if (matched.size() == before) continue;
        std::optional<Finding> finding = judge(claim.role, *record, field, *abi);
        if (!finding) continue;
        finding->scopes = {pair.name()};
        if (user.contains(key) && kernel.contains(key)) {
          finding->layouts = {{pair.user->name, pair.kernel->name, user.at(key), kernel.at(key)}};
        }
        findings.push_back(std::move(*finding));
      }
    }
  }
  return matched;
}

}  // namespace

std::vector<Finding> check_roles(const std::vector<RoleClaim>& claims,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<AbiPair>& pairs, const Coverage& coverage) {
  const bool all_read = llvm::all_of(
      interfaces, [](const Interface& interface) { return interface.unchecked.empty(); });
  std::vector<Finding> findings;
  for (const RoleClaim& claim : claims) {
    std::vector<std::string> unmatched = claim.members;
    std::vector<std::string> scopes;
    bool record_seen = false;
    for (const AbiPair& pair : pairs) {
      record_seen |= !records_matching(claim.record, interfaces, pair.kernel).empty();
      unmatched = without(unmatched, check_claim(claim, interfaces, pair, findings));
      scopes.push_back(pair.name());
    }
    if (!all_read || !(coverage.all_headers || (record_seen && is_plain_name(claim.record))))
      continue;
    for (const std::string& pattern : unmatched) {
      findings.push_back({.rule = "unmatched-role",
                          .scopes = scopes,
                          .subject = claim.record,
                          .member = pattern,
                          .location = claim.location,
                          .subject_location = claim.location,
                          .message = text("no header declares the {0} '{1}' of '{2}'",
                                          role_name(claim.role), pattern, claim.record),
                          .advice = "name both as reports do, such as 'struct x' and 'u.a'"});
    }
  }
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
