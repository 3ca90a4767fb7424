// Judges the symbols that both versions have: typedef-changed, signature-changed, variable-changed,
// virtuals-changed and definition-changed.

#include <llvm/ADT/StringMap.h>

#include "drift/name_words.hpp"
#include "drift/rules.hpp"
#include "drift/type_meaning.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

using Kind = Symbol::Kind;

Meaning change_of_type(const Type& was, const Type& is, const Abi& abi, RecordChanges& records) {
  const bool is_sized = was.element_bits > 0 && is.element_bits > 0;
  // `extern int table[];` leaves the length open.
  const bool has_length = !was.is_flexible() && !is.is_flexible();
  if (was.record && is.record && stem_of(was.record->name) == stem_of(is.record->name)) {
    // The record has findings of its own.
    return has_length && was.extents != is.extents ? Meaning::Size : Meaning::Same;
  }
  if (is_sized &&
      (has_length ? was.element_bits * was.element_count() != is.element_bits * is.element_count()
                  : was.element_bits != is.element_bits)) {
    return Meaning::Size;
  }
  if (was.record && is.record)
    return records.alike(*was.record, *is.record) ? Meaning::Same : Meaning::Record;
  if (!is_sized && was.signature.empty() && is.signature.empty()) {
    return was.canonical == is.canonical ? Meaning::Same : Meaning::Kind;
  }
  return change_of_meaning(was, is, abi, /*both_have_symbols=*/true);
}

std::optional<Verdict> judge(const Symbol& before, const Symbol& after, const Abi& abi,
                             RecordChanges& records) {
  if (before.kind == Kind::VirtualTable && after.kind == Kind::VirtualTable) {
    if (before.definition == after.definition) return std::nullopt;
    // An appended one harms only programs that derive from the class.
    return Verdict{RuleId::VirtualsChanged,
                   after.definition.starts_with(before.definition) ? kReview : kBreaking,
                   fact::SymbolChanged{}};
  }
  const Meaning meaning = before.kind == after.kind
                              ? change_of_type(before.type, after.type, abi, records)
                              : Meaning::Same;
  if (meaning == Meaning::Same) {
    if (before.kind == after.kind && before.definition == after.definition) return std::nullopt;
    return Verdict{RuleId::DefinitionChanged, kReview, fact::SymbolChanged{}};
  }
  const Level level =
      meaning == Meaning::Size || meaning == Meaning::Signature ? kBreaking : kReview;
  switch (after.kind) {
    case Kind::Typedef:
      return Verdict{RuleId::TypedefChanged, level, fact::SymbolChanged{meaning}};
    case Kind::Function:
      return Verdict{RuleId::SignatureChanged, level, fact::SymbolChanged{meaning}};
    case Kind::Variable:
      return Verdict{RuleId::VariableChanged, level, fact::SymbolChanged{meaning}};
    default:
      // Old programs have their own copy.
      return Verdict{RuleId::DefinitionChanged, kReview, fact::SymbolChanged{meaning}};
  }
}

}  // namespace

std::vector<Finding> symbol_changes(const Abi& abi, const Matching& matching,
                                    RecordChanges& records) {
  std::vector<Finding> findings;
  llvm::StringMap<std::size_t> changed_typedefs;
  // Typedefs first, so that what changes only through one is listed under it.
  for (const bool typedefs : {true, false}) {
    for (const auto& [before, after] : matching.symbols.kept) {
      if ((after->kind == Kind::Typedef) != typedefs) continue;
      std::optional<Verdict> verdict = judge(*before, *after, abi, records);
      if (!verdict) continue;
      Finding* origin = nullptr;
      if (!typedefs && before->type.spelling == after->type.spelling &&
          before->definition == after->definition) {
        for (const llvm::StringRef name : identifiers_in(after->type.spelling)) {
          if (changed_typedefs.contains(name)) origin = &findings[changed_typedefs[name]];
        }
      }
      if (origin && origin->level >= verdict->level) {
        origin->only_occurrence().affects.push_back({after->name});
        continue;
      }
      if (typedefs) changed_typedefs[after->name] = findings.size();
      findings.push_back(finding_about(after->name, after->location, std::move(*verdict)));
      findings.back().only_occurrence().symbols = {std::make_shared<Symbol>(*before),
                                                   std::make_shared<Symbol>(*after)};
    }
  }
  return findings;
}

}  // namespace abiparity
