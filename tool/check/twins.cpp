// Rules about a spec's twins: twin-mismatch and unmatched-twin.

#include "check/twins.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "compare/member_match.hpp"
#include "model/facts/spec.hpp"
#include "model/rule_ids.hpp"

namespace abiparity {
namespace {

using TwinAspect = fact::TwinMismatch::Aspect;

/// A value with the top bit set is widened in two ways. Text is not widened, and an enum's sign is
/// the compiler's choice.
bool has_sign(const Type& type) {
  return type.kind == TypeKind::Pointer ||
         (type.kind == TypeKind::Integer && type.canonical != "char");
}

class TwinComparison {
 public:
  /// `blank` has the scope, the sides and the records, with the copy on the left.
  TwinComparison(const Twin& twin, Occurrence blank)
      : twin_(twin),
        blank_(std::move(blank)),
        copy_(*blank_.records.left),
        original_(*blank_.records.right) {}

  std::vector<Finding> run() && {
    compare(contents_of(copy_), contents_of(original_), "");
    const bool is_longer = twin_.may_be_longer && copy_.size > original_.size;
    if (findings_.empty() && copy_.size != original_.size && !is_longer) {
      report("", copy_.location, {TwinAspect::RecordSize});
    }
    for (const auto& [member, other] : twin_.members) {
      if (!renamed_.contains(member)) report(member, twin_.location, {TwinAspect::UnknownRename});
    }
    return std::move(findings_);
  }

 private:
  void report(const std::string& path, const Location& location, fact::TwinMismatch mismatch) {
    mismatch.claim = twin_.location;
    mismatch.overaligned = overaligned_;
    Occurrence occurrence = blank_;
    occurrence.facts = facts_of(std::move(mismatch));
    Finding& finding = findings_.emplace_back(finding_about(
        RuleId::TwinMismatch, Level::Error, copy_.name, copy_.location, std::move(occurrence)));
    finding.member = path;
    finding.location = location;
  }

  void report(const std::string& path, const MatchedField& field, fact::TwinMismatch mismatch) {
    report(path, field.member->location, std::move(mismatch));
    findings_.back().only_occurrence().fields = {field, *field.partner};
  }

  void compare(Contents copy, Contents original, const std::string& prefix) {
    const auto rename = [&](const std::string& name) {
      const auto entry = twin_.members.find(prefix + name);
      if (entry == twin_.members.end()) return name;
      renamed_.insert(entry->first);
      return entry->second;
    };
    const MemberMatch match(copy, original, {MatchOptions::Depth::Named, rename});
    std::vector<BitRange> matched;
    // One mistake shifts all that follows it; only the first of them is news.
    std::uint64_t shift = 0;
    for (const MatchedField& field : match.left) {
      const std::string path = prefix + field.path;
      if (!field.partner) {
        const bool is_later =
            twin_.may_be_longer && prefix.empty() && field.begin >= original_.size * 8;
        // Padding may be kept for a member that only later versions of the original have.
        const bool is_spare = field.member->purpose == Purpose::Padding &&
                              (twin_.may_be_longer || !renamed_.contains(path));
        if (is_later || is_spare) continue;
        report(path, field.member->location,
               {.aspect = TwinAspect::OnlyInCopy, .wanted = rename(field.path)});
        continue;
      }
      const BitRange other{field.partner->begin,
                           (field.last_partner ? field.last_partner : field.partner)->end()};
      matched.push_back(other);
      const bool is_plain_u64 =
          field.member->type.kind == TypeKind::Integer && field.member->align == 8;
      if (is_plain_u64 && field.partner->member->align == 4 && overaligned_.empty())
        overaligned_ = path;
      const bool is_moved = field.differs.offset && field.begin - other.begin != shift;
      shift = field.end() - other.end;
      const std::size_t known = findings_.size();
      if (!field.last_partner) compare_shapes(path, field);
      if (findings_.size() == known && (is_moved || field.differs.size)) {
        report(path, field, {.aspect = TwinAspect::Place, .places = {field.range(), other}});
      }
    }
    for (const MatchedField& field : match.right) {
      if (field.partner || field.member->purpose == Purpose::Padding) continue;
      // Another view of a union, or one of a run of bit-fields.
      const bool is_covered = field.bits() > 0 && llvm::any_of(matched, [&](BitRange other) {
                                return other.begin <= field.begin && field.end() <= other.end;
                              });
      const bool is_empty = field.bits() == 0 && !field.member->type.is_flexible();
      if (!is_covered && !is_empty)
        report(prefix + field.path, copy_.location, {TwinAspect::OnlyInOriginal});
    }
  }

  void compare_shapes(const std::string& path, const MatchedField& field) {
    const Member& copy = *field.member;
    const Member& original = *field.partner->member;
    const Type& own = copy.type;
    const Type& other = original.type;
    if (field.member->purpose == Purpose::Padding) return;
    if (field.differs.kind) return report(path, field, {TwinAspect::Kind});
    const std::size_t known = findings_.size();
    if (own.is_aggregate()) {
      // Renames go by path, so a record that has been seen may still have some to use.
      const bool is_new = !own.record || !other.record || !twin_.members.empty() ||
                          compared_.emplace(own.record.get(), other.record.get()).second;
      if (is_new) compare(contents_of(copy), contents_of(original), path + ".");
    }
    if (findings_.size() != known) return;
    if (!copy.is_bit_field && !original.is_bit_field && field.differs.element_size) {
      report(path, field, {TwinAspect::Width});
    } else if (field.differs.extents && own.is_array() && other.is_array()) {
      report(path, field, {TwinAspect::Extents});
    } else if (field.differs.sign && has_sign(own) && has_sign(other)) {
      report(path, field, {TwinAspect::Sign});
    }
  }

  const Twin& twin_;
  const Occurrence blank_;
  const Record& copy_;
  const Record& original_;
  std::string overaligned_;
  std::set<std::string> renamed_;
  std::set<std::pair<const Record*, const Record*>> compared_;
  std::vector<Finding> findings_;
};

/// Two headers may each declare a record of the name; the claim is then about all of them.
std::vector<RecordPtr> records_named(const Interface& interface, const std::string& name) {
  std::vector<RecordPtr> records;
  std::set<std::string> files;
  for (const Unit& unit : interface.units) {
    for (const RecordPtr& record : unit.records) {
      if (record->name == name && files.insert(record->location.file()).second) {
        records.push_back(record);
      }
    }
  }
  return records;
}

/// The sides of the copy and of the original that one pair of the run stands for.
std::vector<Both<SidePtr>> sides_on(const SidePair& pair, const Twin& twin,
                                    const std::vector<Interface>& interfaces) {
  if (twin.abi.empty()) return {{pair.user, pair.user}, {pair.kernel, pair.kernel}};
  // Where both sides of the pair have the ABI, the copy is the user's and the original the
  // kernel's.
  const auto in_pair = [&](const std::string& name, const SidePtr& first, const SidePtr& second) {
    if (name == "user" || name == "kernel") return name == "user" ? pair.user : pair.kernel;
    if (first->abi->name == name) return first;
    return second->abi->name == name ? second : nullptr;
  };
  Both<SidePtr> sides{in_pair(twin.abi, pair.user, pair.kernel),
                      in_pair(twin.equals_abi, pair.kernel, pair.user)};
  // A named ABI ties the claim to its own pairs; one beside "user" or "kernel" must be in the pair.
  if (!sides.right && !llvm::is_contained({"user", "kernel"}, twin.abi)) {
    for (const Interface& other : llvm::reverse(interfaces)) {
      if (other.abi().name == twin.equals_abi) sides.right = other.side;
    }
  }
  if (!sides.left || !sides.right) return {};
  return {sides};
}

Finding unmatched(const Twin& twin, Occurrence occurrence, SpecFacts facts) {
  occurrence.facts = facts_of(std::move(facts));
  return finding_about(RuleId::UnmatchedTwin, Level::Error, twin.record, twin.location,
                       std::move(occurrence));
}

void check_twin(const Twin& twin, const Interface& own, const Interface& other, Occurrence blank,
                bool covers_spec, std::vector<Finding>& findings) {
  const std::vector<RecordPtr> copies = records_named(own, twin.record);
  const std::vector<RecordPtr> originals = records_named(other, twin.equals);
  // A header that could not be read is in the report already.
  if (copies.empty() && own.unchecked.empty() && covers_spec) {
    findings.push_back(unmatched(twin, blank, fact::TwinUndeclared{twin.record, true}));
  } else if (originals.empty() && other.unchecked.empty() && (covers_spec || !copies.empty())) {
    findings.push_back(unmatched(twin, blank, fact::TwinUndeclared{twin.equals, false}));
  }
  for (const RecordPtr& copy : copies) {
    for (const RecordPtr& original : originals) {
      blank.records = {copy, original};
      llvm::append_range(findings, TwinComparison(twin, blank).run());
    }
  }
}

}  // namespace

std::vector<Finding> check_twins(const std::vector<Twin>& twins,
                                 const std::vector<Interface>& interfaces,
                                 const std::vector<Interface>& installed,
                                 const std::vector<SidePair>& pairs, bool covers_spec) {
  std::vector<Finding> findings;
  for (const Twin& twin : twins) {
    bool has_pair = false;
    for (const SidePair& pair : pairs) {
      for (const Both<SidePtr>& sides : sides_on(pair, twin, interfaces)) {
        has_pair = true;
        const Interface& other = interface_of(interfaces, sides.right);
        check_twin(twin, interface_of(interfaces, sides.left),
                   twin.system_header.empty() ? other : installed[&other - interfaces.data()],
                   {pair.name(), sides}, covers_spec, findings);
      }
    }
    if (has_pair || !covers_spec) continue;
    const SidePair& any = pairs.front();
    findings.push_back(unmatched(twin, {any.name(), {any.user, any.kernel}},
                                 fact::TwinWithoutPair{{twin.abi, twin.equals_abi}}));
  }
  return merge_scopes(std::move(findings));
}

}  // namespace abiparity
