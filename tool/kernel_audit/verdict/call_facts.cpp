#include "kernel_audit/verdict/call_facts.hpp"

namespace abiparity::audit {

CallFacts located_facts(Proof proof, Locator& locator, const symbolic::Where& fallback) {
  CallFacts facts = std::move(proof.diagnosis.facts);
  if (facts.cause == CallCause::Agrees || facts.cause == CallCause::Converted) return facts;
  symbolic::Where where = proof.diagnosis.where;
  if (!where.file || !where.place.line || where.file->is_built_in)
    where = {fallback.file, fallback.place};
  facts.location = verdict_of(facts.cause) == CallVerdict::Unknown
                       ? locator.brief(*where.file, where.place)
                       : locator.quoted(*where.file, where.place);
  for (std::uint32_t frame = where.frame; frame != 0 && frame < proof.frames.size();
       frame = proof.frames[frame].caller.frame) {
    const code::SymbolRef function = proof.frames[frame].function;
    if (!function.file->is_built_in)
      facts.path.insert(facts.path.begin(),
                        {function.name(), locator.brief(*function.file, function->place)});
  }
  return facts;
}

int weight_of(const CallFacts& facts) {
  constexpr int by_verdict[] = {0, 1, 3, 3, 2};
  return by_verdict[static_cast<int>(verdict_of(facts.cause))];
}

std::optional<CallFacts> for_either_time(
    ProgramView& programs, AbiPair pair,
    llvm::function_ref<std::optional<CallFacts>(Program)> judge) {
  programs.met_time();
  std::optional<CallFacts> narrow = judge({pair, false});
  const bool is_out_of_reach =
      narrow && narrow->cause >= CallCause::TooDeep && narrow->cause <= CallCause::TooHard;
  if (!narrow || !programs.met_time() || is_out_of_reach) return narrow;
  std::optional<CallFacts> wide = judge({pair, true});
  if (!wide) return narrow;
  const bool is_wide_worse = weight_of(*wide) > weight_of(*narrow);
  const bool holds_for_one =
      weight_of(*wide) != weight_of(*narrow) && std::max(weight_of(*wide), weight_of(*narrow)) > 1;
  if (is_wide_worse) narrow = std::move(wide);
  if (holds_for_one) narrow->time_bits = is_wide_worse ? 64 : 32;
  return narrow;
}

}  // namespace abiparity::audit
