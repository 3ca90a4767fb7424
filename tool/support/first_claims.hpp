// Lets worker processes agree on who does a piece of work that several of them meet. The lowest
// rank wins, whoever comes first in time, so the outcome does not depend on how they are scheduled.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <atomic>
#include <span>

namespace abiparity {

class FirstClaims {
 public:
  using Rank = std::uint64_t;

  /// Make it before the workers are forked.
  FirstClaims();
  FirstClaims(const FirstClaims&) = delete;
  FirstClaims& operator=(const FirstClaims&) = delete;
  ~FirstClaims();

  /// Does nothing once there is no room, and the work is then repeated.
  void claim(llvm::StringRef key, Rank rank);
  bool is_claimed_before(llvm::StringRef key, Rank rank) const;
  /// Gives up the claims of the ranks from `first` up to `end`, whose worker is gone.
  void release(Rank first, Rank end);

 private:
  struct Slot {
    std::atomic<std::uint64_t> hash;
    /// The complement of the lowest rank, so that fresh memory holds no claim.
    std::atomic<Rank> precedence;
  };

  Slot* slot_for(llvm::StringRef key, bool adds) const;

  std::span<Slot> slots_;
};

}  // namespace abiparity
