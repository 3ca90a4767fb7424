#include "run/unchecked_versions.hpp"

#include <map>

#include "input/header_set.hpp"
#include "input/kernel_tree.hpp"
#include "input/paths.hpp"
#include "read/read.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Drops the complaints about paths that only this side lacks.
void accept_absent_paths(Interface& interface, const std::vector<Unchecked>& other_side) {
  const std::string absent = std::make_error_code(std::errc::no_such_file_or_directory).message();
  std::erase_if(interface.unchecked, [&](const Unchecked& entry) {
    return (entry.reason == absent || entry.reason == no_headers_reason) &&
           std::ranges::find(other_side, entry.file, &Unchecked::file) == other_side.end();
  });
}

/// The text of each header that did not parse, by name, if the side is a whole Linux tree.
std::map<std::string, std::string> unparsed_kernel_headers(const Interface& interface) {
  std::map<std::string, std::string> texts;
  const auto* headers = std::get_if<HeaderFiles>(&interface.side->source);
  if (interface.unchecked.empty() || !headers || headers->system || headers->paths.size() != 1)
    return texts;
  const std::string path = absolute_path(*headers->files, headers->paths.front());
  if (kernel_tree_of(*headers->files, path) != path) return texts;
  const std::string own = text("{0}/arch/{1}/include/uapi", path, interface.abi().arch);
  const auto test_list = headers->files->getBufferForFile(path + "/usr/include/Makefile");
  if (!test_list) return texts;
  for (const Unchecked& entry : interface.unchecked) {
    const auto is_listed = [&](StringRef pattern) {
      return (*test_list)->getBuffer().contains(text("no-header-test += {0}\n", pattern));
    };
    if (!is_listed(entry.file) && !is_listed(text("{0}/%", StringRef(entry.file).split('/').first)))
      continue;
    for (const std::string& folder : {path + "/include/uapi", own}) {
      const auto file = headers->files->getBufferForFile(join_path(folder, entry.file));
      if (file) texts[entry.file] = (*file)->getBuffer();
    }
  }
  return texts;
}

/// Linux lists a few headers as unfit to compile alone. One whose text is the same on both sides
/// has no change of its own, and whatever it includes is compared with the rest of the tree.
void accept_unchanged_kernel_headers(Interface& before, Interface& after) {
  const auto old_texts = unparsed_kernel_headers(before);
  const auto new_texts = unparsed_kernel_headers(after);
  for (Interface* interface : {&before, &after}) {
    std::erase_if(interface->unchecked, [&](const Unchecked& entry) {
      return old_texts.contains(entry.file) && new_texts.contains(entry.file) &&
             old_texts.at(entry.file) == new_texts.at(entry.file);
    });
  }
}

/// Debug information holds no macros, which must not read as if all were added or removed.
void set_macros_aside(Interface& interface, const Interface& other) {
  if (!std::holds_alternative<CompiledFiles>(other.side->source)) return;
  std::size_t count = 0;
  for (Unit& unit : interface.units) {
    count += std::erase_if(unit.constants, [](const Constant& it) { return !it.is_enumerator; });
  }
  if (count == 0) return;
  interface.unchecked.push_back(
      {"(macros)", interface.abi().name,
       text("{0} were not compared, since debug information holds none", count)});
}

/// Two libraries are compared by their exports, and by their headers if both have them.
void keep_what_both_libraries_have(Interface& interface, const Interface& other) {
  if (!interface.library->has_headers) {
    interface.units.clear();
  } else if (!other.library->has_headers) {
    interface.unchecked.push_back({"(headers)", interface.abi().name,
                                   "they were not compared, since the other version has none"});
  }
}

}  // namespace

void settle_unchecked(Interface& before, Interface& after, bool share_paths) {
  const auto settle =
      before.library && after.library ? keep_what_both_libraries_have : set_macros_aside;
  settle(before, after);
  settle(after, before);
  accept_unchanged_kernel_headers(before, after);
  if (share_paths) {
    const std::vector<Unchecked> old_unchecked = before.unchecked;
    accept_absent_paths(before, after.unchecked);
    accept_absent_paths(after, old_unchecked);
  }
  name_sides(before, after, {"old", "new"});
}

}  // namespace abiparity
