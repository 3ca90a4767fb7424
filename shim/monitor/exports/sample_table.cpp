#include "sample_table.hpp"

namespace pmu64::monitor {

std::uint32_t SampleTable::place_of(std::span<const Location> frames) {
  const Location& outer = frames.back();
  const void* object = outer.object.data();
  const void* symbol = outer.symbol.data();
  const PlaceKey key{object, symbol, outer.file_offset, outer.is_return_address};
  const auto [known, is_new] = place_numbers_.try_emplace(key, places.size());
  if (!is_new) return known->second;
  Place& place =
      places.emplace_back(Place{outer.object, outer.file_offset, outer.mode == CpuMode::kernel});
  for (const Location& frame : frames) {
    place.lines.push_back(
        {frame.symbol.empty() ? "[unknown]" : frame.symbol, profile_.source_position(frame)});
  }
  return known->second;
}

std::uint32_t SampleTable::stack_of(std::uint32_t caller, std::uint32_t place) {
  const auto [known, is_new] =
      stack_numbers_.try_emplace(std::uint64_t{caller} << 32 | place, stacks.size());
  if (is_new) stacks.push_back({caller, place});
  return known->second;
}

SampleTable::Sample SampleTable::add(const ResolvedSample& sample) {
  std::uint32_t stack = no_stack;
  if (sample.stack_end != StackEnd::complete) {
    static const Location truncation{.symbol = "[truncated]"};
    stack = stack_of(stack, place_of({&truncation, 1}));
  }
  for (std::size_t end = sample.frames.size(), first = end; end > 0; end = first) {
    for (--first; first > 0 && sample.frames[first - 1].is_inlined;) --first;
    stack = stack_of(stack, place_of(sample.frames.subspan(first, end - first)));
  }
  const Thread thread{sample.sample.pid(), sample.sample.tid(), sample.command};
  const auto [known, is_new] =
      thread_numbers_.try_emplace({thread.pid, thread.tid, thread.command.data()}, threads.size());
  if (is_new) threads.push_back(thread);
  return {known->second, stack, sample.event, sample.sample.time(), sample.period};
}

bool is_off_cpu(const RecordedEvent& event) { return event.name.starts_with("offcpu-time"); }

bool counts_time(const RecordedEvent& event) {
  constexpr std::uint64_t task_clock = 1;
  return (event.attr.type == wire::event_type::software && event.attr.config <= task_clock) ||
         is_off_cpu(event);
}

}  // namespace pmu64::monitor
