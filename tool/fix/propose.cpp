#include "fix/propose.hpp"

#include <llvm/ADT/STLExtras.h>

#include "fix/kept_side.hpp"
#include "model/facts/facts.hpp"
#include "model/rule_ids.hpp"
#include "report/words/words.hpp"

namespace abiparity {
namespace {

const Location* location_of(const DeclarationIndex& index, const SidePtr& side,
                            const Subject& subject) {
  if (const RecordPtr record = index.record(side, subject)) return &record->location;
  const Constant* constant = index.constant(side, subject);
  return constant ? &constant->location : nullptr;
}

void append_new(std::vector<std::string>& to, const std::vector<std::string>& from) {
  for (const std::string& words : from) {
    if (!llvm::is_contained(to, words)) to.push_back(words);
  }
}

}  // namespace

Proposer::Text& Proposer::text_of(const SourcePtr& source) {
  Text*& text = text_by_file_[source];
  if (!text) text = &texts_.try_emplace(source->content, source).first->second;
  return *text;
}

Expected<std::vector<Proposer::Copies>> Proposer::copies_of(const Finding& finding,
                                                            const DeclarationIndex& index) {
  std::vector<Copies> all;
  for (const SidePair& pair : pairs_) {
    const Location* moved = location_of(index, moved_side(pair), subject_of(finding));
    const Location* kept = location_of(index, kept_side(pair), subject_of(finding));
    const bool has_finding = llvm::is_contained(finding.scopes(), pair.name());
    if (!moved || !kept || &text_of(moved->source) != &text_of(kept->source)) {
      if (!has_finding) continue;
      if (!moved && !kept) return fail("its header is not among those that were named");
      return fail("{0} and {1} do not share one declaration of it", pair.user->label,
                  pair.kernel->label);
    }
    if (kept->source->foreign || moved->source->foreign) {
      if (has_finding) return fail("it is declared in someone else's header");
      continue;
    }
    auto copies = llvm::find_if(
        all, [&](const Copies& c) { return &text_of(c.files.front()) == &text_of(kept->source); });
    if (copies == all.end()) copies = all.emplace(all.end());
    copies->files.insert(copies->files.end(), {kept->source, moved->source});
    // A pair with the finding goes first, since its layout leads the plan.
    copies->pairs.insert(
        has_finding && !copies->has_finding ? copies->pairs.begin() : copies->pairs.end(), pair);
    copies->has_finding |= has_finding;
  }
  std::erase_if(all, [](const Copies& copies) { return !copies.has_finding; });
  return all;
}

Expected<Plan> Proposer::plan(const Copies& copies, const DeclarationIndex& index,
                              const HeaderStyle& style, const Fix& fix) {
  const Tokens& tokens = text_of(copies.files.front()).tokens;
  const SidePair& first = copies.pairs.front();
  if (!uses_) uses_.emplace(*kept_side(first));
  const SourceFile& home = *copies.files.front();
  if (!index.record(kept_side(first), fix.subject)) {
    const Constant* moved = index.constant(moved_side(first), fix.subject);
    if (!moved) return fail("it is a record on one side only");
    Expected<Plan> plan = plan_constant(*moved, *index.constant(kept_side(first), fix.subject),
                                        tokens, style, options_.name_pointee);
    if (!plan || moved->is_ioctl) return plan;
    plan->edited_macros.push_back(moved->name);
    if (Error error = check_uses(*plan, nullptr, home, fix)) return error;
    return plan;
  }
  std::vector<RecordSides> sides;
  for (const SidePair& pair : copies.pairs) {
    sides.push_back(
        {index.record(moved_side(pair), fix.subject), index.record(kept_side(pair), fix.subject)});
    if (!sides.back().moved || !sides.back().kept) return fail("it is a record on one side only");
  }
  if (std::optional<Plan> plan = plan_conditionals(sides.front(), tokens)) return std::move(*plan);
  Expected<Plan> plan = plan_record(sides, tokens, style);
  if (!plan) return plan;
  if (const auto list = uses_->find_initializer(*sides.front().kept, fix.affects);
      list && plan->shifts_initializers) {
    plan = plan_record(sides, tokens, style,
                       text("a new member could shift the initializer at {0}", *list));
    if (!plan) return plan;
  }
  if (Error error = check_uses(*plan, sides.front().kept.get(), home, fix)) return error;
  return plan;
}

/// The proof compiles functions. It cannot tell what a macro or a template does with a new type.
Error Proposer::check_uses(const Plan& plan, const Record* record, const SourceFile& home,
                           const Fix& fix) {
  uses_->add(home.name, home.content);
  const auto refusal = [](const std::string& use, const std::string& name) {
    return fail("{0} uses '{1}', and would have to change with its type", use, name);
  };
  for (const std::string& member : plan.retyped) {
    if (const auto use = uses_->find(*record, member, fix.affects)) return refusal(*use, member);
  }
  for (const std::string& macro : plan.edited_macros) {
    if (const auto use = uses_->find_macro(macro, plan.edited_macros)) return refusal(*use, macro);
  }
  return Error::success();
}

Error Proposer::propose(const Finding& finding, const DeclarationIndex& index,
                        const PendingEdits& pending, Fix& fix) {
  if (finding.rule == RuleId::EnumSize) return fail("only its author can choose values that fit");
  if (finding.rule == RuleId::OneSidedConstant && finding.level == Level::Warning) {
    return fail("an #if gives it to one side only");
  }
  if (finding.rule == RuleId::OneSidedHeader) return fail("the header exists on one side only");
  for (const Occurrence& occurrence : finding.occurrences) {
    const auto& [left, right] = occurrence.records;
    if (left && (left->name != right->name || left->location.file() != right->location.file())) {
      return fail("{0} and {1} do not share one declaration of it", occurrence.sides.left->label,
                  occurrence.sides.right->label);
    }
  }
  for (const Occurrence& occurrence : finding.occurrences) {
    const auto* layout = std::get_if<LayoutFacts>(&occurrence.facts->family);
    const auto* member = std::get_if<fact::MemberAlignment>(layout);
    const auto* tail = std::get_if<fact::TailPadding>(layout);
    if ((member && member->in_twin) || (tail && tail->in_twin)) {
      return fail("it repeats a 32-bit layout, so its 64-bit members need compat_u64, not padding");
    }
  }
  auto all = copies_of(finding, index);
  if (!all) return all.takeError();

  for (const Copies& copies : *all) {
    Text& original = text_of(pending.original(copies.files.front()));
    if (!original.style) original.style.emplace(original.tokens);
    Expected<Plan> planned = plan(copies, index, *original.style, fix);
    if (!planned) return planned.takeError();
    if (planned->splices.empty())
      return fail("no edit is known for this: {0}", words_for(finding).message);

    std::set<std::string> paths;
    for (const SourcePtr& file : copies.files) {
      if (!paths.insert(pending.real_path(*file)).second) continue;
      const std::optional<Splice>& include = original.style->missing_include();
      if (include && planned->uses_integer_types) {
        fix.edits.push_back(edit_of(pending.original(file), *include));
      }
      for (const Splice& splice : planned->splices) {
        const std::optional<Edit> edit = pending.against_original(file, splice);
        if (!edit) return fail("after the edit, {0}", words_for(finding).message);
        fix.edits.push_back(*edit);
      }
    }
    append_new(fix.steps, planned->steps);
    append_new(fix.cautions, planned->cautions);
    fix.widens_arrays |= planned->widens_arrays;
    fix.widens_macros |= planned->widens_macros;
  }
  return Error::success();
}

}  // namespace abiparity
