#include "audit/kernel/rejection.hpp"

#include "audit/evaluate/value.hpp"

namespace abiparity::audit {
namespace {

bool touches_argument(const Trace& trace) {
  return llvm::any_of(trace.transfers, [](const Transfer& transfer) {
    return transfer.span.region == argument_region;
  });
}

}  // namespace

bool is_rejected(const Trace& native, const Trace& compat) {
  if (llvm::any_of(compat.gaps, [](const Gap& gap) { return gap.takes_command; })) return false;
  if (!compat.succeeds && (native.succeeds || (native.may_succeed && !compat.may_succeed)))
    return true;
  // A handler can answer a stranger with success, and do nothing.
  if (native.recognises_command() && !compat.recognises_command() && !compat.decisions.empty())
    return true;
  if (!native.work.empty() && compat.work.empty() && compat.transfers.empty() &&
      compat.gaps.empty())
    return true;
  const bool needs_data =
      llvm::any_of(native.writes, is_value) || !native.gaps.empty() ||
      llvm::any_of(native.reads, [](const Read& read) { return read.need != Read::Need::Moved; });
  return needs_data && touches_argument(native) && compat.transfers.empty() && compat.gaps.empty();
}

Judgement explain_rejection(ProgramView& programs, const Trace& compat, std::uint32_t user_number,
                            std::uint32_t kernel_number,
                            const std::set<std::string>& native_names) {
  Judgement judgement{
      {.cause = user_number == kernel_number ? CallCause::MissingCase : CallCause::NumberDiffers}};
  // The last test that fails is the one that loses the call, unless one came close.
  const Decision* loss = nullptr;
  for (const Decision& decision : compat.decisions) {
    if (decision.matches) continue;
    if (!loss || !loss->constant ||
        (decision.constant && !native_names.contains(decision.constant.name())))
      loss = &decision;
  }
  if (!loss) {
    if (const Decision* refusal = compat.last_match()) judgement.where = refusal->where;
    return judgement;
  }
  judgement.where = loss->where;
  if (!loss->constant || native_names.contains(loss->constant.name()) ||
      loss->constant->value == user_number)
    return judgement;
  judgement.facts.cause = CallCause::WrongNumber;
  judgement.facts.other = loss->constant.name();
  judgement.facts.other_number = loss->constant->value;
  judgement.facts.kernel_record =
      programs.kernel_record(loss->constant.type(loss->constant->measured));
  if (judgement.facts.kernel_record) judgement.facts.twin = judgement.facts.kernel_record->name;
  return judgement;
}

}  // namespace abiparity::audit
