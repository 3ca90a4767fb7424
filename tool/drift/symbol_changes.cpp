// Judges the symbols that both versions have: typedef-changed, signature-changed, variable-changed,
// virtuals-changed and definition-changed. What changes through a typedef is listed under that.

#include <llvm/ADT/StringMap.h>

#include "drift/name_words.hpp"
#include "drift/rules.hpp"
#include "drift/type_meaning.hpp"
#include "drift/virtual_tables.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

using Kind = Symbol::Kind;
using SymbolPair = Matches<const Symbol*>::Pair;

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

RuleId rule_for(Kind kind) {
  switch (kind) {
    case Kind::Typedef:
      return RuleId::TypedefChanged;
    case Kind::Function:
      return RuleId::SignatureChanged;
    case Kind::Variable:
      return RuleId::VariableChanged;
    case Kind::VirtualTable:
      return RuleId::VirtualsChanged;
    default:
      return RuleId::DefinitionChanged;
  }
}

class SymbolChanges {
 public:
  SymbolChanges(const Matching& matching, RecordChanges& records, const TypeChanges& types,
                const DriftContext& context)
      : matching_(matching), records_(records), types_(types), context_(context) {
    for (const auto& [before, after] : matching.enumerations.kept) {
      if (before->size != after->size) resized_enums_.insert(after->name);
    }
  }

  std::vector<Finding> run() {
    // A cause comes before what may be listed under it.
    const auto rank = [](const SymbolPair& pair) {
      const Kind kind = pair.after->kind;
      return kind == Kind::Typedef ? 0 : rule_for(kind) == RuleId::DefinitionChanged ? 2 : 1;
    };
    std::vector<SymbolPair> pairs = matching_.symbols.kept;
    std::ranges::stable_sort(pairs, {}, rank);
    for (const auto& [before, after] : pairs) judge(*before, *after);
    return {std::make_move_iterator(findings_.begin()), std::make_move_iterator(findings_.end())};
  }

 private:
  Finding& report(const Symbol& before, const Symbol& after, Verdict verdict) {
    Finding& finding = findings_.emplace_back(finding_about(before, after, std::move(verdict)));
    if (after.kind == Kind::Typedef) causes_[after.name] = &finding;
    return finding;
  }

  void judge(const Symbol& before, const Symbol& after) {
    if (before.kind != after.kind) {
      report(before, after, {RuleId::DefinitionChanged, kReview, fact::SymbolChanged{}});
      return;
    }
    std::vector<TypeChange> changes;
    if (after.kind == Kind::VirtualTable) {
      TableChange table =
          compare_tables(before, after, types_, context_.is_compiled ? kBreaking : kReview);
      if (table.verdict) report(before, after, std::move(*table.verdict));
      changes = std::move(table.types);
    } else if (!before.type.spelling.empty() && !after.type.spelling.empty()) {
      changes = changes_of_type(before, after);
    }
    // Old programs have their own copy of a macro or an inline function.
    const bool is_harmless = before.is_private || rule_for(after.kind) == RuleId::DefinitionChanged;
    const Level most = is_harmless ? kReview : kBreaking;
    for (TypeChange& change : changes) change.level = std::min(change.level, most);

    const bool is_relinked = !before.link_name.empty() && !after.link_name.empty() &&
                             before.link_name != after.link_name;
    if (is_relinked && (changes.empty() || changes.front().level < most)) {
      report(before, after, {RuleId::SymbolRemoved, most, fact::SymbolRemoved{}});
    } else if (!changes.empty()) {
      report_or_list(before, after, changes);
    } else if (after.kind != Kind::VirtualTable && before.definition != after.definition) {
      report(before, after, {RuleId::DefinitionChanged, kReview, fact::SymbolChanged{}});
    }
  }

  std::vector<TypeChange> changes_of_type(const Symbol& before, const Symbol& after) {
    const Type& was = before.type;
    const Type& is = after.type;
    std::vector<TypeChange> changes = types_.between(was, is);
    std::erase_if(changes, [&](const TypeChange& it) {
      const std::string& name = it.types.right->canonical;
      return it.is_inner && name == it.types.left->canonical && resized_enums_.contains(name);
    });
    const bool is_walked_whole = was.is_function() && !was.parts.empty() && !is.parts.empty();
    if (is_walked_whole || (!changes.empty() && after.kind == Kind::Variable)) return changes;

    // What a typedef itself stands for harms only those who use it, and they are judged too.
    const Meaning meaning = change_of_type(was, is, context_.abi, records_);
    const bool is_breaking = meaning == Meaning::Size || meaning == Meaning::Signature;
    const TypeChange own{is_breaking ? kBreaking : kReview,
                         meaning,
                         {&was, &is},
                         changes.empty() ? Both<const Type*>() : changes.front().alias};
    std::erase_if(changes,
                  [&](const TypeChange& it) { return !it.is_inner || it.level != kBreaking; });
    if (changes.empty() && meaning != Meaning::Same) changes.push_back(own);
    return changes;
  }

  void report_or_list(const Symbol& before, const Symbol& after,
                      llvm::ArrayRef<TypeChange> changes) {
    const bool may_be_listed =
        after.kind == Kind::Typedef
            ? context_.only_flags_differ
            : after.kind == Kind::VirtualTable || before.definition == after.definition;
    const TypeChange* unexplained = nullptr;
    for (const TypeChange& change : changes) {
      Finding* cause = may_be_listed ? cause_of(before, after, change) : nullptr;
      if (!cause) {
        if (!unexplained) unexplained = &change;
        continue;
      }
      cause->level = std::max(cause->level, change.level);
      std::vector<Affected>& affects = cause->only_occurrence().affects;
      if (affects.empty() || affects.back().name != after.name)
        affects.push_back({after.name, Affected::How::Calls});
      if (after.kind == Kind::Typedef) causes_.try_emplace(after.name, cause);
    }
    if (!unexplained) return;
    report(before, after,
           {rule_for(after.kind), unexplained->level,
            fact::SymbolChanged{unexplained->meaning, unexplained->inner()}});
  }

  /// The finding of the typedef that brings a change about. One of the system's, such as time_t,
  /// gets a finding where the library first uses it.
  Finding* cause_of(const Symbol& before, const Symbol& after, const TypeChange& change) {
    if (!change.alias.left) {
      if (before.type.spelling != after.type.spelling || !before.type.parts.empty()) return nullptr;
      // An older snapshot tells only how the type is spelled.
      for (const llvm::StringRef name : identifiers_in(after.type.spelling)) {
        if (Finding* cause = causes_.lookup(name); cause && cause->level >= change.level)
          return cause;
      }
      return nullptr;
    }
    const llvm::StringRef name = alias_name(*change.alias.right);
    if (Finding* cause = causes_.lookup(name)) return cause;
    if (change.level != kBreaking) return nullptr;
    const auto typedef_of = [&](Type type) {
      type.spelling = type.canonical;
      return Symbol{name.str(), Kind::Typedef, std::move(type), "", after.location};
    };
    const bool is_inner = change.alias.left != change.types.left;
    return &report(typedef_of(*change.alias.left), typedef_of(*change.alias.right),
                   {RuleId::TypedefChanged, change.level,
                    fact::SymbolChanged{change.meaning, is_inner ? change.inner() : std::nullopt}});
  }

  const Matching& matching_;
  RecordChanges& records_;
  const TypeChanges& types_;
  const DriftContext& context_;
  llvm::StringSet<> resized_enums_;
  /// By the name of a typedef that changed: its finding, or the one that it is listed under.
  llvm::StringMap<Finding*> causes_;
  std::deque<Finding> findings_;
};

}  // namespace

std::vector<Finding> symbol_changes(const Matching& matching, RecordChanges& records,
                                    const TypeChanges& types, const DriftContext& context) {
  return SymbolChanges(matching, records, types, context).run();
}

}  // namespace abiparity
