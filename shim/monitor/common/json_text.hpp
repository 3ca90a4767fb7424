// Writes the strings and arrays of JSON.
#pragma once

#include <functional>
#include <string>

#include "messages.hpp"
#include "utf8.hpp"

namespace pmu64::monitor {

inline std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(printable(text))) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

/// `value_of` gives each item's integer, or its JSON.
template <class Items, class ValueOf>
std::string json_array(const Items& items, ValueOf value_of) {
  std::string array = "[";
  for (const auto& item : items) {
    if (array.size() > 1) array += ',';
    const auto& value = std::invoke(value_of, item);
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(value)>>) {
      array += std::to_string(value);
    } else {
      array += value;
    }
  }
  return array + ']';
}

}  // namespace pmu64::monitor
