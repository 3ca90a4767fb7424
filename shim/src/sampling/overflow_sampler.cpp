#include "pmu64/overflow_sampler.hpp"

namespace pmu64 {

struct OverflowSampler::State {
  Sampler sampler;
  OverflowOptions options;
  std::vector<std::uint32_t> numbers;  // Of the group's events, the trigger first.
  std::vector<std::uint64_t> values;
  std::vector<std::uint64_t> last_totals;  // A row of the group's size for each ring.

  void compute_values(const ReadValues& totals, std::uint64_t* last) {
    for (std::uint32_t member = 0; member < totals.size() && member < numbers.size(); ++member) {
      const std::uint32_t number = numbers[member];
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
  std::vector<std::uint64_t> last_totals(sampler->rings().size() * group.size());
  return OverflowSampler(
      std::make_unique<State>(State{std::move(*sampler), options, std::move(numbers),
                                    std::vector<std::uint64_t>(count), std::move(last_totals)}));
}

Sampler& OverflowSampler::sampler() { return state_->sampler; }

Result<void> OverflowSampler::drain(const Visitor& visit) {
  State& state = *state_;
  const Decoder& decoder = state.sampler.decoder();
  std::uint64_t* last = state.last_totals.data();
  Result<void> checked;
  for (Ring& ring : state.sampler.rings()) {
    auto drained = ring.drain([&](Record record) {
      if (const auto sample = decoder.sample(record)) {
        state.compute_values(sample->read_values(), last);
        visit(*sample, state.values);
      } else if (checked) {
        checked = decoder.check(record);
      }
    });
    if (!drained) return drained;
    last += state.numbers.size();
  }
  return checked;
}

}  // namespace pmu64
