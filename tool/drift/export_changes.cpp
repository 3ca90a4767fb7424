// Pairs two libraries' exports as the dynamic linker would, and judges what it sees of them:
// symbol-removed, export-changed and soname-changed. Their types are judged in symbol_changes.cpp.

#include <llvm/ADT/StringMap.h>

#include <set>

#include "drift/rules.hpp"

namespace abiparity {
namespace {

using How = fact::ExportChanged::How;
using Excuse = fact::SymbolRemoved::Excuse;

class ExportChanges {
 public:
  ExportChanges(const Library& before, const Library& after) : before_(before), after_(after) {
    for (const Symbol& symbol : after.unit.symbols) {
      if (symbol.exported) by_link_name_[symbol.link_name].push_back(&symbol);
    }
    for (const Symbol& symbol : before.unit.symbols) {
      if (symbol.exported && !symbol.exported->is_weak)
        compiled_classes_.insert(scoped_name_of(symbol.name).scope);
    }
  }

  std::vector<Finding> run(Matches<const Symbol*>& symbols) {
    judge_soname();
    std::vector<const Symbol*> lost;
    for (const Symbol& was : before_.unit.symbols) {
      if (!was.exported) continue;
      if (const Symbol* is = bound_to(was)) {
        taken_.insert(is);
        if (judge_entry(was, *is) && excuse_for(was) == Excuse::None)
          symbols.kept.push_back({&was, is});
      } else {
        lost.push_back(&was);
      }
    }
    for (const Symbol& is : after_.unit.symbols) {
      if (!is.exported || taken_.contains(&is)) continue;
      heirs_[scoped_name_of(is.name).qualified()].push_back(&is);
      report(is, {RuleId::NameAdded, kCompatible, fact::Presence{true}});
    }
    for (const Symbol* was : lost) judge_removal(*was);
    return std::move(findings_);
  }

 private:
  /// A constructor has several entries under one name, and one finding serves for all.
  Finding* report(const Symbol& symbol, Verdict verdict) {
    if (!reported_.emplace(symbol.name, verdict.rule).second) return nullptr;
    return &findings_.emplace_back(finding_about(symbol.name, symbol.location, std::move(verdict)));
  }

  void judge_soname() {
    if (before_.soname == after_.soname) return;
    // Without one, programs ask for the name of the file, which may well stay.
    const Level level = before_.soname.empty()  ? kCompatible
                        : after_.soname.empty() ? kReview
                                                : kBreaking;
    const Location file = location_in(after_.unit.header);
    findings_.push_back(
        finding_about(Symbol{.definition = before_.soname},
                      {.name = "soname", .definition = after_.soname, .location = file},
                      {RuleId::SonameChanged, level, fact::ExportChanged{How::Soname}}));
  }

  /// The entry that a program gets now, if it was linked to `was`.
  const Symbol* bound_to(const Symbol& was) {
    const Symbol* usual = nullptr;
    for (const Symbol* is : by_link_name_[was.link_name]) {
      if (is->exported->version == was.exported->version) return is;
      if (!usual || is->exported->is_superseded) usual = is;
    }
    // A program that asks for no version gets the oldest.
    return was.exported->version.empty() ? usual : nullptr;
  }

  Excuse excuse_for(const Symbol& symbol) const {
    const bool may_be_inline = symbol.exported->is_weak && symbol.link_name.starts_with("_Z");
    if (symbol.is_private) return may_be_inline ? Excuse::Inline : Excuse::Private;
    if (before_.has_headers || !may_be_inline) return Excuse::None;
    // C++ marks as weak what every user compiles for itself, but also two kinds that only the
    // library has: explicit instances, and the tables of a class with functions of its own.
    const ScopedName name = scoped_name_of(symbol.name);
    const bool is_standard = symbol.exported->version.empty() &&
                             (name.scope.starts_with("std") || name.scope.starts_with("__gnu_cxx"));
    const auto& source = symbol.location.source;
    if (is_standard || (source && source->foreign)) return Excuse::Inline;
    if (name.is_class_data)
      return compiled_classes_.contains(name.qualified()) ? Excuse::None : Excuse::Inline;
    return name.is_instance ? Excuse::None : Excuse::Inline;
  }

  /// Returns whether the two are alike enough for their types to be compared.
  bool judge_entry(const Symbol& was, const Symbol& is) {
    const Export& before = *was.exported;
    const Export& after = *is.exported;
    const Level worst = excuse_for(was) == Excuse::None ? kBreaking : kReview;
    const auto changed = [&](How how, Level level) {
      if (!reported_.emplace(is.name, RuleId::ExportChanged).second) return;
      findings_.push_back(finding_about(
          was, is, {RuleId::ExportChanged, std::min(level, worst), fact::ExportChanged{how}}));
    };
    if (was.kind != is.kind || before.is_thread_local != after.is_thread_local) {
      changed(How::Kind, kBreaking);
      return false;
    }
    const bool is_variable = is.kind == Symbol::Kind::Variable;
    if (before.size != after.size) changed(How::Size, kBreaking);
    if (after.is_read_only && !before.is_read_only && !scoped_name_of(is.name).is_class_data)
      changed(How::ReadOnly, kBreaking);
    if (after.is_protected && !before.is_protected)
      changed(How::Protected, is_variable ? kReview : kCompatible);
    if (before.is_weak != after.is_weak) changed(How::Binding, kCompatible);
    return true;
  }

  void judge_removal(const Symbol& was) {
    const Excuse excuse = excuse_for(was);
    const Level level = excuse == Excuse::None      ? kBreaking
                        : excuse == Excuse::Private ? kReview
                                                    : kCompatible;
    Finding* finding = report(was, {RuleId::SymbolRemoved, level, fact::SymbolRemoved{excuse}});
    if (!finding) return;
    auto& symbols = finding->only_occurrence().symbols;
    symbols.left = std::make_shared<Symbol>(was);
    const auto& heirs = heirs_[scoped_name_of(was.name).qualified()];
    if (!heirs.empty()) symbols.right = std::make_shared<Symbol>(*heirs.front());
  }

  const Library& before_;
  const Library& after_;
  llvm::StringMap<llvm::SmallVector<const Symbol*, 1>> by_link_name_;
  /// The new exports by their names without parameters, which may be what became of a lost one.
  llvm::StringMap<llvm::SmallVector<const Symbol*, 1>> heirs_;
  /// Those with a member that only the library has.
  llvm::StringSet<> compiled_classes_;
  llvm::DenseSet<const Symbol*> taken_;
  std::set<std::pair<llvm::StringRef, RuleId>> reported_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> export_changes(const Library& before, const Library& after,
                                    Matches<const Symbol*>& symbols) {
  return ExportChanges(before, after).run(symbols);
}

}  // namespace abiparity
