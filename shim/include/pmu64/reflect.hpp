// Compile-time proofs, byte swapping and decoding for any plain struct, by walking its members.
// The only header that needs Boost (PFR, header-only), so pmu64.hpp leaves it out.
#pragma once

#include "pmu64/export.hpp"  // First, so that an older standard is named before Boost fails.

#include <algorithm>
#include <array>
#include <boost/pfr/core.hpp>
#include <optional>
#include <type_traits>
#include <utility>

#include "pmu64/bytes.hpp"
#include "pmu64/wire.hpp"

namespace pmu64 {
namespace detail {

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

// A type as an ABI that aligns each integer to its size would lay it out. i386 aligns a u64 to 4,
// so its own sizeof hides padding that other ABIs add.
struct Shape {
  bool fixed_width = false;
  bool dense = true;
  std::size_t alignment = 1;
};

template <class T>
consteval Shape shape_of();

template <class T, std::size_t... I>
consteval Shape shape_of_members(std::index_sequence<I...> /*members*/) {
  Shape whole{.fixed_width = true};
  std::size_t offset = 0;
  [[maybe_unused]] const auto append = [&](Shape member, std::size_t size) {
    whole.fixed_width = whole.fixed_width && member.fixed_width;
    whole.dense = whole.dense && member.dense && offset % member.alignment == 0;
    whole.alignment = std::max(whole.alignment, member.alignment);
    offset += size;
  };
  (append(shape_of<std::remove_cv_t<boost::pfr::tuple_element_t<I, T>>>(),
          sizeof(boost::pfr::tuple_element_t<I, T>)),
   ...);
  whole.dense = whole.dense && offset == sizeof(T) && offset % whole.alignment == 0;
  return whole;
}

template <class T>
consteval Shape shape_of() {
  if constexpr (is_one_of<T, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t,
                          std::int16_t, std::int32_t, std::int64_t, unsigned long long,
                          long long>) {
    return {.fixed_width = true, .alignment = sizeof(T)};
  } else if constexpr (std::is_enum_v<T>) {
    // Only an enum with a stated underlying type can be list-initialised from an integer.
    using Underlying = std::underlying_type_t<T>;
    return requires { T{Underlying{}}; } ? shape_of<Underlying>() : Shape{};
  } else if constexpr (is_std_array<T>) {
    return shape_of<typename T::value_type>();
  } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
    return shape_of_members<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  } else {
    return {};
  }
}

}  // namespace detail

/// Every member, at any depth, is a fixed-width integer, an enum based on one, or a std::array.
/// On one target `long` or `size_t` can be the very type that uint64_t or uint32_t names, so
/// compile the proof for each of your targets.
template <class T>
concept FixedWidth = detail::shape_of<T>().fixed_width;

/// No ABI puts padding between or after the members.
template <class T>
concept Unpadded = detail::shape_of<T>().dense;

/// The same bytes mean the same on 32 and 64 bits: `static_assert(pmu64::WireStruct<Mine>);`
template <class T>
concept WireStruct = std::is_class_v<T> && FixedWidth<T> && Unpadded<T>;

namespace detail {

template <class T>
constexpr void swap_members(T& value) {
  if constexpr (std::is_integral_v<T>) {
    value = byte_swapped(value);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(byte_swapped(static_cast<std::underlying_type_t<T>>(value)));
  } else if constexpr (is_std_array<T>) {
    for (auto& element : value) swap_members(element);
  } else {
    boost::pfr::for_each_field(value, [](auto& member) { swap_members(member); });
  }
}

}  // namespace detail

/// `value` with the bytes of each integer reversed. Applied twice, it changes nothing.
template <WireStruct T>
constexpr T byte_swapped(T value) {
  detail::swap_members(value);
  return value;
}

/// The struct at the start of `bytes`, or nothing if they are too few. A wire::EventAttr's flags
/// come in this machine's bit order.
template <WireStruct T>
std::optional<T> decode(Bytes bytes, std::endian order = std::endian::native) {
  if (bytes.size() < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  if (order == std::endian::native) return value;
  value = byte_swapped(value);
  if constexpr (std::is_same_v<T, wire::EventAttr>) {
    value.flags = wire::reordered_flags(value.flags, order, std::endian::native);
  }
  return value;
}

}  // namespace pmu64
