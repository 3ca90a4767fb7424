// Every family of facts. A rule includes only its own family; report/words/ includes this.

#pragma once

#include "model/facts/call.hpp"
#include "model/facts/change.hpp"
#include "model/facts/constant.hpp"
#include "model/facts/layout.hpp"
#include "model/facts/mirror.hpp"
#include "model/facts/program.hpp"
#include "model/facts/spec.hpp"

namespace abiparity {

struct Facts {
  std::variant<LayoutFacts, ConstantFacts, SpecFacts, ChangeFacts, CallFacts, MirrorFault,
               ProgramFault>
      family;
};

}  // namespace abiparity
