// Closes a file descriptor when its scope ends.
#pragma once

#include <unistd.h>

#include <utility>

namespace pmu64::monitor {

class OwnedDescriptor {
 public:
  /// A negative value, as from a call that failed, is none.
  explicit OwnedDescriptor(int value) : value_(value) {}
  OwnedDescriptor(OwnedDescriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
  ~OwnedDescriptor() {
    if (value_ >= 0) close(value_);
  }

  int get() const { return value_; }

 private:
  int value_;
};

}  // namespace pmu64::monitor
