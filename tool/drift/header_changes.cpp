// Runs the rules on two versions of a set of headers, on one ABI.

#include "drift/rules.hpp"

namespace abiparity {
namespace {

/// `with_mentions`: also what only a typedef, an inline function or a record leads to.
void add_entries(const Interface& interface, bool with_mentions, CallReach& reach) {
  for (const Unit& unit : interface.units) {
    for (const Symbol& symbol : unit.symbols) {
      if (symbol.is_linked() ? !symbol.is_private : symbol.kind == Symbol::Kind::VirtualTable)
        reach.add_entry(symbol);
    }
  }
  if (!with_mentions) return;
  for (const Unit& unit : interface.units) {
    for (const RecordPtr& record : unit.records) reach.add_mention(*record);
    for (const Symbol& symbol : unit.symbols) {
      if (symbol.kind == Symbol::Kind::Typedef) reach.add_mention(symbol.type, symbol.location);
    }
  }
}

}  // namespace

std::vector<Finding> header_changes(const Interface& before, const Interface& after,
                                    bool only_flags_differ) {
  const DriftContext context{after.abi(), only_flags_differ};
  const bool has_symbols = before.has_symbols && after.has_symbols;
  const NamedRecords old_records(before.units);
  const NamedRecords new_records(after.units);
  CallReach reach(before.units, old_records);
  if (has_symbols) add_entries(before, only_flags_differ || !before.side->skip.empty(), reach);
  const TypeChanges types(after.abi(), {&old_records, &new_records}, nullptr);

  RecordChanges records(after.abi(), has_symbols, [&](const Record& record) {
    return only_flags_differ || reach.is_called_with(record.name) ? &types : nullptr;
  });
  const Matching matching = match(before, after, records);
  llvm::StringSet<> compared;
  for (const auto& [was, is] : matching.records.kept) {
    records.compare(was, is);
    compared.insert(was->name);
  }
  for (const RecordPtr& was : reach.records()) {
    const RecordPtr is = compared.contains(was->name) ? nullptr : new_records.successor_of(*was);
    if (is) records.compare(was, is);
  }
  std::vector<Finding> findings = constant_changes(before, matching, records);
  append(findings, symbol_changes(matching, records, types, context));
  append(findings, presence_changes(matching, records));
  append(findings, records.take_findings());
  judge_by_calls(findings, matching, reach, new_records);
  return findings;
}

}  // namespace abiparity
