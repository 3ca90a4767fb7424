// The buffers that the kernel writes records and hardware traces to.
#pragma once

#include <concepts>
#include <functional>
#include <memory>

#include "pmu64/record.hpp"
#include "pmu64/result.hpp"

namespace pmu64 {

enum class RingMode : std::uint8_t {
  /// Oldest first. When the ring is full the kernel drops new records, and counts them.
  forward,
  /// Newest first. The kernel writes over the oldest records. Needs attr_flag::write_backward.
  overwrite,
};

class AuxRing;

/// One thread at a time may use a ring.
class PMU64_API Ring {
 public:
  /// Maps `pages` data pages, a power of two, of an event that must outlive the ring.
  static Result<Ring> map(std::int32_t descriptor, std::uint32_t pages,
                          RingMode mode = RingMode::forward);

  /// Reads a ring that something else mapped or wrote: `memory` starts with a wire::MmapPage.
  /// Pausing the writer while an overwrite ring is drained is then up to the caller.
  static Result<Ring> attach(std::span<std::byte> memory, RingMode mode = RingMode::forward);

  Ring(Ring&&) noexcept;
  Ring& operator=(Ring&&) noexcept;
  ~Ring();

  /// Calls `visit(Record)` for each record that is new since the last drain, and frees their room
  /// in one step. A record is valid only during its call. Never allocates, unless it fails: a
  /// record with an impossible size costs the rest of the batch. If `visit` throws, the next drain
  /// delivers the batch again.
  template <std::invocable<Record> Visitor>
  Result<void> drain(Visitor&& visit) {
    const Batch batch(this);
    for (Bytes run = first_run(); !run.empty();) {
      const std::byte* next = run.data();
      const std::byte* const end = next + run.size();
      while (const auto first = Record::parse({next, end})) {
        // Most records are as long as the last. Stepping by that size, instead of by each one's
        // own, spares the CPU from waiting for a header before it can fetch the next.
        const std::uint16_t size = first->size();
        const std::byte* const last = end - size;
        do {
          const Record record(next,
                              {load<std::uint32_t>(next), load<std::uint16_t>(next + 4), size});
          if (record.type() != wire::record_type::sample) [[unlikely]] {
            count_losses(next, size);
          }
          visit(record);
          next += size;
        } while (next <= last && load<std::uint16_t>(next + 6) == size);
      }
      run = next_run(static_cast<std::uint32_t>(next - run.data()));
    }
    return finish();
  }

  /// Records and samples that the kernel has reported dropping, in the batches drained so far.
  std::uint64_t lost() const;
  /// The kernel's write position, never torn. A 32-bit kernel's wraps at 2^32.
  std::uint64_t head() const;
  /// The data area's size.
  std::uint32_t size_bytes() const;

  /// Maps the event's area for hardware traces, at file `offset` (0: right after the ring).
  /// Only for a forward ring from map(), which must outlive the result.
  Result<AuxRing> map_aux(std::uint32_t pages, std::uint64_t offset = 0);

 private:
  struct State;
  explicit Ring(std::unique_ptr<State> state);

  // Resumes a paused writer however the drain ends.
  struct Batch {
    explicit Batch(Ring* owner) : ring(owner) {}
    Batch(const Batch&) = delete;
    ~Batch() { ring->resume(); }
    Ring* ring;
  };

  // A batch comes as contiguous runs; a record that wraps is copied out and is a run by itself.
  Bytes first_run();
  Bytes next_run(std::uint32_t consumed);
  void count_losses(const std::byte* record, std::uint32_t size);
  Result<void> finish();
  void resume();

  std::unique_ptr<State> state_;
};

class PMU64_API AuxRing {
 public:
  AuxRing(AuxRing&&) noexcept;
  AuxRing& operator=(AuxRing&&) noexcept;
  ~AuxRing();

  /// Calls `visit(position, bytes)` for the new trace, twice if it wraps, and frees its room.
  Result<void> drain(const std::function<void(std::uint64_t, Bytes)>& visit);

 private:
  friend class Ring;
  struct State;
  explicit AuxRing(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
