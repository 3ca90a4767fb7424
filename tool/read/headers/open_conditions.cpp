#include "read/headers/open_conditions.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "lex/tokens.hpp"
#include "model/layout.hpp"

namespace abiparity {
namespace {

/// Each costs a parse.
constexpr std::size_t most_values_tried = 7;

bool are_alike(const Record& one, const Record& other) {
  return one.size == other.size &&
         std::ranges::equal(flatten(one), flatten(other), [](const Field& a, const Field& b) {
           return a.range() == b.range() &&
                  a.member->type.element_bits == b.member->type.element_bits &&
                  (a.path == b.path || a.is_padding || b.is_padding);
         });
}

/// What both have, but not alike. What only one has is never shared, and so cannot be misread.
std::vector<std::string> differing_names(const Unit& unit, const Unit& other) {
  std::vector<std::string> names;
  llvm::StringMap<const Record*> records;
  for (const RecordPtr& record : other.records) records[record->name] = record.get();
  for (const RecordPtr& record : unit.records) {
    const Record* namesake = records.lookup(record->name);
    if (namesake && !are_alike(*record, *namesake)) names.push_back(record->name);
  }
  llvm::StringMap<const Constant*> constants;
  for (const Constant& constant : other.constants) constants[constant.name] = &constant;
  for (const Constant& constant : unit.constants) {
    const Constant* namesake = constants.lookup(constant.name);
    if (namesake && namesake->value != constant.value) names.push_back(constant.name);
  }
  return names;
}

bool have_other_symbols(const Unit& unit, const Unit& other) {
  llvm::StringMap<const Symbol*> symbols;
  for (const Symbol& symbol : other.symbols) symbols[symbol.name] = &symbol;
  return llvm::any_of(unit.symbols, [&](const Symbol& symbol) {
    const Symbol* namesake = symbols.lookup(symbol.name);
    if (!namesake) return false;
    const Type& type = namesake->type;
    return namesake->definition != symbol.definition || type.kind != symbol.type.kind ||
           type.element_bits != symbol.type.element_bits || type.extents != symbol.type.extents;
  });
}

/// For a header that does not parse with the name defined: the records that hold the test, and the
/// records and constants that two of its branches declare.
std::vector<std::string> names_at_stake(const Unit& unit, const Location& test) {
  std::vector<std::string> names;
  const Tokens tokens(test.source->content);
  const std::vector<Directive>& lines = tokens.directives();
  const Directive* first = tokens.directive_of(tokens.index_at(test.offset));
  const Directive* last = first;
  for (int depth = 1; last && depth > 0 && last != &lines.back();) {
    ++last;
    depth += int{last->name.starts_with("if")} - int{last->name == "endif"};
  }
  llvm::StringMap<int> declared;
  for (std::size_t at = first ? first->end : 0; first && at < last->begin; ++at) {
    const bool opens_record = tokens[at + 1].text == "{" || tokens[at - 1].text == "}";
    if (tokens[at].is_word() && (opens_record || tokens[at - 1].text == "define"))
      ++declared[tokens[at].text];
  }
  for (const RecordPtr& record : unit.records) {
    const bool holds_test = record->location.source == test.source &&
                            record->location.offset < test.offset &&
                            test.offset < record->closing_brace_offset;
    if (holds_test || declared.lookup(bare_name(record->name)) > 1) names.push_back(record->name);
  }
  for (const Constant& constant : unit.constants) {
    if (declared.lookup(constant.name) > 1) names.push_back(constant.name);
  }
  return names;
}

/// Such a name is a guard, a default, or the header's own conclusion from other tests.
bool is_defined_in(const SourceFile& file, llvm::StringRef name) {
  const Tokens tokens(file.content);
  return llvm::any_of(tokens.directives(), [&](const Directive& line) {
    return line.name == "define" && llvm::StringRef(tokens[line.begin + 2].text) == name;
  });
}

}  // namespace

std::vector<OpenCondition> find_open_conditions(const Unit& unit,
                                                llvm::ArrayRef<HeaderParser::UndefinedName> names,
                                                llvm::ArrayRef<std::string> flags, Reread reread) {
  std::vector<OpenCondition> open;
  for (const auto& [name, places, values] : names) {
    if (llvm::is_contained(flags, "-U" + name) || llvm::is_contained(flags, name)) continue;
    if (is_defined_in(*places.front().source, name)) continue;
    OpenCondition condition{name, places.front()};
    std::size_t tried = 0;
    for (const std::string& value : values) {
      if (!condition.subjects.empty() || ++tried > most_values_tried) break;
      if (auto other = llvm::expectedToStdOptional(reread(text("-D{0}={1}", name, value)))) {
        condition.subjects = differing_names(unit, *other);
        continue;
      }
      for (const Location& place : places) {
        if (condition.subjects.empty()) condition = {name, place, names_at_stake(unit, place)};
      }
    }
    if (!condition.subjects.empty()) open.push_back(std::move(condition));
  }
  return open;
}

Bearing bearing_of(const Unit& unit, const HeaderParser::UndefinedName& name, Reread reread) {
  const auto is_elsewhere = [&](const Location& it) {
    return it.source != name.places.front().source;
  };
  Unit own = unit;
  std::erase_if(own.records, [&](const RecordPtr& it) { return is_elsewhere(it->location); });
  std::erase_if(own.constants, [&](const Constant& it) { return is_elsewhere(it.location); });
  for (const std::string& value : name.values) {
    const auto other = llvm::expectedToStdOptional(reread(text("-D{0}={1}", name.name, value)));
    if (!other) return Bearing::OnIncluders;
    if (!differing_names(own, *other).empty()) return Bearing::OnItself;
    // A constant that only one branch defines may be what an includer tests next.
    if (!differing_names(unit, *other).empty() || have_other_symbols(unit, *other) ||
        unit.constants.size() != other->constants.size()) {
      return Bearing::OnIncluders;
    }
  }
  return Bearing::None;
}

}  // namespace abiparity
