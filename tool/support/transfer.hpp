// Carries plain values from a worker process to its parent, as bytes. Structs are walked field by
// field, so a new field needs no code here. Both ends are one program, so nothing is validated and
// the bytes are never stored.

#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <llvm/ADT/STLExtras.h>
#include <boost/pfr/core.hpp>
#include <cassert>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace abiparity {

/// One for each worker. What a shared_ptr points to is sent once, and stays shared.
class Encoder {
 public:
  /// The result lasts until the next call.
  template <typename T>
  llvm::StringRef encode(const T& value) {
    bytes_.clear();
    put(value);
    return bytes_;
  }

 private:
  template <typename T>
  void put(const T& value) {
    static_assert(!std::is_pointer_v<T>, "an address means nothing in another process");
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      boost::pfr::for_each_field(value, [&](const auto& field) { put(field); });
    }
  }

  void put(const std::string& value) {
    put(static_cast<std::uint32_t>(value.size()));
    bytes_ += value;
  }

  template <typename T>
  void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) put(item);
  }

  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  /// Objects are numbered from 1 as they are first met, and only then does their content follow.
  template <typename T>
  void put(const std::shared_ptr<const T>& object) {
    if (!object) return put(std::uint32_t{0});
    const auto [known, is_new] = numbers_.try_emplace(object.get(), sent_.size() + 1);
    put(known->second);
    if (!is_new) return;
    sent_.push_back(object);
    put(*object);
  }

  std::string bytes_;
  llvm::DenseMap<const void*, std::uint32_t> numbers_;
  /// Kept alive, so that no later object gets the address of one.
  std::vector<std::shared_ptr<const void>> sent_;
};

/// One for each Encoder, whose results it must get in order.
class Decoder {
 public:
  template <typename T>
  T decode(llvm::StringRef bytes) {
    rest_ = bytes;
    T value{};
    take(value);
    assert(rest_.empty());
    return value;
  }

 private:
  llvm::StringRef take_bytes(std::size_t count) {
    assert(count <= rest_.size());
    return std::exchange(rest_, rest_.drop_front(count)).take_front(count);
  }

  std::uint32_t take_number() {
    std::uint32_t number = 0;
    take(number);
    return number;
  }

  template <typename T>
  void take(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      llvm::copy(take_bytes(sizeof value), reinterpret_cast<char*>(&value));
    } else {
      boost::pfr::for_each_field(value, [&](auto& field) { take(field); });
    }
  }

  void take(std::string& value) { value = take_bytes(take_number()); }

  template <typename T>
  void take(std::vector<T>& items) {
    items.resize(take_number());
    for (T& item : items) take(item);
  }

  template <typename T>
  void take(std::optional<T>& value) {
    bool has_value = false;
    take(has_value);
    if (has_value) take(value.emplace());
  }

  template <typename T>
  void take(std::shared_ptr<const T>& object) {
    const std::uint32_t number = take_number();
    if (number > received_.size()) {
      const auto fresh = std::make_shared<T>();
      received_.push_back(fresh);
      take(*fresh);
    }
    if (number != 0) object = std::static_pointer_cast<const T>(received_[number - 1]);
  }

  llvm::StringRef rest_;
  std::vector<std::shared_ptr<const void>> received_;
};

}  // namespace abiparity
