// The samples of a recording as tables of places, stacks and threads that refer to each other by
// number, which is how other viewers' formats store them.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "pmu64/profile.hpp"

namespace pmu64::monitor {

/// Its names last as long as the Profile.
class SampleTable {
 public:
  struct Line {
    std::string_view function;
    SourcePosition source;
  };
  /// One address.
  struct Place {
    std::string_view object;
    std::uint64_t offset = 0;
    bool in_kernel = false;
    std::vector<Line> lines;  ///< Innermost first; all but the last were inlined.
  };
  static constexpr std::uint32_t no_stack = UINT32_MAX;
  struct Stack {
    std::uint32_t caller;  ///< An earlier stack, or no_stack.
    std::uint32_t place;
  };
  struct Thread {
    std::uint32_t pid;
    std::uint32_t tid;
    std::string_view command;
  };
  struct Sample {
    std::uint32_t thread;
    std::uint32_t stack;
    std::uint32_t event;
    std::uint64_t time;
    std::uint64_t period;
  };

  explicit SampleTable(Profile& profile) : profile_(profile) {}

  /// Enters its thread, places and stack. It keeps no samples, since not every format needs them.
  Sample add(const ResolvedSample& sample);

  std::vector<Place> places;
  std::vector<Stack> stacks;
  std::vector<Thread> threads;  ///< One for each name that a thread has had.

 private:
  // Profile stores each name once, so the addresses of the names say enough.
  struct PlaceKey {
    const void* object;
    const void* symbol;
    std::uint64_t offset;
    bool is_return_address;
    bool operator==(const PlaceKey&) const = default;
  };
  struct PlaceHash {
    std::size_t operator()(const PlaceKey& key) const {
      return static_cast<std::size_t>(key.offset) * 31 +
             reinterpret_cast<std::uintptr_t>(key.object);
    }
  };

  std::uint32_t place_of(std::span<const Location> frames);
  std::uint32_t stack_of(std::uint32_t caller, std::uint32_t place);

  Profile& profile_;
  std::unordered_map<PlaceKey, std::uint32_t, PlaceHash> place_numbers_;
  std::unordered_map<std::uint64_t, std::uint32_t> stack_numbers_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, const char*>, std::uint32_t> thread_numbers_;
};

bool is_off_cpu(const RecordedEvent& event);
/// Whether the event's periods are nanoseconds.
bool counts_time(const RecordedEvent& event);

}  // namespace pmu64::monitor
