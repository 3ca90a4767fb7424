// Adds up the samples of one event by their stacks. Its size depends on how many stacks differ, not
// on how many samples there are. Every format of `pmu64 report` is a walk over it.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "sample_filter.hpp"

namespace pmu64::monitor {

/// What tells two frames apart.
struct FrameKeys {
  bool command = true;
  bool object = true;
  bool symbol = true;
  bool mode = true;
  bool inlining = false;  ///< Whether a function's inlined copies differ from the function itself.
  bool source = false;
  bool pid = false;
  bool tid = false;
  bool cpu = false;
};

/// Names last as long as the Profile. One that is not among the keys is empty.
struct FrameName {
  enum class Kind : std::uint8_t { command, truncation, user, kernel };

  std::string_view symbol;  ///< Or the command.
  std::string_view object;
  Kind kind = Kind::user;
  bool is_inlined = false;
  bool is_left_out = false;  ///< By the filter of objects and symbols.
  std::string_view source;   ///< A path; without a line, the function.
  std::uint32_t line = 0;
  std::array<std::uint32_t, 3> task{};  ///< A command's process, thread and CPU.

  bool is_code() const { return kind == Kind::user || kind == Kind::kernel; }
  auto operator<=>(const FrameName&) const = default;
};

class CallTree {
 public:
  struct Weight {
    std::uint64_t samples = 0;
    std::uint64_t period = 0;
    void operator+=(const Weight& more) {
      samples += more.samples;
      period += more.period;
    }
  };
  struct Node {
    const FrameName& name;
    Weight self;
    Weight total;
    std::size_t depth;  ///< 0 for a command, under which its stacks hang.
  };
  using Visitor = std::function<void(const Node&)>;

  /// The key `source` takes the profile. With a filter, it marks the frames that that leaves out.
  explicit CallTree(FrameKeys keys, Profile* profile = nullptr,
                    const FilterOptions* filter = nullptr)
      : keys_(keys), profile_(profile), filter_(filter) {}

  void add(const ResolvedSample& sample);
  /// For a sample that is not shown, but of which shares are taken too.
  void add_to_total(const ResolvedSample& sample);
  const Weight& total() const { return total_; }
  /// What stacks are drawn and folded by: the period or, where all samples have one, their number.
  std::uint64_t weight_of(const Weight& weight) const {
    return periods_differ_ ? weight.period : weight.samples;
  }
  bool has_inlined_frames() const { return has_inlined_frames_; }
  /// Of its main thread, or else of another. Only with the key `pid`.
  std::string_view process_name(std::uint32_t pid) const { return process_names_.at(pid); }
  bool has_stacks() const { return has_stacks_; }

  /// Visits each node before those that it calls, and those in the order of their names.
  void walk(const Visitor& visit) const;

 private:
  // Profile stores each name once, so within it the addresses of the names say enough.
  struct Step {
    const char* symbol;
    const char* object;
    std::uint32_t parent;
    FrameName::Kind kind;
    bool is_inlined = false;
    const char* source = nullptr;
    std::array<std::uint32_t, 3> numbers{};  // A line, or a task.
    bool operator==(const Step&) const = default;
  };
  struct StepHash {
    std::size_t operator()(const Step& step) const {
      return (reinterpret_cast<std::uintptr_t>(step.symbol) +
              reinterpret_cast<std::uintptr_t>(step.object)) *
                 31 +
             step.parent + (step.numbers[0] + step.numbers[1] + step.numbers[2]) * 8191;
    }
  };
  struct Stored {
    FrameName name;
    std::uint32_t parent;
    Weight self;
  };

  template <class MakeName>
  std::uint32_t descend(std::size_t depth, const Step& step, MakeName make_name);
  FrameName name_of(const Location& frame, const Step& step, SourcePosition position);

  FrameKeys keys_;
  Profile* profile_;
  const FilterOptions* filter_;
  std::vector<Stored> nodes_{{}};  // The first is the root. A parent precedes its children.
  std::map<std::pair<std::uint32_t, FrameName>, std::uint32_t> children_;
  std::unordered_map<Step, std::uint32_t, StepHash> steps_;
  std::vector<std::pair<Step, std::uint32_t>> last_path_;  // Most stacks begin like the last.
  Weight total_;
  std::map<std::uint32_t, std::string_view> process_names_;
  std::uint64_t first_period_ = 0;
  bool periods_differ_ = false;
  bool has_stacks_ = false;
  bool has_inlined_frames_ = false;
};

}  // namespace pmu64::monitor
