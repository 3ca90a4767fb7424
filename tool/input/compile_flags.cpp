#include "input/compile_flags.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#if LLVM_VERSION_MAJOR >= 22
#include <clang/Options/Options.h>
namespace clang_driver = clang;
#else
#include <clang/Driver/Options.h>
namespace clang_driver = clang::driver;
#endif

#include "input/paths.hpp"

namespace abiparity {
namespace {

using namespace clang_driver::options;
using llvm::StringRef;
using llvm::opt::Arg;

constexpr ID folder_options[] = {OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter};
constexpr ID meaningful_options[] = {OPT_D,
                                     OPT_U,
                                     OPT_std_EQ,
                                     OPT_ansi,
                                     OPT_pthread,
                                     OPT_fshort_enums,
                                     OPT_fno_short_enums,
                                     OPT_fshort_wchar,
                                     OPT_fno_short_wchar,
                                     OPT_fpack_struct,
                                     OPT_fpack_struct_EQ,
                                     OPT_fno_pack_struct,
                                     OPT_fsigned_char,
                                     OPT_fno_signed_char,
                                     OPT_funsigned_char,
                                     OPT_fno_unsigned_char,
                                     OPT_fms_extensions,
                                     OPT_fno_ms_extensions,
                                     OPT_mms_bitfields,
                                     OPT_mno_ms_bitfields,
                                     OPT_malign_double,
                                     OPT_mlong_double_64,
                                     OPT_mlong_double_80,
                                     OPT_mlong_double_128,
                                     OPT_funsigned_bitfields};
/// GCC's own ways to change a layout. They are kept so that Clang refuses them by name.
constexpr StringRef gcc_layout_flags[] = {"-fsso-struct", "-fplan9-extensions",
                                          "-mstructure-size-boundary", "-m128bit-long-double",
                                          "-malign-natural"};

/// The result points into `flags`.
llvm::opt::InputArgList parse(const Flags& flags) {
  std::vector<const char*> words;
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  return clang_driver::getDriverOptTable().ParseArgs(words, missing_index, missing_count,
                                                     llvm::opt::Visibility(ClangOption));
}

bool is_one_of(const Arg& flag, llvm::ArrayRef<ID> options) {
  return llvm::any_of(options, [&](ID option) { return flag.getOption().matches(option); });
}

std::vector<std::string> values_of(const Flags& flags, llvm::ArrayRef<ID> options) {
  std::vector<std::string> values;
  if (flags.empty()) return values;
  for (const Arg* flag : parse(flags)) {
    if (is_one_of(*flag, options)) values.emplace_back(flag->getValue());
  }
  return values;
}

void keep_what_matters(const Flags& all, StringRef folder, llvm::vfs::FileSystem& files,
                       Flags& kept) {
  const auto located = [&](StringRef path) {
    return absolute_path(files, path.starts_with("/") ? path.str() : join_path(folder, path));
  };
  const llvm::opt::InputArgList parsed = parse(all);
  Flags passed_on;
  for (const Arg* flag : parsed) {
    const std::string name = flag->getOption().getPrefixedName().str();
    if (is_one_of(*flag, {OPT_Wp_COMMA, OPT_Xpreprocessor, OPT_Xclang})) {
      llvm::append_range(passed_on, flag->getValues());
    } else if (is_one_of(*flag, folder_options)) {
      kept.insert(kept.end(), {name, located(flag->getValue())});
    } else if (is_one_of(*flag, {OPT_include, OPT_imacros})) {
      // The compiler looks for it on the search path next.
      const std::string beside = located(flag->getValue());
      kept.insert(kept.end(), {name, files.exists(beside) ? beside : flag->getValue()});
    } else if (is_one_of(*flag, meaningful_options)) {
      kept.push_back(name + (flag->getNumValues() > 0 ? flag->getValue() : ""));
    } else if (const StringRef written = parsed.getArgString(flag->getIndex());
               llvm::is_contained(gcc_layout_flags, written.split('=').first)) {
      kept.push_back(written.str());
    }
  }
  // The compiler proper gets these after all the others.
  if (!passed_on.empty()) keep_what_matters(passed_on, folder, files, kept);
}

}  // namespace

Flags split_flags(StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

Error check_flags(const Flags& flags) {
  for (const StringRef flag : flags) {
    if (llvm::is_contained(
            {"-m16", "-m31", "-m32", "-m64", "-mx32", "-target", "-mbig-endian", "-mlittle-endian"},
            flag) ||
        flag.starts_with("--target") || flag.starts_with("-mabi=")) {
      return fail("the compiler flag '{0}' would change the ABI; use --pair or --abi", flag);
    }
    if (flag.starts_with("--sysroot") || flag.starts_with("-isysroot")) {
      return fail("each ABI has a sysroot of its own; give '--sysroot ABI=DIR' before '--'");
    }
  }
  return Error::success();
}

std::vector<std::string> include_folders(const Flags& flags) {
  return values_of(flags, folder_options);
}

std::vector<std::string> system_folders(const Flags& flags) {
  return values_of(flags, {OPT_isystem});
}

std::vector<std::string> forced_includes(const Flags& flags) {
  return values_of(flags, {OPT_include, OPT_imacros});
}

std::vector<MacroFlag> macro_flags(const Flags& flags) {
  std::vector<MacroFlag> macros;
  for (const StringRef flag : values_of(flags, {OPT_D, OPT_U})) {
    macros.push_back(
        {flag.substr(0, flag.find_first_of("=(")).str(), flag.split('=').second.str()});
  }
  return macros;
}

bool decides(const Flags& flags, Choice::Kind kind, StringRef name) {
  const std::vector<MacroFlag> macros = macro_flags(flags);
  const auto mentions = [&](StringRef macro) {
    return std::ranges::count(macros, macro, &MacroFlag::name) > 0;
  };
  if (kind == Choice::Kind::Compiler) {
    return mentions("__clang__") || mentions("__GNUC__") ||
           llvm::any_of(flags, [](StringRef it) { return it.starts_with("-fgnuc-version"); });
  }
  if (kind != Choice::Kind::Time) return mentions(name);
  // A 64-bit time_t needs a 64-bit off_t, but not the other way round.
  return mentions("_TIME_BITS") || mentions("__USE_TIME_BITS64") ||
         llvm::any_of(macros, [](const MacroFlag& it) {
           return it.name == "_FILE_OFFSET_BITS" && it.value != "64";
         });
}

std::optional<bool> names_cxx(const Flags& flags) {
  const std::vector<std::string> languages = values_of(flags, {OPT_x});
  if (languages.empty() || languages.back() == "none") return std::nullopt;
  return StringRef(languages.back()).contains("++");
}

Expected<Flags> flags_that_matter(llvm::ArrayRef<std::string> arguments, StringRef folder,
                                  llvm::vfs::FileSystem& files) {
  llvm::SmallVector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  llvm::BumpPtrAllocator memory;
  const std::string base = absolute_path(files, folder);
  llvm::cl::ExpansionContext expansion(memory, llvm::cl::TokenizeGNUCommandLine);
  if (Error error = expansion.setVFS(&files).setCurrentDir(base).expandResponseFiles(words))
    return error;
  for (const StringRef word : words) {
    // CMake makes a C++ source's module map only while it builds, and no header needs it.
    if (!word.starts_with("@") || word.ends_with(".modmap")) continue;
    return fail("cannot read the response file '{0}' in '{1}'", word.drop_front(), base);
  }
  Flags kept;
  keep_what_matters({words.begin(), words.end()}, base, files, kept);
  return kept;
}

}  // namespace abiparity
