// Which constants are meant to differ.

#include <llvm/Support/Regex.h>

#include "check/constants.hpp"
#include "lex/tokens.hpp"
#include "model/padding.hpp"

namespace abiparity {
namespace {

bool is_system_call_number(llvm::StringRef name) {
  static const llvm::Regex names("^(__NR|__ARM_NR_|SYS_[a-z_]|__X32_SYSCALL)");
  return (name.starts_with("__") || name.starts_with("SYS_")) && names.match(name);
}

bool names_the_word_size(llvm::StringRef name) {
  static const llvm::Regex names(
      "(BITS|BYTES)_PER_(U?LONG|WORD|PTR|POINTER)$|"
      "(^|_)(WORDSIZE|(LONG|WORD|PTR|POINTER)_(BITS?|WIDTH|SIZE|BYTES)|"
      "SIZEOF_(LONG|WORD|PTR|POINTER|VOID_P|SIZE_T)|IS_?(32|64)_?BIT)_*$");
  return names.match(name);
}

/// Whether the header gives an array of words this length.
bool sizes_an_array_of_words(const Unit& unit, const Constant& constant) {
  for (const RecordPtr& record : unit.records) {
    for (const Field& field : flatten(*record)) {
      const Type& type = field.member->type;
      const bool holds_words =
          type.is_array() && (type.canonical.ends_with("long") || type.kind == TypeKind::Pointer);
      if (holds_words &&
          llvm::is_contained(identifiers_in(field.member->location.source_line()), constant.name))
        return true;
    }
  }
  return false;
}

bool derives_from_word(const PairCheck& check, const Constant& user, const Constant& kernel) {
  for (const auto& [narrow, wide] : llvm::zip(user.measures, kernel.measures)) {
    if (!wide.is_aggregate() && narrow.element_bits != wide.element_bits) return true;
  }
  return llvm::any_of(identifiers_in(kernel.definition), [&](llvm::StringRef name) {
    const Finding* origin = check.by_name.lookup(name);
    return names_the_word_size(name) || (origin && origin->rule == RuleId::ArchConstant);
  });
}

}  // namespace

bool is_architectural(const Constant& constant) {
  if (constant.role != ConstantRole::Unstated) return constant.role == ConstantRole::Architectural;
  return is_architecture_file(constant.location.file()) || is_system_call_number(constant.name);
}

Certainty tells_word_size(const PairCheck& check, const Unit& unit, const Constant& user,
                          const Constant& kernel) {
  if (kernel.role != ConstantRole::Unstated) return Certainty::No;
  const auto [narrow, wide] = check.user.pointer_bits <= check.kernel.pointer_bits
                                  ? std::pair(user.value, kernel.value)
                                  : std::pair(kernel.value, user.value);
  const bool is_width = (narrow == 4 && wide == 8) || (narrow == 32 && wide == 64);
  if (names_the_word_size(kernel.name) && (is_width || narrow + wide == 1)) return Certainty::Yes;

  const std::vector<std::string> words = words_in_name(kernel.name);
  const auto has = [&](std::initializer_list<llvm::StringRef> any) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return llvm::is_contained(any, word); });
  };
  const bool is_named_so =
      has({"long", "longs", "ulong", "ulongs", "nlongs", "word", "words", "nwords"});
  const bool is_derived = derives_from_word(check, user, kernel);
  if (!is_named_so && !is_derived) return Certainty::No;

  const bool is_count = wide > 0 && (narrow + 1) / 2 == wide;
  const llvm::StringRef name = kernel.name;
  const bool is_bits = narrow == 32 && wide == 64 &&
                       (is_named_so || name.contains_insensitive("BIT") || has({"bpl", "bpw"}));
  const bool is_shift_or_mask =
      is_named_so && ((narrow == 5 && wide == 6) || (narrow == 31 && wide == 63));
  if (is_bits || is_shift_or_mask) return Certainty::Yes;
  if (!is_count) return Certainty::No;
  return (is_named_so && is_derived) || sizes_an_array_of_words(unit, kernel) ? Certainty::Yes
                                                                              : Certainty::Perhaps;
}

}  // namespace abiparity
