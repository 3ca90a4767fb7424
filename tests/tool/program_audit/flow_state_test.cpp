// Holds FlowState against a plain map, under random changes.

#include "program_audit/flow_state.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace abiparity::test {
namespace {

using Model = std::map<Place, std::uint64_t>;

TEST(FlowState, AgreesWithAMapAndLeavesItsCopiesAlone) {
  std::mt19937 random(19);
  // Places are only compared, so any addresses serve.
  const std::array<char, 6> declarations{};
  std::vector<std::pair<FlowState, Model>> versions(1);
  for (int step = 0; step < 3000; ++step) {
    Place place(1 + random() % 3);
    for (auto& it : place)
      it = reinterpret_cast<const clang::ValueDecl*>(&declarations[random() % 6]);
    auto [state, model] =
        versions[versions.size() - 1 - random() % std::min<std::size_t>(versions.size(), 3)];
    if (random() % 8 == 0) {
      state.forget(place);
      std::erase_if(model, [&](const auto& it) {
        return llvm::ArrayRef(it.first).take_front(place.size()) == llvm::ArrayRef(place);
      });
    } else {
      state.set(place, {.largest = model[place] = random() % 3});
    }
    for (const auto& [known, largest] : model) ASSERT_EQ(state.find(known)->largest, largest);

    const auto& [other, other_model] = versions[random() % versions.size()];
    std::vector<Model::value_type> differing;
    std::ranges::set_symmetric_difference(model, other_model, std::back_inserter(differing));
    const auto places = llvm::make_first_range(differing);
    std::set<Place> visited;
    state.for_each_difference(other,
                              [&](const Place& it) { EXPECT_TRUE(visited.insert(it).second); });
    ASSERT_EQ(visited, std::set<Place>(places.begin(), places.end()));
    versions.emplace_back(state, model);
  }
}

}  // namespace
}  // namespace abiparity::test
