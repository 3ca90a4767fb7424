#include "support/first_claims.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/xxhash.h>
#include <sys/mman.h>

namespace abiparity {
namespace {

constexpr std::size_t claim_slots = 1 << 14;
constexpr std::size_t max_claim_probes = 256;

}  // namespace

FirstClaims::FirstClaims() {
  void* memory = mmap(nullptr, claim_slots * sizeof(Slot), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) llvm::report_bad_alloc_error("no memory to share with the workers");
  slots_ = {static_cast<Slot*>(memory), claim_slots};
}

FirstClaims::~FirstClaims() { munmap(slots_.data(), slots_.size_bytes()); }

FirstClaims::Slot* FirstClaims::slot_for(llvm::StringRef key, bool adds) const {
  const std::uint64_t hash = llvm::xxh3_64bits(key) | 1;
  for (std::size_t probe = 0; probe < max_claim_probes; ++probe) {
    Slot& slot = slots_[(hash / 2 + probe) % claim_slots];
    std::uint64_t held = 0;
    if (adds) slot.hash.compare_exchange_strong(held, hash);
    held = slot.hash;
    if (held == hash) return &slot;
    if (held == 0) break;
  }
  return nullptr;
}

void FirstClaims::claim(llvm::StringRef key, Rank rank) {
  Slot* slot = slot_for(key, /*adds=*/true);
  for (Rank held = 0; slot && held < ~rank;) {
    if (slot->precedence.compare_exchange_weak(held, ~rank)) return;
  }
}

bool FirstClaims::is_claimed_before(llvm::StringRef key, Rank rank) const {
  const Slot* slot = slot_for(key, /*adds=*/false);
  return slot && slot->precedence > ~rank;
}

void FirstClaims::release(Rank first, Rank end) {
  for (Slot& slot : slots_) {
    Rank held = slot.precedence;
    if (~held >= first && ~held < end) slot.precedence.compare_exchange_strong(held, 0);
  }
}

}  // namespace abiparity
