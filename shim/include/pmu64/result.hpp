// How the library reports failure: it returns it, and never prints.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

#include "pmu64/export.hpp"

namespace pmu64 {

/// The numbers are those of the C API's statuses.
enum class Errc : std::int32_t {
  invalid_argument = 1,   ///< The request is wrong on any machine.
  unknown_event = 2,      ///< No event has that name.
  not_supported = 3,      ///< This kernel or this hardware cannot do it.
  permission_denied = 4,  ///< A privilege or a kernel setting stands in the way.
  limit_reached = 5,      ///< Descriptors, locked memory or hardware slots ran out.
  no_such_target = 6,     ///< The process, thread or CPU does not exist.
  malformed_data = 7,     ///< Bytes that break their format.
  system = 8,             ///< Any other failure of a system call.
};

struct PMU64_API Error {
  Errc code = Errc::system;
  std::string cause;              ///< What went wrong.
  std::string cure;               ///< What to do about it; may be empty.
  std::int32_t system_error = 0;  ///< The errno behind it, or 0.

  /// An error for a failed call: "`action`: " and the text of `system_error`.
  static Error from_errno(const std::string& action, std::int32_t system_error);

  /// The cause, then the cure.
  std::string message() const;

  /// Throws this error as an Exception.
  [[noreturn]] void raise() const;
};

/// Thrown only by Result::value() and Error::raise().
class PMU64_API Exception : public std::runtime_error {
 public:
  explicit Exception(Error error);
  ~Exception() override;
  const Error& error() const noexcept { return error_; }

 private:
  Error error_;
};

/// Sets what pmu64_error_message() gives on this thread, for libraries that extend the C API.
PMU64_API void set_c_error_message(std::string message);

/// A value or an Error. Test it and use `*`, or call value(), which throws on an error.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const noexcept { return state_.index() == 0; }
  const Error& error() const { return std::get<1>(state_); }

  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  T& value() & {
    if (!*this) error().raise();
    return **this;
  }
  const T& value() const& {
    if (!*this) error().raise();
    return **this;
  }
  // By value, so that `for (x : f().value())` does not dangle.
  T value() && { return std::move(value()); }

 private:
  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  // Not defaulted: `return {}` would then clear the room for an Error on every success.
  Result() noexcept : error_(std::nullopt) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return !error_; }
  const Error& error() const { return error_.value(); }
  void value() const {
    if (error_) error_->raise();
  }

 private:
  std::optional<Error> error_;
};

}  // namespace pmu64
