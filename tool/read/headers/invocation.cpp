#include "read/headers/invocation.hpp"

#include <clang/Frontend/TextDiagnosticBuffer.h>

#include "input/clang_compiler.hpp"
#include "input/paths.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

Language language_in(StringRef flag) { return flag.contains("++") ? Language::Cxx : Language::C; }

bool asks_for_clang(const Flags& flags) {
  return llvm::any_of(flags, [](StringRef flag) {
    return flag == "-D__clang__" || flag.starts_with("-D__clang__=");
  });
}

/// -x and -std= of another language would stop Clang, and a folder can hold headers of both.
void append_for(Language language, const Flags& flags, Flags& arguments) {
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const StringRef flag = flags[i];
    if (flag == "-x") ++i;
    if (flag.starts_with("-x") || flag.starts_with("-Werror")) continue;
    if (flag.starts_with("-std=") && language_in(flag) != language) continue;
    arguments.push_back(flag.str());
  }
}

Flags arguments_for(const HeaderSet& set, Language language, const Flags& header_flags) {
  const bool cxx = language == Language::Cxx;
  Flags arguments{"clang",           "--target=" + set.abi->target,
                  "-fsyntax-only",   "-nostdinc",
                  "-fno-builtin",    "-fno-spell-checking",
                  "-ferror-limit=0", "-x",
                  cxx ? "c++" : "c", cxx ? "-std=gnu++20" : "-std=gnu17"};
  if (!set.abi->is_built_with_clang() && !asks_for_clang(set.flags) &&
      !asks_for_clang(header_flags))
    arguments.emplace_back("-fgnuc-version=12.2.0");
  llvm::append_range(arguments, set.abi->flags);
  append_for(language, header_flags, arguments);
  append_for(language, set.flags, arguments);

  const auto search = [&](const char* option, const std::string& folder) {
    arguments.insert(arguments.end(), {option, folder});
  };
  for (const Root& root : set.roots) {
    if (root.kind == Root::Kind::IncludeRoot) search("-I", root.path);
  }
  if (cxx) {
    for (const std::string& folder : set.cxx_folders) search("-isystem", folder);
  }
  for (const Root& root : set.roots) {
    if (root.kind == Root::Kind::System) search("-isystem", root.path);
  }
  // Last, so that a header of the user's that shares a name with libc's does not replace it.
  for (const Root& root : set.roots) {
    if (root.kind == Root::Kind::Folder) search("-idirafter", root.path);
  }
  for (const std::string& folder : set.nearby_folders) search("-idirafter", folder);
  arguments.insert(arguments.end(), {"-w", "main"});
  return arguments;
}

}  // namespace

Language language_of(const HeaderSet& set, StringRef path, const Flags& header_flags) {
  if (is_cxx_header_name(path)) return Language::Cxx;
  Language language = Language::C;
  for (const Flags* flags : {&header_flags, &set.flags}) {
    StringRef previous;
    for (const StringRef flag : *flags) {
      if (previous == "-x" || flag.starts_with("-x") || flag.starts_with("-std=")) {
        language = language_in(flag);
      }
      previous = flag;
    }
  }
  return language;
}

Expected<InvocationPtr> make_invocation(const HeaderSet& set, Language language,
                                        const Flags& header_flags) {
  clang::TextDiagnosticBuffer complaints;
  std::shared_ptr invocation =
      invocation_of(arguments_for(set, language, header_flags), complaints);
  if (complaints.err_begin() != complaints.err_end() || !invocation) {
    const StringRef reason = complaints.err_begin() == complaints.err_end()
                                 ? ""
                                 : StringRef(complaints.err_begin()->second);
    if (reason.empty() || reason.contains("exactly one compiler job")) {
      return fail("only compiler flags may follow '--'; name the headers before it");
    }
    return fail("in the compiler flags: {0}", reason);
  }
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  invocation->getHeaderSearchOpts().Verbose = false;
  return invocation;
}

}  // namespace abiparity
