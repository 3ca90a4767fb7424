// Proves one native call for each kind of 32-bit program. Two kinds that send the same number the
// same way, and lay out alike all that the first proof met, share that proof.

#pragma once

#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

class Proofs {
 public:
  /// `dispatch` is null for a call without a command.
  Proofs(Linker& linker, ProgramView& programs, Locator& locator, Route native,
         const Dispatch* dispatch)
      : linker_(linker),
        programs_(programs),
        locator_(locator),
        native_(std::move(native)),
        dispatch_(dispatch) {}

  /// One that is not worn.
  Prover& prover(const Abi& kernel);
  Proof prove(const CompatCall& call);

 private:
  bool holds_for(const CompatCall& call, const CompatCall& earlier, const Proof& proof);

  Linker& linker_;
  ProgramView& programs_;
  Locator& locator_;
  Route native_;
  const Dispatch* dispatch_;
  std::optional<Prover> prover_;
  std::vector<std::pair<CompatCall, Proof>> made_;
};

}  // namespace abiparity::audit
