#include "input/generated_headers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "input/paths.hpp"
#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
/// By name, relative to the folder of the code that uses them.
using Headers = std::map<std::string, std::string>;

/// The strings, names and braces of C text, with its macros that list strings expanded.
Flags string_table_in(StringRef source) {
  static const llvm::Regex token(
      R"(/\*([^*]|\*+[^*/])*\*+/|"[^"]*"|#?[A-Za-z_0-9]+|[{}]|\\?[[:cntrl:]])");
  llvm::StringMap<Flags> macros;
  Flags table;
  Flags* into = &table;
  bool awaits_name = false;
  for (llvm::SmallVector<StringRef> found; token.match(source, &found);) {
    const StringRef word = found[0];
    source = source.drop_front(word.end() - source.begin());
    if (word == "\n") into = &table;
    if (word.starts_with("/*") || !llvm::isPrint(word.back())) continue;
    if (std::exchange(awaits_name, word == "#define")) {
      into = &macros[word];
    } else if (const auto macro = macros.find(word); macro != macros.end()) {
      llvm::append_range(*into, Flags(macro->second));
    } else if (word.starts_with("\"") || llvm::is_contained({"{", "}", "NULL"}, word)) {
      into->push_back(word.str());
    }
  }
  return table;
}

/// A number for each class and initial identity, and a bit for each of a class's permissions.
Headers selinux_headers(const std::string& folder) {
  std::string numbers = "#pragma once\n";
  std::string bits = numbers;
  std::string is_socket = "0";
  std::string class_name;
  unsigned depth = 0;
  unsigned class_count = 0;
  unsigned bit = 0;
  for (const StringRef word : string_table_in(content_of(folder + "/include/classmap.h"))) {
    depth += static_cast<int>(word == "{") - static_cast<int>(word == "}");
    if (!word.starts_with("\"")) continue;
    const std::string name = word.trim('"').upper();
    if (depth == 2) {
      class_name = name;
      bit = 0;
      numbers += text("#define SECCLASS_{0} {1}\n", name, ++class_count);
      if (name.ends_with("SOCKET")) is_socket += text(" || number == {0}", class_count);
    } else if (depth == 3) {
      bits += text("#define {0}__{1} (1U << {2})\n", class_name, name, bit++);
    }
  }
  int identity = -1;
  for (const StringRef word :
       string_table_in(content_of(folder + "/include/initial_sid_to_string.h"))) {
    if (word == "{" || word == "}") continue;
    ++identity;
    if (word != "NULL")
      numbers += text("#define SECINITSID_{0} {1}\n", word.trim('"').upper(), identity);
  }
  numbers += text("#define SECINITSID_NUM {0}\n", identity);
  numbers +=
      "static inline _Bool security_is_socket_class(u16 number) { return " + is_socket + "; }\n";
  return {{"flask.h", numbers}, {"av_permissions.h", bits}};
}

/// A number for each of the workarounds that start a line of the list.
Headers xe_headers(const std::string& folder) {
  const std::string rules = content_of(folder + "/xe_wa_oob.rules");
  std::string header = "#pragma once\nenum {\n";
  for (const StringRef line : llvm::split(rules, '\n')) {
    if (!line.empty() && llvm::isAlnum(line.front()))
      header += text("XE_WA_OOB_{0},\n", llvm::getToken(line).first);
  }
  return {{"generated/xe_wa_oob.h", header + "_XE_WA_OOB_COUNT };\n"}};
}

/// The enumerations that msm's display drivers share. Their registers are needed by no handler.
Headers msm_headers(const std::string& folder) {
  const std::string xml = content_of(folder + "/registers/display/mdp_common.xml");
  std::string header = "#pragma once\n";
  for (const StringRef tag : llvm::split(xml, '<')) {
    const auto attribute = [&](StringRef start) {
      return tag.split(start).second.split('"').first;
    };
    if (tag.starts_with("enum ")) header += "enum " + attribute(" name=\"").str() + " {\n";
    if (tag.starts_with("value "))
      header += text("{0} = {1},\n", attribute("name=\""), attribute("value=\""));
    if (tag.starts_with("/enum>")) header += "};\n";
  }
  return {{"generated/mdp_common.xml.h", header}};
}

}  // namespace

std::map<std::string, std::string> generated_headers(const KernelBuild& build, StringRef source) {
  std::map<std::string, std::string> made;
  // Kbuild copies NAME_shipped to NAME, among the objects.
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(llvm::sys::path::parent_path(source), error), end;
       !error && entry != end; entry.increment(error)) {
    StringRef name = entry->path();
    if (!name.consume_back("_shipped") || name.ends_with(".o")) continue;
    const std::string path =
        path_from(build.build_folder(), path_below(name, build.source_folder()).value_or(name));
    if (!llvm::sys::fs::exists(path)) made[path] = content_of(entry->path());
  }
  for (const auto& [part, make] : {std::pair("security/selinux", &selinux_headers),
                                   {"drivers/gpu/drm/xe", &xe_headers},
                                   {"drivers/gpu/drm/msm", &msm_headers}}) {
    const std::string folder = join_path(build.source_folder(), part);
    if (!path_below(source, folder)) continue;
    for (auto& [name, content] : make(folder)) {
      std::string path = text("{0}/{1}/{2}", build.build_folder(), part, name);
      if (!llvm::sys::fs::exists(path)) made[std::move(path)] = std::move(content);
    }
  }
  return made;
}

}  // namespace abiparity
