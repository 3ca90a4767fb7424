// Learns a header's integer types and line ends.

#pragma once

#include <optional>

#include "lex/tokens.hpp"

namespace abiparity {

/// How one header writes things, so that new text looks like the old.
class HeaderStyle {
 public:
  explicit HeaderStyle(const Tokens& tokens);

  /// "__u64", "int32_t", "std::uint8_t".
  std::string integer(std::uint64_t bits, bool is_signed) const;
  /// "__aligned_u64" for "__u64", where the header is sure to see that macro.
  std::optional<std::string> aligned_alias(std::string_view type) const;
  const std::string& newline() const { return newline_; }
  /// The #include that integer() needs, unless the header has those types already.
  const std::optional<Splice>& missing_include() const { return missing_include_; }

 private:
  enum class Dialect : std::uint8_t { Kernel, Standard, Namespaced };

  Dialect dialect_ = Dialect::Standard;
  bool has_aligned_aliases_ = false;
  std::string newline_;
  std::optional<Splice> missing_include_;
};

}  // namespace abiparity
