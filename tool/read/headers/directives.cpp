#include "read/headers/directives.hpp"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInvocation.h>

#include "input/system_headers.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// The version of GCC that Clang claims to be.
constexpr unsigned clangs_gcc_version = 40201;

std::string redefine(StringRef name, StringRef value) {
  return text("#undef {0}\n#define {0} {1}\n", name, value);
}

std::string include_resource(StringRef name) {
  return text("#include \"{0}/{1}\"\n", resource_folder, name);
}

std::string directives_for_compiler(StringRef which) {
  const bool is_clang = which == Choice::clang;
  const char* major = is_clang ? "4" : "15";
  std::string lines =
      redefine("__GNUC__", major) + "#ifdef __GNUG__\n" + redefine("__GNUG__", major) + "#endif\n";
  if (is_clang) {
    lines += redefine("__clang__", "1") + redefine("__llvm__", "1") +
             redefine("__clang_major__", std::to_string(CLANG_VERSION_MAJOR)) +
             redefine("__clang_minor__", std::to_string(CLANG_VERSION_MINOR)) +
             redefine("__clang_patchlevel__", std::to_string(CLANG_VERSION_PATCHLEVEL));
  }
  return lines + include_resource("compiler.h");
}

}  // namespace

std::string opening_directives(const clang::CompilerInvocation& invocation) {
  std::string lines;
  if (invocation.getLangOpts().GNUCVersion != clangs_gcc_version) {
    for (const char* name : {"__clang__", "__clang_major__", "__clang_minor__",
                             "__clang_patchlevel__", "__clang_version__", "__llvm__"}) {
      lines += text("#undef {0}\n", name);
    }
  }
  return lines + include_resource("compiler.h") + include_resource("prelude.h");
}

std::string directives_for(const Choices& reading) {
  std::string lines;
  for (const Choice& choice : reading) {
    if (choice.kind == Choice::Kind::Compiler) {
      lines += directives_for_compiler(choice.value);
    } else if (choice.kind == Choice::Kind::Time) {
      // The C library would define the last three, but a header may test them without it.
      lines += redefine("_TIME_BITS", "64") + redefine("_FILE_OFFSET_BITS", "64") +
               redefine("__USE_TIME_BITS64", "1") + redefine("__USE_TIME64_REDIRECTS", "1") +
               redefine("__USE_FILE_OFFSET64", "1");
    } else if (choice.kind != Choice::Kind::Command) {
      lines += redefine(choice.name, choice.value);
      // The C library decides these anew, from what the build asks for.
      if (choice.name.starts_with("__USE_")) lines += redefine("_GNU_SOURCE", "1");
    }
  }
  return lines;
}

}  // namespace abiparity
