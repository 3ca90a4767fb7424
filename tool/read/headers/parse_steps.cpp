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
  open_.offset = manager_.getNextLocalOffset();
  open_.declarations = declarations_.size();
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

/// A macro that was defined again in the same words, as by a second parse of its file, is as good.
bool ParseLog::still_holds(const Meaning& meaning) const {
  const Meaning now = meaning_of(meaning.name);
  if (now.declarations != meaning.declarations) return false;
  return now.macro == meaning.macro ||
         (now.macro && meaning.macro && !now.macro->isBuiltinMacro() &&
          !meaning.macro->isBuiltinMacro() &&
          now.macro->isIdenticalTo(*meaning.macro, preprocessor_, /*Syntactically=*/false));
}

bool ParseLog::is_of_this_step(const clang::Decl& declaration) const {
  const Offset offset = declaration.getLocation().getRawEncoding() & (~Offset{0} >> 1);
  const auto after =
      llvm::partition_point(open_.inner, [&](const auto& it) { return it.second <= offset; });
  return offset >= open_.offset && (after == open_.inner.end() || offset < after->first);
}

/// To declare something again, or to complete another step's `struct x`, changes that one for good.
void ParseLog::count_if_lasting(const clang::Decl& declaration) {
  if (!is_of_this_step(*declaration.getCanonicalDecl())) ++totals_.lasting_changes;
}

/// A step can declare only the names that it has met.
void ParseLog::end_step() {
  if (!sema_) return;
  for (const Meaning& meaning : open_.meanings) {
    if (!meaning.name->getFETokenInfo()) continue;
    for (clang::NamedDecl* declaration : sema_->IdResolver.decls(meaning.name)) {
      if (!is_of_this_step(*declaration)) continue;
      scoped_.push_back(declaration);
      count_if_lasting(*declaration);
    }
  }
  for (const clang::Decl* declaration : llvm::drop_begin(declarations_, open_.declarations))
    count_if_lasting(*declaration);
  open_.met.clear();
  open_.meanings.clear();
  open_.skipped_once.clear();
  open_.inner.clear();
  track_names(*sema_);
}

void ParseLog::within_step(llvm::function_ref<const Step*()> work) {
  for (const clang::Decl* declaration : llvm::drop_begin(declarations_, open_.declarations))
    count_if_lasting(*declaration);
  OpenStep outer = std::exchange(open_, {});
  track_names(*sema_);
  const Offset begin = open_.offset;
  const Step* inner = work();
  open_ = std::move(outer);
  open_.inner.emplace_back(begin, manager_.getNextLocalOffset());
  open_.declarations = declarations_.size();
  if (!inner) return;
  for (const Meaning& meaning : inner->meanings) {
    if (open_.met.insert(meaning.name).second) open_.meanings.push_back(meaning);
  }
  llvm::append_range(open_.skipped_once, inner->skipped_once);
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
  Step step{open_.meanings, open_.skipped_once};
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
      !llvm::all_of(step.meanings, [&](const Meaning& it) { return still_holds(it); })) {
    return false;
  }
  for (MacroChange change : step.macros) {
    change.before = preprocessor_.getMacroInfo(change.name);
    macros_.push_back(change);
    apply(change.name, change.after);
  }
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
