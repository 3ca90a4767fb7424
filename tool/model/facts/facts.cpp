#include "model/facts/facts.hpp"

namespace abiparity {
namespace {

FactsPtr shared(Facts facts) { return std::make_shared<const Facts>(std::move(facts)); }

}  // namespace

FactsPtr facts_of(LayoutFacts facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(ConstantFacts facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(SpecFacts facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(ChangeFacts facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(CallFacts facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(MirrorFault facts) { return shared({std::move(facts)}); }
FactsPtr facts_of(ProgramFault facts) { return shared({std::move(facts)}); }

const ChangeFacts& change_in(const Occurrence& occurrence) {
  return std::get<ChangeFacts>(occurrence.facts->family);
}

}  // namespace abiparity
