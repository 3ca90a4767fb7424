// Adds up the samples of one event by their stacks. Its size depends on how many stacks differ, not
// on how many samples there are. Every format of `pmu64 report` is a walk over it.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "pmu64/profile.hpp"

namespace pmu64::monitor {

/// What tells two frames apart.
struct FrameKeys {
  bool command = true;
  bool object = true;
  bool symbol = true;
  bool mode = true;
};

/// Names last as long as the Profile. One that is not among the keys is empty.
struct FrameName {
  enum class Kind : std::uint8_t { command, truncation, user, kernel };

  std::string_view symbol;  ///< Or the command.
  std::string_view object;
  Kind kind = Kind::user;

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

  explicit CallTree(FrameKeys keys) : keys_(keys) {}

  void add(const ResolvedSample& sample);
  const Weight& total() const { return total_; }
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
    bool operator==(const Step&) const = default;
  };
  struct StepHash {
    std::size_t operator()(const Step& step) const {
      return (reinterpret_cast<std::uintptr_t>(step.symbol) +
              reinterpret_cast<std::uintptr_t>(step.object)) *
                 31 +
             step.parent;
    }
  };
  struct Stored {
    FrameName name;
    std::uint32_t parent;
    Weight self;
  };

  std::uint32_t descend(std::uint32_t parent, std::size_t depth, const FrameName& seen);

  FrameKeys keys_;
  std::vector<Stored> nodes_{{}};  // The first is the root. A parent precedes its children.
  std::map<std::pair<std::uint32_t, FrameName>, std::uint32_t> children_;
  std::unordered_map<Step, std::uint32_t, StepHash> steps_;
  std::vector<std::pair<Step, std::uint32_t>> last_path_;  // Most stacks begin like the last.
  Weight total_;
  bool has_stacks_ = false;
};

}  // namespace pmu64::monitor
