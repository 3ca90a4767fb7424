// Builds and prints the warnings and errors of every command.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <sstream>
#include <string>
#include <utility>

#include "pmu64/result.hpp"

namespace pmu64::monitor {

inline void warn(const std::string& message) {
  std::fprintf(stderr, "pmu64: %s\n", message.c_str());
}

/// printf into a string.
template <class... Values>
std::string printed(const char* format, Values... values) {
  std::string text(std::snprintf(nullptr, 0, format, values...), '\0');
  std::snprintf(text.data(), text.size() + 1, format, values...);
  return text;
}

/// `text` with each control character as '?', so that no name can break a line.
inline std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(
      clean, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return clean;
}

inline std::string hex_text(std::uint64_t value) {
  std::ostringstream text;
  text << "0x" << std::hex << value;
  return text.str();
}

// "1 sample", "2 samples".
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// For a system call: throws "`action`: " and the text of errno, unless it `succeeded`.
inline void require(bool succeeded, const char* action) {
  if (succeeded) return;
  const int failure = errno;
  Error::from_errno(action, failure).raise();
}

[[noreturn]] inline void raise_about(const std::string& file, Error error) {
  error.cause = file + ": " + error.cause;
  error.raise();
}

// Result::value(), with the file's name before any error.
template <class T>
T value_about(const std::string& file, Result<T> result) {
  if (!result) raise_about(file, result.error());
  return std::move(result).value();
}

}  // namespace pmu64::monitor
