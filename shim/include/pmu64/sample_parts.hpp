// Views of a sample's fields of varying length.
#pragma once

#include <iterator>
#include <optional>

#include "pmu64/marker_scan.hpp"
#include "pmu64/record.hpp"

namespace pmu64 {

/// One counter in ReadValues. What the read format leaves out is 0.
struct ReadValue {
  std::uint64_t value = 0;
  std::uint64_t id = 0;
  std::uint64_t lost = 0;
};

/// What read(2) returns for an event or a group, and what sample_field::read records.
class PMU64_API ReadValues {
 public:
  using value_type = ReadValue;

  ReadValues() = default;

  /// The values at the start of `bytes`, or nothing if they are cut short.
  static std::optional<ReadValues> parse(Bytes bytes, std::uint64_t read_format,
                                         std::endian order = std::endian::native);

  std::uint64_t time_enabled() const;
  std::uint64_t time_running() const;
  std::uint32_t size() const { return count_; }
  std::uint32_t size_bytes() const { return words_.size() * 8; }
  ReadValue operator[](std::uint32_t index) const;
  IndexIterator<ReadValues> begin() const { return {this, 0}; }
  IndexIterator<ReadValues> end() const { return {this, size()}; }

 private:
  Words words_;
  std::uint32_t format_ = 0;
  std::uint32_t count_ = 0;
};

struct Frame {
  std::uint64_t address = 0;
  CpuMode mode = CpuMode::unknown;
  bool operator==(const Frame&) const = default;
};

/// Frames from the innermost out. Context markers are not frames: they set the frames' mode.
class Callchain {
 public:
  class Iterator {
   public:
    using value_type = Frame;
    using difference_type = std::int32_t;

    Iterator() = default;
    Iterator(Words entries, CpuMode mode)
        : next_(entries.bytes().data()),
          end_(next_ + std::size_t{entries.size()} * 8),
          plain_below_(entries.order() == std::endian::native ? wire::context::max >> 32 : 0),
          frame_{0, mode} {
      find_frame();
    }
    Frame operator*() const { return frame_; }
    Iterator& operator++() {
      next_ += 8;
      find_frame();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return next_ == end_; }

   private:
    void find_frame() {
      for (; next_ != end_; next_ += 8) {
        frame_.address = load<std::uint64_t>(next_);
        if (static_cast<std::uint32_t>(frame_.address >> 32) < plain_below_) [[likely]] {
          return;
        }
        if (plain_below_ == 0) frame_.address = byte_swapped(frame_.address);
        if (frame_.address < wire::context::max) return;
        if (frame_.address == wire::context::user_deferred) next_ = end_ - 8;  // Skips the cookie.
        frame_.mode = mode_after(frame_.address);
      }
    }

    const std::byte* next_ = nullptr;
    const std::byte* end_ = nullptr;
    // An entry whose high half is below this is no marker and needs no swap: one test for both.
    std::uint32_t plain_below_ = 0;
    Frame frame_;
  };

  Callchain() = default;
  /// `mode` holds until the first marker.
  Callchain(Words entries, CpuMode mode) : entries_(entries), mode_(mode) {}

  /// As recorded, markers included.
  Words entries() const { return entries_; }
  /// If the kernel left the user frames to a later record, the cookie that names that record.
  std::optional<std::uint64_t> deferred_cookie() const {
    const std::uint32_t size = entries_.size();
    if (size < 2 || entries_[size - 2] != wire::context::user_deferred) return std::nullopt;
    return entries_[size - 1];
  }
  /// Calls `visit(CpuMode, Words)` for each context's frames, the kernel's and then the user's, as
  /// one span. For whole stacks that is faster than iterating.
  template <std::invocable<CpuMode, Words> Visitor>
  void for_each_context(Visitor&& visit) const {
    if (entries_.order() == std::endian::native) [[likely]] {
      split_at_markers<std::endian::native>(visit);
    } else {
      split_at_markers<foreign_order>(visit);
    }
  }
  Iterator begin() const { return {entries_, mode_}; }
  std::default_sentinel_t end() const { return {}; }

 private:
  static constexpr std::endian foreign_order =
      std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

  // A loop for each byte order, so that the usual one tests it only once.
  template <std::endian Order, class Visitor>
  [[gnu::always_inline]] void split_at_markers(Visitor& visit) const {
    const std::byte* next = entries_.bytes().data();
    const std::byte* const end = next + std::size_t{entries_.size()} * 8;
    CpuMode mode = mode_;
    while (next != end) {
      const auto first = load<std::uint64_t>(next, Order);
      if (first == wire::context::user) {
        mode = CpuMode::user;
        next += 8;
      } else if (first >= wire::context::max) {
        if (first == wire::context::user_deferred) return;
        mode = mode_after(first);
        next += 8;
      }
      const std::byte* const marker = detail::find_marker(next, end, Order);
      if (marker != next) [[likely]] {
        visit(mode, Words({next, marker}, Order));
      }
      next = marker;
    }
  }

  static constexpr CpuMode mode_after(std::uint64_t marker) {
    return marker == wire::context::user           ? CpuMode::user
           : marker == wire::context::kernel       ? CpuMode::kernel
           : marker == wire::context::hv           ? CpuMode::hypervisor
           : marker == wire::context::guest_kernel ? CpuMode::guest_kernel
           : marker == wire::context::guest_user   ? CpuMode::guest_user
                                                   : CpuMode::unknown;
  }

  Words entries_;
  CpuMode mode_ = CpuMode::unknown;
};

struct Branch {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t counters = 0;  ///< With wire::branch_sample::counters.
  std::uint16_t cycles = 0;
  std::uint8_t type = 0;
  std::uint8_t speculation = 0;
  std::uint8_t new_type = 0;
  std::uint8_t privilege = 0;
  bool mispredicted = false;
  bool predicted = false;
  bool in_transaction = false;
  bool aborted = false;
};

/// Branches from the latest back.
class PMU64_API BranchStack {
 public:
  using value_type = Branch;

  BranchStack() = default;
  BranchStack(Words entries, Words counters, std::optional<std::uint64_t> hardware_index)
      : entries_(entries), counters_(counters), hardware_index_(hardware_index) {}

  std::optional<std::uint64_t> hardware_index() const { return hardware_index_; }
  std::uint32_t size() const { return entries_.size() / 3; }
  Branch operator[](std::uint32_t index) const;
  IndexIterator<BranchStack> begin() const { return {this, 0}; }
  IndexIterator<BranchStack> end() const { return {this, size()}; }

 private:
  Words entries_;
  Words counters_;
  std::optional<std::uint64_t> hardware_index_;
};

}  // namespace pmu64
