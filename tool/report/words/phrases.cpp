#include "report/words/phrases.hpp"

namespace abiparity {

std::string Phrases::contrast(const std::string& left, const std::string& right) const {
  return text("{0} on {1} but {2} on {3}", left, names.left, right, names.right);
}

std::string Phrases::contrast_sizes(std::uint64_t left_bits, std::uint64_t right_bits) const {
  const bool in_bits = left_bits % 8 != 0 || right_bits % 8 != 0;
  const unsigned unit = in_bits ? 1 : 8;
  return contrast(
      text("{0} {1}{2}", left_bits / unit, in_bits ? "bit" : "byte", left_bits == unit ? "" : "s"),
      std::to_string(right_bits / unit));
}

std::string Phrases::aligned(std::uint64_t left, std::uint64_t right) const {
  return text("aligned to {0} on {1} and to {2} on {3}", left, names.left, right, names.right);
}

std::string Phrases::only_on(bool on_left) const {
  return text("on {0} but not on {1}", names.on(on_left), names.on(!on_left));
}

std::string Phrases::what_varies() const {
  const Side& left = *at.sides.left;
  const Side& right = *at.sides.right;
  if (left.abi == right.abi) return "the flags";
  return left.flags == right.flags ? "the ABI" : "the ABI or the flags";
}

std::string Phrases::foreign(const Finding& fault) const {
  return text("{0} ({1})", words_of({fault, fault.occurrences.front(), names}).message,
              fault.location.file());
}

Wording words_of(const Phrases& phrases) {
  return std::visit([&](const auto& facts) { return words_of(phrases, facts); },
                    phrases.at.facts->family);
}

std::string describe_bits(std::uint64_t bits) {
  const std::uint64_t count = bits % 8 == 0 ? bits / 8 : bits;
  return text("{0} {1}{2}", count, bits % 8 == 0 ? "byte" : "bit", count == 1 ? "" : "s");
}

std::string cure_for_twin(const std::string& member) {
  return text(
      "declare '{0}' as compat_u64 or compat_s64, which have the 32-bit side's alignment; a twin "
      "takes no padding",
      member);
}

std::string fixed_width_for(const Type& type) {
  return type.is_signed && type.kind == TypeKind::Integer ? "__s64" : "__u64";
}

}  // namespace abiparity
