// Samples events on a target. A Sampler opens the events, maps a ring buffer for each CPU or
// thread, and hands the records in them to its caller.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pmu64/decoder.hpp"
#include "pmu64/event.hpp"
#include "pmu64/ring.hpp"

namespace pmu64 {

/// The most pages of this machine that fit in `bytes` and make a ring: a power of two, at least 1.
PMU64_API std::uint32_t ring_pages(std::uint32_t bytes);

struct SamplerOptions {
  /// Sample once in `period` events or, if that is 0, `frequency` times a second. With neither,
  /// tracepoints and breakpoints sample every hit and the rest at 4000 Hz, or at the kernel's limit
  /// if that is lower. An event's own period= or freq= term comes first.
  std::uint64_t period = 0;
  std::uint64_t frequency = 0;
  /// wire::sample_field values. With several events, `identifier` is added.
  std::uint64_t fields = wire::sample_field::ip | wire::sample_field::tid |
                         wire::sample_field::time | wire::sample_field::period;
  /// wire::attr_flag values that ask for other records, such as mmap, comm and task. Only the
  /// first event gets them, so that each record comes once. With RingMode::overwrite they have
  /// forward rings of their own, of the default size, where no sample overwrites them.
  std::uint64_t side_band = 0;
  /// Data pages in each ring, a power of two. The default is 256 KiB, which with larger pages than
  /// 4 KiB still fits an ordinary user's locked memory.
  std::uint32_t pages = std::is_constant_evaluated() ? 64 : ring_pages(256 * 1024);
  RingMode mode = RingMode::forward;
  /// For sample_field::regs_user and regs_intr. 0: the kernel's general_registers().
  std::uint64_t registers = 0;
  /// For sample_field::stack_user; a multiple of 8.
  std::uint32_t stack_bytes = 8192;
  /// For sample_field::branch_stack: wire::branch_sample values.
  std::uint64_t branches = wire::branch_sample::any;
};

/// One thread at a time may use it.
class PMU64_API Sampler {
 public:
  /// Opens the events, which do not sample until enable(), or until a Target::command execs.
  /// With sample_field::read, only a group's leader samples, and it reads the whole group.
  static Result<Sampler> open(const std::vector<EventGroup>& groups, const Target& target = {},
                              const SamplerOptions& options = {});
  /// Parses, opens and enables.
  static Result<Sampler> start(std::string_view events, const Target& target = {},
                               const SamplerOptions& options = {});

  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  Result<void> enable();
  Result<void> disable();
  /// Gives event number `index` a filter on every thread and CPU. See Event::set_filter().
  Result<void> set_filter(std::uint32_t index, const std::string& filter);

  /// Sleeps until a ring is a quarter full, a signal comes, or the time is up (-1: never).
  /// False once every thread that was watched has exited; the rings may still hold records.
  /// It also adds the CPUs that have come online, after which rings() and ids() hold more.
  Result<bool> wait(std::int32_t timeout_ms);
  /// Readable when wait() would not sleep, for an event loop; call wait(0) when it is.
  std::int32_t descriptor() const;

  /// Calls `visit(Record)` for every new record, ring after ring. See Ring::drain().
  template <std::invocable<Record> Visitor>
  Result<void> drain(Visitor&& visit) {
    for (Ring& ring : rings()) {
      if (auto drained = ring.drain(visit); !drained) return drained;
    }
    return {};
  }

  /// Calls `visit(const Sample&)` for every new sample, and passes over other records.
  template <std::invocable<const Sample&> Visitor>
  Result<void> drain_samples(Visitor&& visit) {
    const Decoder& format = decoder();
    Result<void> checked;
    auto drained = drain([&](Record record) {
      if (const auto sample = format.sample(record)) [[likely]] {
        visit(*sample);
      } else if (checked && record.type() == wire::record_type::sample) {
        checked = format.check(record);
      }
    });
    return drained ? checked : drained;
  }

  /// Decodes the records of all the events.
  const Decoder& decoder() const;
  /// Records that the kernel dropped. Before Linux 6.0 a loss shows only once the kernel has found
  /// room to report it and the report has been drained.
  std::uint64_t lost() const;
  /// What has come up since the last call that keeps a CPU from being sampled.
  std::vector<std::string> take_warnings();

  /// The number of events, which are numbered in the order given.
  std::uint32_t size() const;
  /// As the kernel accepted it.
  const EventSpec& spec(std::uint32_t index) const;
  /// The event's id on each thread and CPU.
  std::span<const std::uint64_t> ids(std::uint32_t index) const;
  /// The number of the event that has this Sample::id().
  std::optional<std::uint32_t> index_of(std::uint64_t id) const;
  /// One for each CPU, or for each thread of a Target::Kind::threads (on each CPU, if the
  /// cores are of several kinds).
  std::span<Ring> rings();

 private:
  struct State;
  explicit Sampler(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
