// Which constants are meant to differ.

#include <llvm/Support/Regex.h>

#include "check/constants.hpp"
#include "lex/tokens.hpp"

namespace abiparity {
namespace {

bool is_architectural_name(llvm::StringRef name) {
  static const llvm::Regex names(
      "^(__NR|__ARM_NR_|SYS_[a-z_]|__X32_SYSCALL)|(BITS|BYTES)_PER_(U?LONG|WORD|PTR|POINTER)$|"
      "(^|_)(WORDSIZE|(LONG|WORD|PTR|POINTER)_(BITS?|WIDTH|SIZE|BYTES)|"
      "SIZEOF_(LONG|WORD|PTR|POINTER|VOID_P|SIZE_T)|IS_?(32|64)_?BIT)_*$");
  return names.match(name);
}

bool derives_from_word(const PairCheck& check, const Constant& user, const Constant& kernel) {
  for (const auto& [narrow, wide] : llvm::zip(user.measures, kernel.measures)) {
    if (!wide.is_aggregate() && narrow.element_bits != wide.element_bits) return true;
  }
  return llvm::any_of(identifiers_in(kernel.definition), [&](llvm::StringRef name) {
    const Finding* origin = check.by_name.lookup(name);
    return is_architectural_name(name) || (origin && origin->rule == RuleId::ArchConstant);
  });
}

}  // namespace

bool is_architectural(const Constant& constant) {
  return is_architecture_file(constant.location.file()) || is_architectural_name(constant.name);
}

bool tells_word_size(const PairCheck& check, const Constant& user, const Constant& kernel) {
  const auto [narrow, wide] = check.user.long_bits <= check.kernel.long_bits
                                  ? std::pair(user.value, kernel.value)
                                  : std::pair(kernel.value, user.value);
  const llvm::StringRef name = kernel.name;
  const bool is_named_so = name.contains_insensitive("LONG") || name.contains_insensitive("WORD");
  if (!is_named_so && !derives_from_word(check, user, kernel)) return false;

  const bool is_count_of_words = wide > 0 && (narrow + 1) / 2 == wide;
  const bool is_bits =
      narrow == 32 && wide == 64 &&
      (is_named_so || name.contains_insensitive("BIT") || name.contains_insensitive("BP"));
  const bool is_shift_or_mask =
      is_named_so && ((narrow == 5 && wide == 6) || (narrow == 31 && wide == 63));
  return is_count_of_words || is_bits || is_shift_or_mask;
}

}  // namespace abiparity
