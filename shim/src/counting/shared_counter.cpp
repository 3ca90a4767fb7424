#include "pmu64/shared_counter.hpp"

#include <sched.h>

namespace pmu64 {

#ifdef __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8

// Stating the alignment keeps Clang for i386 from calling libatomic.
using AlignedTotal [[gnu::aligned(8)]] = std::uint64_t;

std::uint64_t SharedCounter::add(std::uint64_t amount) noexcept {
  return __atomic_fetch_add(static_cast<AlignedTotal*>(&value_), amount, __ATOMIC_RELAXED);
}

std::uint64_t SharedCounter::load() const noexcept {
  return __atomic_load_n(static_cast<const AlignedTotal*>(&value_), __ATOMIC_RELAXED);
}

bool SharedCounter::is_lock_free() noexcept { return true; }

#else

// A lock of our own, because std::atomic would make every user link libatomic.
namespace {

class SpinLock {
 public:
  explicit SpinLock(std::uint32_t& word) : word_(word) {
    while (__atomic_exchange_n(&word_, 1, __ATOMIC_ACQUIRE) != 0) sched_yield();
  }
  SpinLock(const SpinLock&) = delete;
  ~SpinLock() { __atomic_store_n(&word_, 0, __ATOMIC_RELEASE); }

 private:
  std::uint32_t& word_;
};

}  // namespace

std::uint64_t SharedCounter::add(std::uint64_t amount) noexcept {
  const SpinLock held(lock_);
  value_ += amount;
  return value_ - amount;
}

std::uint64_t SharedCounter::load() const noexcept {
  const SpinLock held(lock_);
  return value_;
}

bool SharedCounter::is_lock_free() noexcept { return false; }

#endif

}  // namespace pmu64
