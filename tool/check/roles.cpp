#include "check/roles.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

#include "model/facts/spec.hpp"
#include "model/rule_ids.hpp"
#include "support/glob.hpp"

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

/// `occurrence` lacks only its facts.
std::optional<Finding> judge(Role role, const Record& record, const Field& field, bool on_user,
                             Occurrence occurrence) {
  const Member& member = *field.member;
  RuleId rule = RuleId::RoleWidth;
  Level level = Level::Error;
  if (const Member* other = WordTest().first_other(member)) {
    const std::uint64_t bits = other->is_bit_field ? other->bit_size : other->type.element_bits;
    occurrence.facts = facts_of(fact::RoleWidth{role, on_user, other->type.spelling, bits});
  } else {
    if (role != Role::Counter || (member.bit_offset % 64 == 0 && record.align >= 8)) return {};
    rule = RuleId::RoleAlignment;
    // At a multiple of 8 it is aligned wherever the record is, as at the start of a mapping.
    if (member.bit_offset % 64 == 0) level = Level::Warning;
    occurrence.facts = facts_of(fact::RoleAlignment{on_user, member.bit_offset, record.align});
  }
  Finding finding = finding_about(rule, level, record.name, record.location, std::move(occurrence));
  finding.member = field.path;
  finding.location = member.location;
  return finding;
}

/// By name and file.
using Records = std::map<std::pair<std::string, std::string>, RecordPtr>;

Records records_matching(const std::string& pattern, const Interface& interface) {
  Records records;
  for (const Unit& unit : interface.units) {
    for (const RecordPtr& record : unit.records) {
      if (!matches(pattern, record->name)) continue;
      records.emplace(std::pair(record->name, record->location.file()), record);
    }
  }
  return records;
}

/// Adds the claim's faults on one pair, and the member patterns that matched.
void check_claim(const RoleClaim& claim, const SidePair& pair, const Both<Records>& records,
                 std::vector<Finding>& findings, std::set<std::string>& matched) {
  for (const bool on_user : {true, false}) {
    for (const auto& [key, record] : records.on(on_user)) {
      Occurrence occurrence{pair.name(), {pair.user, pair.kernel}};
      if (records.on(!on_user).contains(key)) {
        occurrence.records = {records.left.at(key), records.right.at(key)};
      }
      for (const Field& field : flatten(*record)) {
        auto patterns = llvm::make_filter_range(claim.members, [&](const std::string& pattern) {
          return matches(pattern, field.path);
        });
        if (patterns.empty()) continue;
        matched.insert(patterns.begin(), patterns.end());
        if (auto finding = judge(claim.role, *record, field, on_user, occurrence)) {
          findings.push_back(std::move(*finding));
        }
      }
    }
  }
}

}  // namespace

std::vector<Finding> check_roles(const std::vector<RoleClaim>& claims,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<SidePair>& pairs, bool covers_spec) {
  const bool all_read = llvm::all_of(
      interfaces, [](const Interface& interface) { return interface.unchecked.empty(); });
  std::vector<Finding> findings;
  for (const RoleClaim& claim : claims) {
    std::set<std::string> matched;
    bool record_seen = false;
    for (const SidePair& pair : pairs) {
      const Both<Records> records{
          records_matching(claim.record, interface_of(interfaces, pair.user)),
          records_matching(claim.record, interface_of(interfaces, pair.kernel))};
      record_seen |= !records.right.empty();
      check_claim(claim, pair, records, findings, matched);
    }
    if (!all_read || !(covers_spec || (record_seen && is_plain_name(claim.record)))) continue;
    for (const std::string& pattern : claim.members) {
      if (matched.contains(pattern)) continue;
      for (const SidePair& pair : pairs) {
        findings.push_back(finding_about(
            RuleId::UnmatchedRole, Level::Error, claim.record, claim.location,
            {pair.name(), {pair.user, pair.kernel}, facts_of(fact::RoleUnmatched{claim.role})}));
        findings.back().member = pattern;
      }
    }
  }
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
