#include "read/headers/condition_watch.hpp"

#include <llvm/ADT/StringExtras.h>

#include "model/padding.hpp"
#include "read/headers/gcc_layout.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// abi-specs/libc_prelude.h defines each of these, so a second try gets them right.
bool is_known_width(StringRef name) {
  return llvm::is_contained(
      {"BITS_PER_LONG", "__BITS_PER_LONG", "__WORDSIZE", "LONG_BIT", "LONG_MAX", "LONG_MIN",
       "ULONG_MAX", "LONG_WIDTH", "ULONG_WIDTH", "SIZE_MAX", "SSIZE_MAX", "SIZE_WIDTH",
       "INTPTR_MAX", "INTPTR_MIN", "UINTPTR_MAX", "UINTPTR_WIDTH", "INTPTR_WIDTH", "PTRDIFF_MAX",
       "PTRDIFF_MIN"},
      name);
}

/// Whether a project's or the kernel's build may define it to tell the sides apart.
bool may_tell_sides(StringRef name) {
  if (name == "__KERNEL__" || name == "_KERNEL" || name == "KERNEL" || is_known_width(name))
    return true;
  // The compiler's own names are undefined because they do not hold. So is the prelude's.
  if (name.starts_with("_") || llvm::is_contained({"i386", "mips", "sparc"}, name) ||
      name.rtrim('_').ends_with("_H") || name == "CONFIG_64BIT")
    return false;
  const std::vector<std::string> words = words_in_name(name);
  const auto has = [&](std::initializer_list<StringRef> any) {
    return llvm::any_of(words, [&](StringRef word) { return llvm::is_contained(any, word); });
  };
  if (has({"32bit",    "64bit",   "32bits",  "64bits",        "lp64",         "ilp32",  "llp64",
           "wordsize", "ptrsize", "bitness", "arch",          "x86",          "x64",    "x32",
           "i386",     "ia32",    "amd64",   "arm",           "arm32",        "arm64",  "aarch64",
           "ppc",      "ppc32",   "ppc64",   "powerpc",       "mips",         "mips64", "riscv",
           "riscv64",  "s390",    "s390x",   "sparc",         "sparc64",      "m32",    "m64",
           "is32",     "is64",    "env32",   "env64",         "arch32",       "arch64", "bits32",
           "bits64",   "bit32",   "bit64",   "environment32", "environment64"})) {
    return true;
  }
  const bool has_word =
      has({"long", "word", "ptr", "pointer", "void", "voidp", "addr", "address", "cpu", "platform",
           "target", "machine", "build", "host", "os", "system"});
  return name == "CONFIG_COMPAT" || (has({"sizeof"}) && has({"size"})) ||
         (has({"32", "64"}) && has({"bit", "bits"})) ||
         (has_word && has({"size", "sizeof", "bits", "bit", "width", "bytes", "32", "64"}));
}

}  // namespace

ConditionWatch::ConditionWatch(clang::Preprocessor& preprocessor, bool follows_gcc)
    : preprocessor_(preprocessor),
      follows_gcc_(follows_gcc),
      storage_order_(preprocessor.getIdentifierInfo("scalar_storage_order")) {}

void ConditionWatch::look_at(const clang::Token& token) {
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  if (name == storage_order_ && !preprocessor_.isParsingIfOrElifDirective()) {
    refuse(preprocessor_.getDiagnostics(), token.getLocation(),
           "only GCC has scalar_storage_order, so its byte order cannot be checked");
  }
  if (in_pragma_) {
    in_pack_pragma_ |= name && name->isStr("pack");
    if (token.is(clang::tok::eod)) in_pragma_ = in_pack_pragma_ = false;
  } else if (token.is(clang::tok::numeric_constant)) {
    numbers_.push_back(token);
  } else if (name && !name->hasMacroDefinition()) {
    undefined_.push_back(name);
  }
}

void ConditionWatch::end_condition(clang::SourceLocation location) {
  llvm::SmallPtrSet<const clang::IdentifierInfo*, 8> seen;
  for (const clang::IdentifierInfo* name : undefined_) {
    if (!seen.insert(name).second || !may_tell_sides(name->getName())) continue;
    if (is_known_width(name->getName()) && !llvm::is_contained(asked_about_, name)) {
      refuse(preprocessor_.getDiagnostics(), location,
             text("'{0}' is tested, but not defined", name->getName()));
      continue;
    }
    Test& test = tests.emplace_back(Test{name, location});
    // Only whether it is defined counts.
    if (llvm::count(undefined_, name) <= llvm::count(asked_about_, name)) continue;
    for (const clang::Token& number : numbers_)
      test.numbers.push_back(preprocessor_.getSpelling(number));
  }
  undefined_.clear();
  asked_about_.clear();
  numbers_.clear();
}

void ConditionWatch::test_presence(const clang::Token& name,
                                   const clang::MacroDefinition& definition) {
  if (!definition && may_tell_sides(name.getIdentifierInfo()->getName())) {
    tests.push_back({name.getIdentifierInfo(), name.getLocation()});
  }
}

void ConditionWatch::MacroExpands(const clang::Token& name, const clang::MacroDefinition&,
                                  clang::SourceRange, const clang::MacroArgs*) {
  if (!in_pack_pragma_ || !follows_gcc_) return;
  refuse(
      preprocessor_.getDiagnostics(), name.getLocation(),
      text("GCC does not expand the macro '{0}' in #pragma pack, and Clang does; write the number",
           name.getIdentifierInfo()->getName()));
}

}  // namespace abiparity
