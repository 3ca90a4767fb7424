// What every function of the C API does: check its arguments, and turn exceptions into statuses.
#pragma once

#include <new>

#include "pmu64/pmu64.h"
#include "pmu64/target.hpp"

namespace pmu64 {

// No exception may cross into C. Not noexcept, which would turn pthread_cancel() into an abort.
template <class Body>
[[gnu::always_inline]] inline pmu64_status guarded(Body body) {
  try {
    body();
    return PMU64_OK;
  } catch (const Exception& exception) {
    set_c_error_message(exception.what());
    return static_cast<pmu64_status>(exception.error().code);
  } catch (const std::bad_alloc&) {
    set_c_error_message("out of memory");
    return PMU64_LIMIT_REACHED;
  }
}

[[noreturn, gnu::noinline]] inline void reject(const char* why) {
  Error{Errc::invalid_argument, why}.raise();
}

inline void expect(bool condition, const char* otherwise) {
  if (!condition) reject(otherwise);
}

template <class T>
T* required(T* pointer) {
  expect(pointer != nullptr, "a pointer that is needed is null");
  return pointer;
}

// Leaves the handle null if `make` fails.
template <class Handle, class Make>
pmu64_status create(Handle** handle, Make make) {
  return guarded([&] {
    *required(handle) = nullptr;
    *handle = new Handle(make());
  });
}

inline Target from_c(const pmu64_target* target) {
  if (target == nullptr) return Target::this_thread();
  expect(target->kind <= PMU64_TARGET_CPU, "a target's kind must be a PMU64_TARGET_ value");
  if (target->kind == PMU64_TARGET_CPU && target->id == -1) return Target::all_cpus();
  return {static_cast<Target::Kind>(target->kind), {target->id}};
}

}  // namespace pmu64
