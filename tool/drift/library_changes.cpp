// Runs the rules on two builds of a shared library: on their exports and what those reach, and then
// on their headers, which add the macros and whatever else the compiler left no trace of.

#include <llvm/ADT/StringMap.h>

#include "drift/private_types.hpp"
#include "drift/rules.hpp"

namespace abiparity {
namespace {

/// The enumerations that calls reach in the old version, as one version has them.
Interface public_enumerations(const Interface& interface, const CallReach& reach) {
  const Unit& all = interface.library->unit;
  Unit unit{.header = all.header};
  llvm::copy_if(all.enumerations, std::back_inserter(unit.enumerations),
                [&](const Enumeration& it) { return reach.is_called_with(it.name); });
  llvm::copy_if(all.constants, std::back_inserter(unit.constants),
                [&](const Constant& it) { return reach.is_called_with(it.enumeration); });
  return {.side = interface.side, .units = {std::move(unit)}, .has_symbols = true};
}

class CompiledChanges {
 public:
  CompiledChanges(const Interface& before, const Interface& after)
      : before_(before),
        after_(after),
        old_records_(before.library->unit),
        new_records_(after.library->unit),
        is_private_(private_records_of(before, old_records_)),
        reach_(before.library->unit, old_records_, is_private_),
        types_(after.abi(), {&old_records_, &new_records_}, is_private_),
        records_(after.abi(), /*both_have_symbols=*/true, [&](const Record&) { return &types_; }) {}

  std::vector<Finding> run() {
    Library old_library = *before_.library;
    for (Symbol& symbol : old_library.unit.symbols) symbol.is_private |= is_private_member(symbol);
    Matches<const Symbol*> symbols;
    std::vector<Finding> findings = export_changes(old_library, *after_.library, symbols);
    for (const auto& pair : symbols.kept) reach_.add_entry(*pair.before);
    add_tables(symbols);

    const Interface old_values = public_enumerations(before_, reach_);
    const Interface new_values = public_enumerations(after_, reach_);
    Matching matching = match(old_values, new_values, records_);
    CallReach now(after_.library->unit, new_records_);
    for (const auto& pair : symbols.kept) now.add_entry(*pair.after);
    for (const RecordPtr& was : reach_.records()) {
      if (const RecordPtr is = new_records_.successor_of(*was)) {
        records_.compare(was, is);
      } else if (now.is_called_with(was->name) &&
                 !(was->location.source && was->location.source->foreign)) {
        findings.push_back(finding_about(
            was->name, was->location, {RuleId::NameRemoved, kReview, fact::NoLongerDescribed{}}));
      }
    }
    append(findings, constant_changes(old_values, matching, records_));
    append(findings, presence_changes(matching, records_));
    matching.symbols = std::move(symbols);
    append(findings, symbol_changes(matching, records_, types_, {after_.abi(), false, true}));
    append(findings, records_.take_findings());
    judge_by_calls(findings, matching, reach_, new_records_);
    if (!old_library.has_headers) add_inferred_private(matching.symbols, findings);
    // Which source file holds a definition is the library's own affair.
    std::erase_if(findings, [](const Finding& it) { return it.rule == RuleId::DefinitionMoved; });
    return findings;
  }

 private:
  bool is_private_member(const Symbol& symbol) const {
    if (!symbol.exported || !symbol.link_name.starts_with("_Z")) return false;
    const ScopedName name = scoped_name_of(symbol.name);
    const auto owners = old_records_.named(name.is_class_data ? name.qualified() : name.scope);
    return !owners.empty() && llvm::all_of(owners, [&](auto& it) { return is_private_(*it); });
  }

  void add_tables(Matches<const Symbol*>& symbols) const {
    // A class may have been compiled in two ways, as for the two ABIs of std::string.
    llvm::StringMap<std::vector<const Symbol*>> tables;
    for (const Symbol& symbol : after_.library->unit.symbols) {
      if (symbol.kind == Symbol::Kind::VirtualTable) tables[symbol.name].push_back(&symbol);
    }
    for (const Symbol& was : before_.library->unit.symbols) {
      if (was.kind != Symbol::Kind::VirtualTable || !reach_.is_called_with(was.name)) continue;
      const std::vector<const Symbol*>& namesakes = tables[was.name];
      const auto same = std::ranges::find(namesakes, was.definition, &Symbol::definition);
      if (!namesakes.empty())
        symbols.kept.push_back({&was, same == namesakes.end() ? namesakes.front() : *same});
    }
  }

  /// No header has shown these to be private, so their changes are not passed over.
  void add_inferred_private(const Matches<const Symbol*>& symbols, std::vector<Finding>& findings) {
    CallReach all(before_.library->unit, old_records_);
    for (const auto& pair : symbols.kept) all.add_entry(*pair.before);
    for (const RecordPtr& was : all.records()) {
      const RecordPtr is = new_records_.successor_of(*was);
      if (!is || reach_.is_called_with(was->name) || records_.alike(*was, *is)) continue;
      if (was->location.source && was->location.source->foreign) continue;
      findings.push_back(finding_about(is->name, is->location,
                                       {RuleId::PrivateChanged, kReview, fact::PrivateChanged{}}));
      findings.back().only_occurrence().records = {was, is};
    }
  }

  const Interface& before_;
  const Interface& after_;
  const NamedRecords old_records_;
  const NamedRecords new_records_;
  const CallReach::IsOpaque is_private_;
  CallReach reach_;
  const TypeChanges types_;
  RecordChanges records_;
};

/// Headers and debug information spell a name in different ways.
std::string common_name(const Finding& finding) {
  const Occurrence& at = finding.occurrences.front();
  if (at.symbols.left && !at.symbols.left->link_name.empty()) return at.symbols.left->link_name;
  return scoped_name_of(without_tag(finding.subject)).identifier;
}

/// The exports, and not the headers, say whether an old program still finds its functions.
void defer_to_exports(std::vector<Finding>& findings, const Library& after) {
  llvm::StringSet<> superseded;
  for (const Symbol& symbol : after.unit.symbols) {
    if (symbol.exported && symbol.exported->is_superseded) superseded.insert(symbol.link_name);
  }
  for (Finding& finding : findings) {
    if (finding.rule == RuleId::SymbolRemoved) {
      finding.rule = RuleId::NameRemoved;
      finding.level = kReview;
      finding.only_occurrence().facts = facts_of(fact::Presence{false});
    } else if (finding.rule == RuleId::SignatureChanged &&
               superseded.contains(common_name(finding))) {
      finding.level = std::min(finding.level, kReview);
    }
  }
}

}  // namespace

std::vector<Finding> library_changes(const Interface& before, const Interface& after) {
  std::vector<Finding> findings = CompiledChanges(before, after).run();
  if (!before.library->has_headers || !after.library->has_headers) return findings;

  std::vector<Finding> declared = header_changes(before, after, /*only_flags_differ=*/false);
  defer_to_exports(declared, *after.library);
  llvm::StringMap<Level> known;
  for (const Finding& finding : findings) {
    const auto note = [&](llvm::StringRef name) {
      known[name] = std::max(known[name], finding.level);
    };
    note(common_name(finding));
    if (finding.rule == RuleId::NameAdded) note(finding.subject);
  }
  std::erase_if(declared, [&](const Finding& finding) {
    const auto found = known.find(common_name(finding));
    return found != known.end() && found->second >= finding.level;
  });
  append(findings, std::move(declared));
  return findings;
}

}  // namespace abiparity
