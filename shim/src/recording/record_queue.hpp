// Holds the records that a Recorder has taken out of its rings, and gives them back in time order:
// a sample on one CPU may need a mapping that was reported on another.
#pragma once

#include <algorithm>
#include <vector>

#include "pmu64/decoder.hpp"

namespace pmu64 {

/// A record of this machine's, to keep or to change.
class OwnedRecord {
 public:
  OwnedRecord() = default;
  explicit OwnedRecord(Bytes bytes) : bytes_(bytes.begin(), bytes.end()) {}

  bool empty() const { return bytes_.empty(); }
  std::size_t size() const { return bytes_.size(); }
  Record view() const { return *Record::parse(bytes_); }

  template <class T>
  void set(std::size_t offset, const T& value) {
    std::memcpy(&bytes_[offset], &value, sizeof value);
  }
  /// These keep the header's size true.
  void append(Bytes more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
    grow(0);
  }
  void grow(std::size_t more) {
    bytes_.resize(size() + more);
    set(offsetof(wire::EventHeader, size), static_cast<std::uint16_t>(size()));
  }
  void append_word(std::uint64_t word) { append(std::as_bytes(std::span(&word, 1))); }
  void assign(Bytes start) {
    bytes_.clear();
    append(start);
  }
  void reserve(std::size_t room) { bytes_.reserve(room); }

 private:
  std::vector<std::byte> bytes_;
};

class RecordQueue {
 public:
  struct Entry {
    std::uint64_t time;
    std::uint64_t drain;  ///< The number of the drain that found it.
    OwnedRecord record;
    std::uint64_t serial = 0;
  };

  void add(Entry entry) {
    newest_ = std::max(newest_, entry.time);
    bytes_ += entry.record.size() + sizeof entry;
    entry.serial = ++serial_;
    entries_.push_back(std::move(entry));
  }

  std::uint64_t newest_time() const { return newest_; }
  std::size_t bytes() const { return bytes_; }

  /// Calls `take(Entry&)` for those up to `time`.
  template <class Take>
  void take_until(std::uint64_t time, Take take) {
    const auto order = [](const Entry& entry) { return std::pair(entry.time, entry.serial); };
    if (!std::ranges::is_sorted(entries_, {}, order)) std::ranges::sort(entries_, {}, order);
    const auto count =
        std::ranges::upper_bound(entries_, time, {}, &Entry::time) - entries_.begin();
    for (std::ptrdiff_t index = 0; index < count; ++index) {
      Entry entry = std::move(entries_[index]);
      bytes_ -= entry.record.size() + sizeof entry;
      take(entry);
    }
    entries_.erase(entries_.begin(), entries_.begin() + count);
  }

 private:
  std::vector<Entry> entries_;
  std::uint64_t newest_ = 0;
  std::uint64_t serial_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace pmu64
