#include "pmu64/ring.hpp"

#include <algorithm>
#include <vector>

#include "pmu64/kernel.hpp"
#include "pmu64/perf32.h"
#include "system.hpp"

namespace pmu64 {
namespace {

// Keeps every distance within a ring well inside 32 bits.
constexpr std::uint32_t largest_area = 1U << 30;
constexpr std::uint32_t largest_record = 0xffff;

Result<std::uint32_t> area_size(std::uint32_t pages) {
  if (std::has_single_bit(pages) && pages <= largest_area / sys::page_size()) {
    return pages * sys::page_size();
  }
  return Error{.code = Errc::invalid_argument,
               .cause = "a ring cannot have " + std::to_string(pages) + " pages",
               .cure = "use a power of two, up to 1 GiB"};
}

Error mapping_error(std::uint32_t size, int system_error) {
  Error error = Error::from_errno("cannot map a ring of " + std::to_string(size / 1024) + " KiB",
                                  system_error);
  if (system_error != EPERM) return error;
  const auto limit = sys::locked_memory_limit();
  error.code = Errc::limit_reached;
  error.cure =
      "it passes the locked-memory limit: use fewer pages, or raise "
      "kernel.perf_event_mlock_kb (now " +
      std::to_string(kernel_setting("perf_event_mlock_kb").value_or(0)) +
      " for each CPU) or 'ulimit -l' (now " +
      (limit ? std::to_string(*limit / 1024) : "unlimited") + ")";
  return error;
}

Error overrun_error(std::uint64_t tail, std::uint64_t head) {
  return {.code = Errc::malformed_data,
          .cause = "a ring's head, " + std::to_string(head) +
                   ", is more than the ring's size past its tail, " + std::to_string(tail)};
}

}  // namespace

struct Ring::State {
  sys::Mapping mapping;  // Empty for an attached ring.
  int descriptor = -1;
  RingMode mode{};
  wire::MmapPage* page = nullptr;
  Bytes data;
  std::vector<std::byte> wrapped_record;
  std::uint64_t drained_head = 0;
  std::uint64_t lost = 0;

  struct Batch {
    std::uint64_t head = 0;
    std::uint32_t position = 0;
    std::uint32_t left = 0;
    std::uint64_t lost = 0;
    bool lapped = false;  // The writer has gone round, so the oldest record may be cut short.
    bool paused = false;
    std::optional<Error> error;
  } batch;

  std::uint32_t size() const { return static_cast<std::uint32_t>(data.size()); }
  // In a forked child, which does not get the mapping.
  bool left_behind() const { return descriptor >= 0 && !mapping.present(); }

  Bytes copy_out(std::uint32_t offset, std::uint32_t count) {
    const std::uint32_t before_end = std::min(count, size() - offset);
    std::memcpy(wrapped_record.data(), data.data() + offset, before_end);
    std::memcpy(wrapped_record.data() + before_end, data.data(), count - before_end);
    return Bytes(wrapped_record).first(count);
  }
};

Ring::Ring(std::unique_ptr<State> state) : state_(std::move(state)) {}
Ring::Ring(Ring&&) noexcept = default;
Ring& Ring::operator=(Ring&&) noexcept = default;
Ring::~Ring() = default;

Result<Ring> Ring::map(std::int32_t descriptor, std::uint32_t pages, RingMode mode) {
  const auto size = area_size(pages);
  if (!size) return size.error();
  // A read-only mapping is what tells the kernel to overwrite.
  sys::Mapping mapping(descriptor, 0, sys::page_size() + *size, mode == RingMode::forward);
  if (mapping.error() != 0) return mapping_error(*size, mapping.error());
  auto ring = attach(mapping.bytes(), mode);
  if (ring) {
    ring->state_->mapping = std::move(mapping);
    ring->state_->descriptor = descriptor;
  }
  return ring;
}

Result<Ring> Ring::attach(std::span<std::byte> memory, RingMode mode) {
  if (memory.size() < sizeof(wire::MmapPage) || address_of(memory.data()) % 8 != 0) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "a ring's memory must be aligned to 8 and hold a control page"};
  }
  auto* page = reinterpret_cast<wire::MmapPage*>(memory.data());
  const std::uint64_t offset = page->data_offset;
  const std::uint64_t size = page->data_size;
  if (!std::has_single_bit(size) || size < sizeof(wire::EventHeader) || size > largest_area ||
      offset < sizeof(wire::MmapPage) || offset > memory.size() || size > memory.size() - offset) {
    return Error{.code = Errc::malformed_data,
                 .cause = "a ring of " + std::to_string(memory.size()) + " bytes cannot have " +
                          std::to_string(size) + " bytes of data at " + std::to_string(offset)};
  }
  auto state = std::make_unique<State>();
  state->mode = mode;
  state->page = page;
  state->data = memory.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
  state->wrapped_record.resize(std::min(state->size(), largest_record));
  state->drained_head = mode == RingMode::forward ? perf32_load(&page->data_tail) : 0;
  return Ring(std::move(state));
}

Bytes Ring::first_run() {
  State& ring = *state_;
  State::Batch& batch = ring.batch = {.head = ring.drained_head};
  if (ring.left_behind()) {
    batch.error = {.code = Errc::invalid_argument,
                   .cause = "a forked child cannot drain its parent's ring"};
    return {};
  }
  if (ring.mode == RingMode::overwrite && ring.descriptor >= 0) {
    const int paused = sys::control(ring.descriptor, sys::request::pause_output, 1);
    if (paused < 0) {
      batch.error = Error::from_errno("cannot pause an overwrite ring", -paused);
      return {};
    }
    batch.paused = true;
  }

  batch.head = head();
  const bool forward = ring.mode == RingMode::forward;
  const std::uint64_t from = forward ? ring.drained_head : batch.head;
  const std::uint64_t fresh = perf32_distance(from, forward ? batch.head : ring.drained_head);
  batch.lapped = fresh > ring.size();
  if (batch.lapped && forward) {
    batch.error = overrun_error(from, batch.head);
    return {};
  }
  batch.position = static_cast<std::uint32_t>(from);
  batch.left = batch.lapped ? ring.size() : static_cast<std::uint32_t>(fresh);
  return next_run(0);
}

Bytes Ring::next_run(std::uint32_t consumed) {
  State& ring = *state_;
  State::Batch& batch = ring.batch;
  batch.position += consumed;
  batch.left -= consumed;
  if (batch.left == 0) return {};

  const std::uint32_t offset = batch.position & (ring.size() - 1);
  const Bytes run = ring.data.subspan(offset, std::min(batch.left, ring.size() - offset));
  if (Record::parse(run)) return run;

  constexpr std::uint32_t header_size = sizeof(wire::EventHeader);
  const auto size = load<std::uint16_t>(ring.copy_out(offset, header_size).data() +
                                        offsetof(wire::EventHeader, size));
  if (size >= header_size && size <= batch.left) return ring.copy_out(offset, size);
  if (!batch.lapped) {
    batch.error = {.code = Errc::malformed_data,
                   .cause = "a record claims " + std::to_string(size) +
                            " bytes where the ring has " + std::to_string(batch.left) +
                            " left; those were dropped"};
  }
  return {};
}

void Ring::count_losses(const std::byte* record, std::uint32_t size) {
  const Words words({record, size});
  const auto type = load<std::uint32_t>(record);
  if (type == wire::record_type::lost && words.size() > 2) state_->batch.lost += words[2];
  if (type == wire::record_type::lost_samples && words.size() > 1) state_->batch.lost += words[1];
}

Result<void> Ring::finish() {
  State& ring = *state_;
  if (ring.mode == RingMode::forward && ring.batch.head != ring.drained_head) {
    perf32_store(&ring.page->data_tail, ring.batch.head);
  }
  ring.drained_head = ring.batch.head;
  ring.lost += ring.batch.lost;
  if (ring.batch.error) return *ring.batch.error;
  return {};
}

void Ring::resume() {
  if (state_->batch.paused) sys::control(state_->descriptor, sys::request::pause_output);
}

std::uint64_t Ring::lost() const { return state_->lost; }
std::uint64_t Ring::head() const {
  return state_->left_behind() ? state_->drained_head : perf32_load(&state_->page->data_head);
}
std::uint32_t Ring::size_bytes() const { return state_->size(); }

struct AuxRing::State {
  sys::Mapping mapping;
  wire::MmapPage* page;
  std::uint64_t drained;
};

AuxRing::AuxRing(std::unique_ptr<State> state) : state_(std::move(state)) {}
AuxRing::AuxRing(AuxRing&&) noexcept = default;
AuxRing& AuxRing::operator=(AuxRing&&) noexcept = default;
AuxRing::~AuxRing() = default;

Result<AuxRing> Ring::map_aux(std::uint32_t pages, std::uint64_t offset) {
  if (!state_->mapping.present() || state_->mode != RingMode::forward) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "only a forward ring from Ring::map() can have an AUX area"};
  }
  const auto size = area_size(pages);
  if (!size) return size.error();
  wire::MmapPage& page = *state_->page;
  page.aux_offset = offset != 0 ? offset : state_->mapping.bytes().size();
  page.aux_size = *size;
  sys::Mapping mapping(state_->descriptor, page.aux_offset, *size, true);
  if (mapping.error() == 0) {
    return AuxRing(std::make_unique<AuxRing::State>(
        AuxRing::State{std::move(mapping), &page, perf32_load(&page.aux_tail)}));
  }
  Error error = mapping_error(*size, mapping.error());
  if (mapping.error() == EOPNOTSUPP)
    error.cure = "only a tracing PMU, such as cs_etm, has an AUX area";
  return error;
}

Result<void> AuxRing::drain(const std::function<void(std::uint64_t, Bytes)>& visit) {
  if (!state_->mapping.present()) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "a forked child cannot drain its parent's AUX area"};
  }
  const Bytes data = state_->mapping.bytes();
  const std::uint64_t head = perf32_load(&state_->page->aux_head);
  // A 32-bit kernel sign-extends this head, so only its low half counts.
  const std::uint64_t tail = state_->drained;
  const auto fresh = static_cast<std::uint32_t>(head - tail);
  Result<void> result;
  if (fresh > data.size()) {
    result = overrun_error(tail, head);
  } else if (fresh != 0) {
    const Bytes to_end = data.subspan(static_cast<std::size_t>(tail & (data.size() - 1)));
    const Bytes first = to_end.first(std::min<std::size_t>(fresh, to_end.size()));
    visit(tail, first);
    if (first.size() < fresh) visit(tail + first.size(), data.first(fresh - first.size()));
  }
  perf32_store(&state_->page->aux_tail, head);
  state_->drained += fresh;
  return result;
}

}  // namespace pmu64
