// Turns the samples that hold registers and a copy of the stack into ones with a plain callchain.
// One whose outer frames may yet prove doubtful waits for a while, and all later records with it.
#pragma once

#include <chrono>
#include <deque>
#include <functional>

#include "live_programs.hpp"
#include "record_queue.hpp"

namespace pmu64 {

class CallchainWriter {
 public:
  using Sink = std::function<void(Record)>;
  static constexpr std::chrono::milliseconds waiting_time{500};

  explicit CallchainWriter(Sink sink) : sink_(std::move(sink)) {}

  void add(const Sample& sample, const UserStack& stack);
  /// Any other record.
  void add(Record record);
  /// Passes on what has waited long enough, or all.
  void release(bool all);

  /// How the samples that come out are to be described.
  static wire::EventAttr stored_attr(wire::EventAttr attr);
  /// The sample without the room that the kernel left empty in its copy of the stack.
  static OwnedRecord shortened(const Sample& sample);

 private:
  struct Unfinished {
    OwnedRecord start;             // Up to the last frame that is sure.
    std::size_t count_offset = 0;  // Of the callchain's length; 0 if the record is whole.
    std::vector<std::byte> rest;   // The fields after the callchain.
    StackEnd end = StackEnd::complete;
    OuterStacks::Completion completion;
    std::chrono::steady_clock::time_point since;
  };

  void hold(Unfinished record);
  void finish(Unfinished& record);

  Sink sink_;
  Unfinished current_;
  std::deque<Unfinished> waiting_;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace pmu64
