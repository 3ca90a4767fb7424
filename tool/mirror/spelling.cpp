#include "mirror/spelling.hpp"

#include "support/error.hpp"

namespace abiparity {

std::string type_in(WrittenIn language, const Field& field) {
  const Type& type = field.member->type;
  const bool is_number =
      !type.is_aggregate() && type.kind != TypeKind::Other && type.element_bits <= 64;
  const std::uint64_t bits = is_number ? type.element_bits : 8;
  const bool is_float = is_number && type.kind == TypeKind::Float;
  const bool is_signed = is_number && type.is_signed;
  const bool is_array = type.is_array() || !is_number;
  const std::uint64_t count = field.bits() / std::max<std::uint64_t>(bits, 1);
  if (language == WrittenIn::Go) {
    const std::string element = text("{0}{1}",
                                     is_float    ? "float"
                                     : is_signed ? "int"
                                                 : "uint",
                                     bits);
    return is_array ? text("[{0}]{1}", count, element) : element;
  }
  if (language == WrittenIn::Rust) {
    const std::string element = text("{0}{1}", is_float ? "f" : is_signed ? "i" : "u", bits);
    return is_array ? text("[{0}; {1}]", element, count) : element;
  }
  std::string element = is_float ? (bits == 32 ? "float" : "double")
                                 : text("{0}int{1}_t", is_signed ? "" : "u", bits);
  if (field.member->is_bit_field) return text("{0} : {1}", element, field.bits());
  return is_array ? text("{0}[{1}]", element, count) : element;
}

std::string padding_in(WrittenIn language, std::uint64_t bits, const std::string& name) {
  if (bits % 8 != 0) return text("unsigned : {0};", bits);
  if (language == WrittenIn::Go) return text("_ [{0}]byte", bits / 8);
  if (language == WrittenIn::Rust) return text("_{0}: [u8; {1}],", name, bits / 8);
  return text("unsigned char {0}[{1}];", name, bits / 8);
}

}  // namespace abiparity
