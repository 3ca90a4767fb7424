// Records a target into perf.data, with all that is needed to name and unwind the samples later:
// the running processes, the kernel's layout, build ids and the vDSO. `pmu64 record` is a loop
// around it. Link libpmu64-profile.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pmu64/perf_data_writer.hpp"
#include "pmu64/sampler.hpp"

namespace pmu64 {

enum class CallGraph : std::uint8_t {
  none,
  frame_pointers,  ///< The kernel walks them.
  dwarf,           ///< The kernel copies the top of the stack, which Profile unwinds.
  /// The recorder unwinds such copies as they come, and stores plain callchains. Where pmu64 cannot
  /// unwind, this is frame_pointers.
  unwound,
};

struct RecorderOptions {
  /// As in SamplerOptions, but a frequency above the kernel's limit is lowered, with a warning.
  std::uint64_t period = 0;
  std::uint64_t frequency = 0;
  CallGraph call_graph = CallGraph::none;
  /// For CallGraph::dwarf: a multiple of 8, below 65536.
  std::uint32_t stack_bytes = 8192;
  bool data_addresses = false;
  bool branches = false;
  bool cpu = false;
  /// In each ring. 0: 512 KiB, or up to 8 MiB for copies of the stack if that much may be locked.
  std::uint32_t pages = 0;
  /// zstd's level, or 0 not to compress.
  std::uint32_t compression = 0;
  /// By the events' numbers; see Event::set_filter(). An empty or missing one is no filter.
  std::vector<std::string> filters;

  /// Adds the event "offcpu-time": a sample for each time that a thread was off the CPU, whose
  /// period is how long, in nanoseconds.
  bool off_cpu = false;
  /// Keeps only the latest records, in memory, until finish() or dump(): the size of a ring
  /// (default 4 MiB) for each CPU, and by default at most 16 MiB.
  bool overwrite = false;
  /// Whether pause() and resume() will be called, and whether to wait for resume().
  bool can_pause = false;
  bool starts_paused = false;
  /// Whether a file keeps the names and source lines that its samples need. A pipe never does.
  bool keeps_names = true;
  /// For a reader that follows a pipe: each drain passes on all that it has, at the cost of a
  /// write.
  bool is_live = false;
};

/// One thread at a time may use it.
class PMU64_API Recorder {
 public:
  /// Starts to sample, unless the target is a command, which does so at its exec. Without `groups`
  /// it samples cycles, or else cpu-clock. The descriptor is borrowed, as by PerfDataWriter.
  static Result<Recorder> start(const std::vector<EventGroup>& groups, const Target& target,
                                const RecorderOptions& options, std::int32_t descriptor,
                                PerfDataLayout layout);

  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  ~Recorder();

  /// Call drain() whenever this is readable, and otherwise every `drain_interval_ms`.
  std::int32_t descriptor() const;
  static constexpr std::int32_t drain_interval_ms = 100;

  /// Takes what the rings hold. It fails if the recording cannot be written.
  Result<void> drain();
  /// Stops the sampling and completes the recording.
  Result<void> finish();

  /// With RecorderOptions::can_pause. Threads and mappings are followed meanwhile.
  Result<void> pause();
  Result<void> resume();
  /// With RecorderOptions::overwrite: writes what is kept now as a recording of its own, to an
  /// empty file, and goes on. Gives the number of its samples.
  Result<std::uint64_t> dump(std::int32_t descriptor);

  std::uint64_t samples() const;
  std::uint64_t lost() const;
  /// See Profile::throttles().
  std::uint64_t throttles() const;
  /// As the recording lists them.
  std::span<const RecordedEvent> events() const;
  /// What would help if samples were lost, as options of `pmu64 record`.
  std::string advice_on_losses() const;
  /// Bytes written so far.
  std::uint64_t size() const;
  /// What has come up since the last call that makes the recording less than was asked for.
  std::vector<std::string> take_warnings();

 private:
  struct State;
  explicit Recorder(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
