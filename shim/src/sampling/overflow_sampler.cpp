#include "pmu64/overflow_sampler.hpp"

#include <algorithm>

namespace pmu64 {

struct OverflowSampler::State {
  Sampler sampler;
  OverflowOptions options;
  std::vector<std::uint32_t> numbers;  // Of the group's events, the trigger first.
  std::vector<std::uint64_t> values;

  struct Totals {
    std::uint64_t leader_id = 0;
    std::vector<std::uint64_t> last;
  };
  std::vector<Totals> by_ring;

  void compute_values(const ReadValues& totals, Totals& known) {
    if (totals.size() == 0) return;
    // A CPU that comes back online has new events, which start from 0.
    if (known.leader_id != totals[0].id)
      known = {totals[0].id, std::vector(values.size(), std::uint64_t{0})};
    std::vector<std::uint64_t>& last = known.last;
    // One kind of core leaves out the events of another.
    const bool is_whole = totals.size() == numbers.size();
    if (!is_whole) std::ranges::fill(values, 0);
    for (std::uint32_t member = 0; member < totals.size() && member < numbers.size(); ++member) {
      const std::uint32_t number =
          numbers[is_whole ? member : sampler.index_of(totals[member].id).value_or(member)];
      const std::uint64_t total = totals[member].value;
      const std::uint64_t previous = std::exchange(last[member], total);
      if (!options.recorded.test(number)) continue;
      values[number] = options.since_last.test(number) ? total - previous : total;
    }
  }
};

OverflowSampler::OverflowSampler(std::unique_ptr<State> state) : state_(std::move(state)) {}
OverflowSampler::OverflowSampler(OverflowSampler&&) noexcept = default;
OverflowSampler& OverflowSampler::operator=(OverflowSampler&&) noexcept = default;
OverflowSampler::~OverflowSampler() = default;

Result<OverflowSampler> OverflowSampler::open(const EventGroup& events,
                                              const OverflowOptions& options,
                                              const Target& target) {
  const auto invalid = [](const char* cause) { return Error{Errc::invalid_argument, cause}; };
  constexpr std::uint32_t most = decltype(options.recorded)::size();
  const auto count = static_cast<std::uint32_t>(events.size());
  if (count > most) return invalid("an overflow sampler takes up to 64 events");
  if (options.trigger >= count || options.recorded.next(count) != most) {
    return invalid("the trigger or a recorded event has a number past the last event");
  }
  if ((options.since_last & ~options.recorded).any()) {
    return invalid("since_last picks an event that is not recorded");
  }
  if (target.follows_children() || options.sampling.mode != RingMode::forward) {
    return invalid("recording counters takes a forward ring, and threads or CPUs as the target");
  }

  std::vector<std::uint32_t> numbers{options.trigger};
  EventGroup group{events[options.trigger]};
  for (std::uint32_t number = 0; number < count; ++number) {
    if (number == options.trigger || !options.recorded.test(number)) continue;
    numbers.push_back(number);
    group.push_back(events[number]);
    group.back().attr.sample_period = 0;
    group.back().attr.flags &= ~wire::attr_flag::freq;
  }
  SamplerOptions sampling = options.sampling;
  sampling.fields |= wire::sample_field::read;
  auto sampler = Sampler::open({group}, target, sampling);
  if (!sampler) return sampler.error();
  return OverflowSampler(std::make_unique<State>(
      State{std::move(*sampler), options, std::move(numbers), std::vector<std::uint64_t>(count)}));
}

Sampler& OverflowSampler::sampler() { return state_->sampler; }

Result<void> OverflowSampler::drain(const Visitor& visit) {
  State& state = *state_;
  const Decoder& decoder = state.sampler.decoder();
  state.by_ring.resize(state.sampler.rings().size());
  auto known = state.by_ring.begin();
  Result<void> checked;
  for (Ring& ring : state.sampler.rings()) {
    auto drained = ring.drain([&](Record record) {
      if (const auto sample = decoder.sample(record)) {
        state.compute_values(sample->read_values(), *known);
        visit(*sample, state.values);
      } else if (checked) {
        checked = decoder.check(record);
      }
    });
    if (!drained) return drained;
    ++known;
  }
  return checked;
}

}  // namespace pmu64
