// The half of ParseLog that takes a parse back, and does it again. The syntax tree is never freed,
// so a declaration that leaves the scope is gone, and one that returns to it is as it was.

#include "read/headers/parse_log.hpp"

namespace abiparity {
namespace {

template <typename T>
std::vector<T> from(const std::vector<T>& list, std::size_t first) {
  return llvm::ArrayRef(list).drop_front(first);
}

}  // namespace

void ParseLog::track_names(clang::Sema& sema) {
  sema_ = &sema;
  step_offset_ = manager_.getNextLocalOffset();
  step_declarations_ = declarations_.size();
}

clang::HeaderFileInfo& ParseLog::info_of(clang::FileEntryRef file) {
  return preprocessor_.getHeaderSearchInfo().getFileInfo(file);
}

ParseLog::Meaning ParseLog::meaning_of(clang::IdentifierInfo* name) const {
  Meaning meaning{name, preprocessor_.getMacroInfo(name), 0};
  if (!name->getFETokenInfo()) return meaning;
  for (const clang::NamedDecl* declaration : sema_->IdResolver.decls(name))
    meaning.declarations += llvm::hash_value(declaration);
  return meaning;
}

/// A step can declare only the names that it has met.
void ParseLog::end_step() {
  if (!sema_) return;
  const auto is_new = [&](const clang::Decl* declaration) {
    constexpr auto offset_mask = ~clang::SourceLocation::UIntTy{0} >> 1;
    return (declaration->getLocation().getRawEncoding() & offset_mask) >= step_offset_;
  };
  // To declare something again, or to complete an earlier `struct x`, changes that one for good.
  const auto count_if_lasting = [&](const clang::Decl* declaration) {
    totals_.lasting_changes += unsigned{!is_new(declaration->getCanonicalDecl())};
  };
  for (const Meaning& meaning : meanings_) {
    if (!meaning.name->getFETokenInfo()) continue;
    for (clang::NamedDecl* declaration : sema_->IdResolver.decls(meaning.name)) {
      if (!is_new(declaration)) continue;
      scoped_.push_back(declaration);
      count_if_lasting(declaration);
    }
  }
  llvm::for_each(llvm::drop_begin(declarations_, step_declarations_), count_if_lasting);
  met_.clear();
  meanings_.clear();
  skipped_once_.clear();
  track_names(*sema_);
}

ParseLog::Mark ParseLog::mark() {
  end_step();
  return {
      macros_.size(), visits_.size(),           inclusions_.size(),         declarations_.size(),
      scoped_.size(), conditions_.forks.size(), conditions_.skipped.size(), totals_};
}

void ParseLog::apply(clang::IdentifierInfo* name, clang::MacroInfo* macro) {
  if (macro) {
    preprocessor_.appendDefMacroDirective(name, macro);
  } else {
    preprocessor_.appendMacroDirective(
        name, new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(origin()));
  }
}

void ParseLog::set_macro(clang::IdentifierInfo* name, clang::MacroInfo* macro) {
  macros_.push_back({name, preprocessor_.getMacroInfo(name), macro, nullptr});
  apply(name, macro);
}

bool ParseLog::undo(const Mark& mark) {
  end_step();
  if (!sema_ || totals_.lasting_changes != mark.totals.lasting_changes) return false;
  for (; scoped_.size() > mark.scoped; scoped_.pop_back()) {
    sema_->TUScope->RemoveDecl(scoped_.back());
    sema_->IdResolver.RemoveDecl(scoped_.back());
  }
  for (; macros_.size() > mark.macros; macros_.pop_back())
    apply(macros_.back().name, macros_.back().before);
  for (; visits_.size() > mark.visits; visits_.pop_back()) {
    if (!visits_.back().is_first) continue;
    const clang::FileEntryRef entry = visits_.back().entry;
    info_of(entry).isPragmaOnce = false;
    preprocessor_.getIncludedFiles().erase(entry);
    visited_.erase(entry);
  }
  inclusions_.resize(mark.inclusions);
  declarations_.resize(mark.declarations);
  conditions_.forks.resize(mark.forks);
  conditions_.skipped.resize(mark.skipped);
  totals_ = mark.totals;
  track_names(*sema_);
  return true;
}

std::optional<ParseLog::Step> ParseLog::record(llvm::function_ref<void()> parse) {
  const Mark start = mark();
  parse();
  Step step{meanings_, skipped_once_};
  end_step();
  if (totals_.lasting_changes != start.totals.lasting_changes) return std::nullopt;
  step.macros = from(macros_, start.macros);
  step.visits = from(visits_, start.visits);
  step.inclusions = from(inclusions_, start.inclusions);
  step.declarations = from(declarations_, start.declarations);
  step.scoped = from(scoped_, start.scoped);
  step.forks = from(conditions_.forks, start.forks);
  step.skipped = from(conditions_.skipped, start.skipped);
  step.totals = {totals_.expanded_tokens - start.totals.expanded_tokens,
                 totals_.included_bytes - start.totals.included_bytes, totals_.lasting_changes};
  for (Visit& visit : step.visits) {
    visit.is_pragma_once = info_of(visit.entry).isPragmaOnce;
    if (visit.is_pragma_once) std::erase(step.skipped_once, visit.entry);
  }
  return step;
}

bool ParseLog::redo(const Step& step) {
  end_step();
  // A pragma since then, such as pack, may give the same text another meaning.
  if (step.totals.lasting_changes != totals_.lasting_changes) return false;
  const auto is_barred = [&](clang::FileEntryRef file) { return info_of(file).isPragmaOnce != 0; };
  if (!llvm::all_of(step.skipped_once, is_barred) ||
      llvm::any_of(step.visits, [&](const Visit& it) { return is_barred(it.entry); }) ||
      llvm::any_of(step.meanings, [&](const Meaning& it) { return meaning_of(it.name) != it; })) {
    return false;
  }
  for (const MacroChange& change : step.macros) apply(change.name, change.after);
  for (clang::NamedDecl* declaration : step.scoped) {
    sema_->TUScope->AddDecl(declaration);
    sema_->IdResolver.AddDecl(declaration);
  }
  for (Visit visit : step.visits) {
    visit.is_first = visited_.insert(visit.entry).second;
    info_of(visit.entry).isPragmaOnce = visit.is_pragma_once;
    preprocessor_.markIncluded(visit.entry);
    visits_.push_back(visit);
  }
  llvm::append_range(macros_, step.macros);
  llvm::append_range(inclusions_, step.inclusions);
  llvm::append_range(declarations_, step.declarations);
  llvm::append_range(scoped_, step.scoped);
  llvm::append_range(conditions_.forks, step.forks);
  llvm::append_range(conditions_.skipped, step.skipped);
  totals_.expanded_tokens += step.totals.expanded_tokens;
  totals_.included_bytes += step.totals.included_bytes;
  track_names(*sema_);
  return true;
}

}  // namespace abiparity
