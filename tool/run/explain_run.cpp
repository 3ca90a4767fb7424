#include "run/explain_run.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <map>

#include "abi/catalog.hpp"
#include "abi/rule_catalog.hpp"
#include "input/system_headers.hpp"
#include "read/read.hpp"
#include "report/layout_table.hpp"
#include "run/compiled_inputs.hpp"

namespace abiparity {
namespace {

/// "struct x" also answers to "x", the C++ name "x" to "struct x", and Go's "main.X" to "X".
bool answers_to(llvm::StringRef name, llvm::StringRef wanted) {
  const auto bare = [](llvm::StringRef full) {
    for (const char* keyword : {"struct ", "union ", "class "}) full.consume_front(keyword);
    return full;
  };
  return name == wanted || bare(name) == wanted || name == bare(wanted) ||
         name.ends_with(("." + wanted).str()) || name.ends_with(("::" + wanted).str());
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

}  // namespace

void list_rules(llvm::raw_ostream& out) {
  std::size_t longest = 0;
  for (const Rule& rule : all_rules()) longest = std::max(longest, rule.name.size());
  for (const Rule& rule : all_rules()) {
    out << llvm::left_justify(rule.name, longest + 2)
        << text("{0,-12}{1}\n", rule.level, rule.summary);
  }
}

Error explain_rule(const std::string& name, llvm::raw_ostream& out) {
  const Rule* rule = find_rule(name);
  if (!rule) {
    return fail(
        "there is no rule '{0}'. 'abiparity explain' lists the rules; for a record, name "
        "its header too",
        name);
  }
  out << text("{0} ({1}): {2}\n\n{3}", rule->name, rule->level, rule->summary, rule->explanation);
  return Error::success();
}

Expected<std::vector<Interface>> read_for_explaining(const InputSettings& input, const Spec& spec) {
  auto compiled = open_compiled(input.paths);
  if (!compiled) return compiled.takeError();
  if (!compiled->empty()) return read_compiled_inputs(*compiled, input);
  if (input.abis.empty() && input.side.empty()) {
    auto pairs = pairs_for(input, spec);
    if (!pairs) return pairs.takeError();
    return read_pairs(*pairs, input.read);
  }
  auto sides = sides_for(input, spec);
  if (!sides) return sides.takeError();
  return read_sides(*sides, input.read);
}

bool explain_record(const std::string& name, const std::vector<Interface>& interfaces,
                    llvm::raw_ostream& out) {
  // Two headers may each have a record of the name; asm/ has one in a file for each ABI.
  std::map<std::pair<std::string, std::string>, std::vector<const Record*>> found;
  std::vector<std::string> titles;
  for (const Interface& interface : interfaces) {
    visit_records(interface, [&](const Record& record) {
      if (!answers_to(record.name, name)) return;
      const std::string& file = record.location.file();
      auto& layouts = found[{record.name, is_architecture_file(file) ? "" : file}];
      layouts.resize(interfaces.size());
      layouts[titles.size()] = &record;
    });
    titles.push_back(interface.side->label);
  }
  for (const auto& [key, layouts] : found) write_layouts(titles, layouts, out);
  return !found.empty();
}

Error list_abis(const InputSettings& input, llvm::raw_ostream& out) {
  auto request = header_files(input);
  if (!request) return request.takeError();
  constexpr const char* row = "{0,-10}{1,-6}{2,-8}{3,-10}{4}\n";
  std::string table = text(row, "ABI", "long", "endian", "{arch}", "headers");
  for (const Abi& abi : all_abis()) {
    auto headers = find_system_headers(*request, abi);
    if (!headers) return headers.takeError();
    std::string source = llvm::join(headers->folders, ", ");
    if (const std::string version = kernel_version(*request->files, *headers); !version.empty()) {
      source += text(" (Linux {0})", version);
    }
    if (source.empty())
      source = text("built-in (for more, {0})", how_to_get_headers(abi, abi.c_package));
    table +=
        text(row, abi.name, abi.long_bits, abi.big_endian ? "big" : "little", abi.arch, source);
  }
  out << table;
  return Error::success();
}

}  // namespace abiparity
