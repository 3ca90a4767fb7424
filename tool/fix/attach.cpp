// Shows proven fixes with the findings of `check` that they mend.

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/StringSaver.h>

#include "fix/mend.hpp"

namespace abiparity {
namespace {

constexpr std::size_t most_named = 3;

std::string place_of(const Edit& edit) { return text("{0}:{1}", edit.at.path(), edit.at.offset); }

/// Joins fixes that change one record, one constant or one piece of text.
llvm::EquivalenceClasses<llvm::StringRef> related(const std::vector<Fix>& fixes,
                                                  llvm::StringSaver& places) {
  llvm::EquivalenceClasses<llvm::StringRef> classes;
  for (const Fix& fix : fixes) {
    classes.insert(fix.subject.name);
    for (const std::string& name : fix.affects) classes.unionSets(fix.subject.name, name);
    for (const Edit& edit : fix.edits) {
      if (edit.length > 0) classes.unionSets(fix.subject.name, places.save(place_of(edit)));
    }
    if (!fix.widens_macros) continue;
    for (const Fix& other : fixes) {
      if (other.widens_arrays && other.subject.file == fix.subject.file) {
        classes.unionSets(fix.subject.name, other.subject.name);
      }
    }
  }
  return classes;
}

std::string advice_of(const Fix& fix, std::vector<std::string> partners) {
  std::string advice = llvm::join(fix.steps, "; ");
  if (partners.size() > most_named + 1) {
    partners[most_named] = text("{0} more", partners.size() - most_named);
    partners.resize(most_named + 1);
  }
  if (!partners.empty()) advice += "; mend with it " + llvm::join(partners, ", ");
  std::vector<std::string> notes(fix.effects.begin(),
                                 llvm::find_if_not(fix.effects, [&](llvm::StringRef effect) {
                                   return effect.starts_with("'" + fix.subject.name + "'");
                                 }));
  llvm::append_range(notes, fix.cautions);
  return notes.empty() ? advice : text("{0} ({1})", advice, llvm::join(notes, "; "));
}

}  // namespace

void attach_fixes(const Mending& mending, std::vector<Finding>& findings) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver places(memory);
  const llvm::EquivalenceClasses<llvm::StringRef> classes = related(mending.fixes, places);
  std::map<llvm::StringRef, std::vector<const Fix*>> groups;
  std::map<Subject, const Fix*> fixes;
  for (const Fix& fix : mending.fixes) {
    fixes[fix.subject] = &fix;
    groups[classes.getLeaderValue(fix.subject.name)].push_back(&fix);
  }
  for (Finding& finding : findings) {
    if (finding.level == Level::Note) continue;
    const Fix* fix = fixes[subject_of(finding)];
    if (!fix) continue;
    std::vector<std::string> partners;
    PendingEdits together = mending.pending.emptied();
    for (const Fix* other : groups.at(classes.getLeaderValue(fix->subject.name))) {
      together.add(other->edits);
      if (other != fix) partners.push_back("'" + other->subject.name + "'");
    }
    finding.cure = {advice_of(*fix, std::move(partners)), together.edits()};
  }
}

}  // namespace abiparity
