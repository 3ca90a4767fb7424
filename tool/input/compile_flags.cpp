#include "input/compile_flags.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>

#include "input/paths.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Flags = std::vector<std::string>;

constexpr StringRef folder_options[] = {"-I", "-isystem", "-iquote", "-idirafter"};
constexpr StringRef layout_options[] = {"-std=",           "-fshort-enums",  "-fshort-wchar",
                                        "-fpack-struct",   "-fsigned-char",  "-funsigned-char",
                                        "-fms-extensions", "-mms-bitfields", "-malign-double"};

/// The value of `option` at flags[index], joined to it or following it.
std::optional<StringRef> take_value(const Flags& flags, std::size_t& index, StringRef option) {
  StringRef flag = flags[index];
  if (!flag.consume_front(option)) return std::nullopt;
  if (!flag.empty()) return flag;
  if (index + 1 == flags.size()) return std::nullopt;
  return flags[++index];
}

Flags values_of(const Flags& flags, llvm::ArrayRef<StringRef> options) {
  Flags values;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    for (const StringRef option : options) {
      if (const auto value = take_value(flags, i, option)) values.push_back(value->str());
    }
  }
  return values;
}

Flags relevant_flags(const Flags& arguments, StringRef folder, llvm::vfs::FileSystem& files) {
  const auto located = [&](StringRef path) {
    return absolute_path(files, path.starts_with("/") ? path.str() : join_path(folder, path));
  };
  Flags flags;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const StringRef flag = arguments[i];
    const auto keep = [&](StringRef option, const auto& convert) {
      if (!flag.starts_with(option)) return;
      if (const auto value = take_value(arguments, i, option)) {
        flags.insert(flags.end(), {option.str(), convert(*value)});
      }
    };
    for (const StringRef option : folder_options) keep(option, located);
    for (const StringRef option : {"-D", "-U"}) keep(option, std::mem_fn(&StringRef::str));
    if (flag != "-include-pch") {
      keep("-include", [&](StringRef file) {
        return files.exists(located(file)) ? located(file) : file.str();
      });
    }
    if (llvm::any_of(layout_options, [&](StringRef option) { return flag.starts_with(option); })) {
      flags.push_back(flag.str());
    }
  }
  return flags;
}

Flags split_command(StringRef command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace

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

Flags include_folders(const Flags& flags) { return values_of(flags, folder_options); }

Flags system_folders(const Flags& flags) { return values_of(flags, {"-isystem"}); }

Expected<CompileCommands> CompileCommands::read(llvm::vfs::FileSystem& files, std::string path) {
  if (is_folder(files, path)) path = join_path(path, "compile_commands.json");
  const auto file = files.getBufferForFile(path);
  if (!file) return fail("cannot read '{0}': {1}", path, file.getError().message());
  StringRef content = (*file)->getBuffer();
  content.consume_front("\xEF\xBB\xBF");
  auto json = llvm::json::parse(content);
  if (!json) return fail("'{0}' is not JSON: {1}", path, toString(json.takeError()));
  const llvm::json::Array* entries = json->getAsArray();
  if (!entries || entries->empty()) return fail("'{0}' lists no compile commands", path);

  CompileCommands commands;
  for (const llvm::json::Value& entry : *entries) {
    std::string folder, source, command;
    Flags arguments;
    llvm::json::Path::Root root(path);
    llvm::json::ObjectMapper keys(entry, root);
    if (!keys || !keys.map("directory", folder) || !keys.map("file", source) ||
        !keys.mapOptional("command", command) || !keys.mapOptional("arguments", arguments)) {
      return root.getError();
    }
    if (arguments.empty()) arguments = split_command(command);
    commands.entries_.push_back(
        {absolute_path(files, source.starts_with("/") ? source : join_path(folder, source)),
         relevant_flags(arguments, folder, files)});
  }
  return commands;
}

Flags CompileCommands::flags_for(StringRef header) const {
  namespace path = llvm::sys::path;
  return std::ranges::max_element(entries_, {},
                                  [&](const Entry& entry) {
                                    const auto parting =
                                        std::ranges::mismatch(header, entry.file).in1;
                                    return std::pair(path::stem(entry.file) == path::stem(header),
                                                     std::count(header.begin(), parting, '/'));
                                  })
      ->flags;
}

}  // namespace abiparity
