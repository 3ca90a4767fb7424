// Reports the names and headers that came, went, moved or were renamed.

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

#include <list>
#include <unordered_map>
#include "drift/name_words.hpp"
#include "drift/rules.hpp"

namespace abiparity {
namespace {

/// Reports the names of a header that came or went under that header, not one by one.
class WholeHeaders {
 public:
  WholeHeaders(const llvm::StringSet<>& headers, const Verdict& verdict) {
    for (const llvm::StringRef header : headers.keys()) {
      const std::string name = header.str();
      findings_[name] = finding_about(name, location_in(name, 1), verdict);
    }
  }

  bool absorb(const std::string& name, const Location& location) {
    const auto found = findings_.find(location.file());
    if (found == findings_.end()) return false;
    Finding& finding = found->second;
    finding.only_occurrence().affects.push_back({name});
    finding.location.source = finding.subject_location.source = location.source;
    return true;
  }

  void move_to(std::vector<Finding>& findings) {
    for (auto& [header, finding] : findings_) findings.push_back(std::move(finding));
  }

 private:
  std::map<std::string, Finding> findings_;
};

/// How many characters two names share at their start and their end.
std::size_t resemblance(std::string_view a, std::string_view b) {
  const auto prefix = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  const auto suffix = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return static_cast<std::size_t>(prefix + suffix);
}

template <typename Declaration>
Verdict removal_of(const Declaration&) {
  return {RuleId::NameRemoved, kReview, fact::Presence{false}};
}

Verdict removal_of(const Symbol& symbol) {
  if (!symbol.is_linked()) return {RuleId::NameRemoved, kReview, fact::Presence{false}};
  if (!symbol.is_private) return {RuleId::SymbolRemoved, kBreaking, fact::SymbolRemoved{}};
  return {RuleId::SymbolRemoved, kReview,
          fact::SymbolRemoved{fact::SymbolRemoved::Excuse::Private}};
}

template <typename Declaration>
bool is_missed_at_load(const Declaration&) {
  return false;
}
bool is_missed_at_load(const Symbol& symbol) { return symbol.is_linked() && !symbol.is_private; }

/// Leaves out those that come and go with a record of their name, which has its own finding.
Matches<const Symbol*> without_records(Matches<const Symbol*> symbols) {
  const auto names_a_record = [](const Symbol* it) {
    return it->kind == Symbol::Kind::VirtualTable || it->name == it->type.canonical;
  };
  std::erase_if(symbols.added, names_a_record);
  std::erase_if(symbols.removed, names_a_record);
  std::erase_if(symbols.kept, [&](const auto& pair) { return names_a_record(pair.after); });
  return symbols;
}

using Keys = llvm::SmallVector<std::size_t, 2>;

/// The added declarations, filed so that one that went finds its new name without trying them all.
template <typename Handle>
class Heirs {
 public:
  /// A declaration and its heir share one of their keys.
  using KeysOf = std::function<Keys(const Handle&)>;

  Heirs(const std::vector<Handle>& added, KeysOf keys_of) : keys_of_(std::move(keys_of)) {
    for (const Handle& item : added) {
      for (const std::size_t key : keys_of_(item)) by_key_[key].push_back(item);
    }
  }

  /// The added declaration that is `gone` under another name, if there is one.
  template <typename SameThing>
  Handle take(const Handle& gone, SameThing same_thing) {
    Handle heir{};
    for (const std::size_t key : keys_of_(gone)) {
      std::list<Handle>& items = by_key_[key];
      int left = most_tried;
      for (auto item = items.begin(); item != items.end() && left > 0;) {
        if (is_taken(*item)) {
          item = items.erase(item);
          continue;
        }
        if (same_thing(*gone, **item) && (!heir || resemblance(gone->name, (*item)->name) >
                                                       resemblance(gone->name, heir->name))) {
          heir = *item;
        }
        ++item, --left;
      }
    }
    if (heir) taken_.insert(&*heir);
    return heir;
  }

  bool is_taken(const Handle& item) const { return taken_.contains(&*item); }

 private:
  /// Renames keep their order, so the heir is among the first that are left.
  static constexpr int most_tried = 64;

  const KeysOf keys_of_;
  std::unordered_map<std::size_t, std::list<Handle>> by_key_;
  llvm::DenseSet<const void*> taken_;
};

class Presence {
 public:
  explicit Presence(const Matching& matching)
      : matching_(matching),
        removed_headers_(matching.removed_headers,
                         {RuleId::HeaderRemoved, kReview, fact::Presence{false}}),
        added_headers_(matching.added_headers,
                       {RuleId::HeaderAdded, kCompatible, fact::Presence{true}}) {}

  /// Returns the declarations that were renamed.
  template <typename Handle, typename SameThing>
  auto judge(const Matches<Handle>& matches, typename Heirs<Handle>::KeysOf keys_of,
             SameThing same_thing) {
    std::vector<std::pair<Handle, Handle>> renamed;
    for (const auto& [before, after] : matches.kept) {
      if (matching_.same_file(before->location, after->location)) continue;
      report(*after, {RuleId::DefinitionMoved, kCompatible,
                      fact::DefinitionMoved{before->location.file()}});
    }
    Heirs<Handle> heirs(matches.added, std::move(keys_of));
    for (const Handle& gone : matches.removed) {
      if (!is_missed_at_load(*gone) && removed_headers_.absorb(gone->name, gone->location))
        continue;
      if (const Handle heir = heirs.take(gone, same_thing)) {
        findings_.push_back(finding_about(
            gone->name, heir->location, {RuleId::NameChanged, kReview, fact::Renamed{heir->name}}));
        findings_.back().only_occurrence().affects.push_back(
            {heir->name, Affected::How::IsNewName});
        renamed.emplace_back(gone, heir);
      } else {
        report(*gone, removal_of(*gone));
      }
    }
    for (const Handle& item : matches.added) {
      if (heirs.is_taken(item) || added_headers_.absorb(item->name, item->location)) continue;
      report(*item, {RuleId::NameAdded, kCompatible, fact::Presence{true}});
    }
    return renamed;
  }

  std::vector<Finding> take_findings() {
    removed_headers_.move_to(findings_);
    added_headers_.move_to(findings_);
    return std::move(findings_);
  }

 private:
  template <typename Declaration>
  void report(const Declaration& declaration, Verdict verdict) {
    findings_.push_back(finding_about(declaration.name, declaration.location, std::move(verdict)));
  }

  const Matching& matching_;
  WholeHeaders removed_headers_;
  WholeHeaders added_headers_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> presence_changes(const Matching& matching, RecordChanges& records) {
  Presence presence(matching);
  const auto key = [&](const Location& location, const auto& part) -> std::size_t {
    return llvm::hash_combine(matching.only_header ? "" : location.file(), part);
  };
  const auto record_keys = [&](const RecordPtr& it) {
    return Keys{key(it->location, records.fingerprint_of(*it)),
                key(it->location, stem_of(it->name))};
  };
  const auto constant_keys = [&](const Constant* it) {
    return Keys{key(it->location, static_cast<std::uint64_t>(it->value))};
  };
  const auto renamed =
      presence.judge(matching.records, record_keys, [&](const Record& before, const Record& after) {
        return matching.same_file(before.location, after.location) &&
               (records.alike(before, after) || stem_of(before.name) == stem_of(after.name));
      });
  // Giving `foo_t` a tag changes the name that it is known by, and must not hide what else changed.
  for (const auto& [before, after] : renamed) records.compare(before, after);
  presence.judge(matching.constants, constant_keys,
                 [&](const Constant& before, const Constant& after) {
                   // Small values recur all over a header, so the names must also have something in
                   // common.
                   return before.value == after.value && before.validity == after.validity &&
                          (before.validity == Validity::Valid || same_definition(before, after)) &&
                          matching.same_file(before.location, after.location) &&
                          2 * resemblance(before.name, after.name) >=
                              std::max(before.name.size(), after.name.size());
                 });
  presence.judge(
      without_records(matching.symbols), [](const Symbol*) { return Keys(); },
      [](const Symbol&, const Symbol&) { return false; });
  std::vector<Finding> findings = presence.take_findings();
  for (const auto& [before, after] : matching.enumerations.kept) {
    if (before->size == after->size) continue;
    findings.push_back(finding_about(
        after->name, after->location,
        {RuleId::EnumResized, kBreaking, fact::EnumResized{{before->size, after->size}}}));
  }
  return findings;
}

}  // namespace abiparity
