#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "abi/catalog.hpp"
#include "abi/rule_catalog.hpp"
#include "cli/input_options.hpp"
#include "cli/output_options.hpp"
#include "extract/extract.hpp"
#include "model/layout.hpp"
#include "report/layout_table.hpp"
#include "report/summary.hpp"

namespace abiparity {
namespace {

ExitStatus list_rules() {
  for (const Rule& rule : all_rules()) {
    llvm::outs() << text("{0,-23}{1,-12}{2}\n", rule.id, rule.level, rule.summary);
  }
  return ExitStatus::Clean;
}

Expected<ExitStatus> explain_rule(const std::string& id) {
  const Rule* rule = find_rule(id);
  if (!rule) {
    return fail(
        "there is no rule '{0}'. 'abiparity explain' lists the rules; for a record, name "
        "its header too",
        id);
  }
  llvm::outs() << text("{0} ({1}): {2}\n\n{3}", rule->id, rule->level, rule->summary,
                       rule->explanation);
  return ExitStatus::Clean;
}

/// "struct x" also answers to "x", and the C++ name "x" to "struct x".
bool answers_to(llvm::StringRef name, llvm::StringRef wanted) {
  const auto bare = [](llvm::StringRef full) {
    for (const char* keyword : {"struct ", "union ", "class "}) full.consume_front(keyword);
    return full;
  };
  return name == wanted || bare(name) == wanted || name == bare(wanted);
}

/// The records that a header declares, and those that it uses.
void visit_records(const Interface& interface, llvm::function_ref<void(const Record&)> visit) {
  llvm::SetVector<const Record*> records;
  const auto add = [&](const RecordPtr& record) { return record && records.insert(record.get()); };
  for (const Unit& unit : interface.units) {
    llvm::for_each(unit.records, add);
    for (const Constant& constant : unit.constants) {
      for (const Type& type : constant.measures) add(type.record);
    }
  }
  for (std::size_t next = 0; next < records.size();) {
    const Record& record = *records[next++];
    visit(record);
    for (const Field& field : flatten(record)) add(field.member->type.record);
  }
}

void write_layouts(const std::vector<std::string>& abis,
                   const std::vector<const Record*>& layouts) {
  const Record& any = **llvm::find_if(layouts, std::identity());
  llvm::outs() << printable(text("{0}:{1}: {2}", any.location.path(), any.location.line, any.name))
               << "\n";
  std::vector<LayoutRow> rows = layout_rows(layouts);
  LayoutRow& whole = rows.emplace_back(LayoutRow{"(whole)"});
  std::vector<std::string> alignments;
  for (const auto& [abi, record] : llvm::zip(abis, layouts)) {
    whole.ranges.push_back(record ? std::optional(BitRange{0, record->size * 8}) : std::nullopt);
    if (record) alignments.push_back(text("{0} on {1}", record->align, abi));
  }
  write_layout_table(abis, rows, 2, llvm::outs());
  llvm::outs() << "  aligned to " << llvm::join(alignments, ", ") << "\n";
}

struct ExplainCommand {
  std::string name;
  InputOptions input;
  std::vector<std::string> abi_names;

  Expected<ExitStatus> run(const CompilerFlags& flags) const {
    if (name.empty()) return list_rules();
    if (input.paths.empty()) return explain_rule(name);
    auto abis = parse_abis(abi_names);
    if (!abis) return abis.takeError();
    auto request = input.request(flags);
    if (!request) return request.takeError();
    auto interfaces = extract(*request, *abis);
    if (!interfaces) return interfaces.takeError();

    // Two headers may each have a record of the name; asm/ has one in a file for each ABI.
    std::map<std::pair<std::string, std::string>, std::vector<const Record*>> matches;
    std::vector<std::string> titles;
    for (const Interface& interface : *interfaces) {
      visit_records(interface, [&](const Record& record) {
        if (!answers_to(record.name, name)) return;
        const std::string& file = record.location.file();
        auto& layouts = matches[{record.name, is_architecture_file(file) ? "" : file}];
        layouts.resize(abis->size());
        layouts[titles.size()] = &record;
      });
      titles.push_back(interface.abi->name);
    }
    for (const auto& [key, layouts] : matches) write_layouts(titles, layouts);
    const ExitStatus status = list_unchecked(*interfaces);
    if (matches.empty()) return fail("found no record '{0}' there", name);
    return status;
  }
};

}  // namespace

Command add_explain(CLI::App& program) {
  const auto command = std::make_shared<ExplainCommand>();
  CLI::App& app = *program.add_subcommand("explain", "Explain a rule, or show a record's layouts");
  app.add_option("NAME", command->name, "A rule or a record; without it, list the rules");
  app.add_option("PATH", command->input.paths, "For a record: headers, or folders of them");
  add_abi_option(app, command->abi_names);
  command->input.add_to(app);
  return {&app, [command](const CompilerFlags& flags) { return command->run(flags); }};
}

}  // namespace abiparity
