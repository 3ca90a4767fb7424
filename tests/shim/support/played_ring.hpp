// The kernel's side of a ring, played in a memory file.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "pmu64/ring.hpp"

namespace pmu64::test {

class PlayedRing {
 public:
  /// A kernel of `bits` bits keeps its positions in a word of that size.
  explicit PlayedRing(std::uint64_t start = 0, int bits = 64)
      : position_mask_(UINT64_MAX >> (64 - bits)), head_(start) {
    if (ftruncate(file_, off_t{2} * size) != 0) Error::from_errno("ftruncate", errno).raise();
    memory_ = {static_cast<std::byte*>(mmap(nullptr, std::size_t{2} * size, PROT_READ | PROT_WRITE,
                                            MAP_SHARED, file_, 0)),
               std::size_t{2} * size};
    page() = {.data_head = start, .data_tail = start, .data_offset = size, .data_size = size};
  }
  PlayedRing(const PlayedRing&) = delete;
  ~PlayedRing() {
    munmap(memory_.data(), memory_.size());
    close(file_);
  }

  wire::MmapPage& page() { return *reinterpret_cast<wire::MmapPage*>(memory_.data()); }
  std::span<std::byte> memory() { return memory_; }
  int file() const { return file_; }
  std::uint64_t head() const { return head_ & position_mask_; }

  /// Writes without telling the reader.
  void put(Bytes record, RingMode mode = RingMode::forward) {
    const std::uint64_t start = mode == RingMode::forward ? head_ : head_ - record.size();
    for (std::size_t i = 0; i < record.size(); ++i) memory_[size + (start + i) % size] = record[i];
    head_ = mode == RingMode::forward ? start + record.size() : start;
  }

  void write(Bytes record, RingMode mode = RingMode::forward) {
    put(record, mode);
    page().data_head = head();
  }

  /// Of the control page, and of the data.
  const std::uint32_t size = static_cast<std::uint32_t>(sysconf(_SC_PAGESIZE));

 private:
  int file_ = memfd_create("ring", 0);
  std::span<std::byte> memory_;
  std::uint64_t position_mask_;
  std::uint64_t head_;
};

}  // namespace pmu64::test
