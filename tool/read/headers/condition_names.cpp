#include "read/headers/condition_names.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "abi/resources.hpp"
#include "model/padding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

std::vector<StringRef> words_of_resource(std::string_view name) {
  llvm::SmallVector<StringRef> words;
  for (const StringRef line : llvm::split(resource(name), '\n')) {
    if (!line.starts_with("#")) llvm::SplitString(line, words);
  }
  return {words.begin(), words.end()};
}

bool is_of_a_platform(StringRef name) {
  static const llvm::StringSet<> known = [] {
    llvm::StringSet<> words;
    for (const StringRef word : words_of_resource("platform_words.txt")) words.insert(word);
    return words;
  }();
  const std::string lower = name.ltrim('_').lower();
  const StringRef first = StringRef(lower).split('_').first;
  const auto is_known = [&](StringRef word) { return known.contains(word); };
  if (name.starts_with("_")) return is_known(first) || is_known(first.rtrim("0123456789"));
  // A build may well define ARM or LINUX itself, but not for Linux one of these.
  return llvm::is_contained(
      {"linux",   "unix",    "sun",    "i386",  "mips",   "sparc", "vax",    "WIN32", "WIN64",
       "WINNT",   "WINDOWS", "DOS",    "MSDOS", "DJGPP",  "OS2",   "VMS",    "AIX",   "BSD",
       "FREEBSD", "SOLARIS", "DARWIN", "MACOS", "MACOSX", "SWIG",  "DOXYGEN"},
      name);
}

bool is_a_guard(StringRef name) {
  const std::string last = words_in_name(name).back();
  return !name.starts_with("HAVE_") &&
         llvm::is_contained({"h", "hh", "hpp", "included", "defined", "declared"}, last);
}

/// Whether it is named like a width or an architecture.
bool may_tell_sides(StringRef name) {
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
  return (has({"sizeof"}) && has({"size"})) || (has({"32", "64"}) && has({"bit", "bits"})) ||
         (has_word && has({"size", "sizeof", "bits", "bit", "width", "bytes", "32", "64"}));
}

}  // namespace

std::optional<Choice::Kind> kind_of_undefined(StringRef name) {
  if (llvm::is_contained({"__KERNEL__", "_KERNEL", "KERNEL", "CONFIG_COMPAT"}, name))
    return Choice::Kind::Kernel;
  if (is_known_width(name)) return Choice::Kind::Side;
  // The prelude defines CONFIG_64BIT wherever it holds.
  if (name == "CONFIG_64BIT" || is_time_switch(name) || is_of_a_platform(name) || is_a_guard(name))
    return std::nullopt;
  return may_tell_sides(name) ? Choice::Kind::Side : Choice::Kind::Option;
}

bool is_known_width(StringRef name) {
  return llvm::is_contained(
      {"BITS_PER_LONG", "__BITS_PER_LONG", "__WORDSIZE", "LONG_BIT", "LONG_MAX", "LONG_MIN",
       "ULONG_MAX", "LONG_WIDTH", "ULONG_WIDTH", "SIZE_MAX", "SSIZE_MAX", "SIZE_WIDTH",
       "INTPTR_MAX", "INTPTR_MIN", "UINTPTR_MAX", "UINTPTR_WIDTH", "INTPTR_WIDTH", "PTRDIFF_MAX",
       "PTRDIFF_MIN"},
      name);
}

llvm::ArrayRef<StringRef> time_names() {
  static const std::vector<StringRef> names = words_of_resource("time_names.txt");
  return names;
}

bool is_time_switch(StringRef name) {
  return llvm::is_contained({"_TIME_BITS", "_FILE_OFFSET_BITS", "__USE_TIME_BITS64",
                             "__USE_TIME64_REDIRECTS", "__USE_FILE_OFFSET64"},
                            name);
}

}  // namespace abiparity
