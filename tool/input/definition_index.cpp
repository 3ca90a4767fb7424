#include "input/definition_index.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <numeric>

#include "input/source_files.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// No declaration's head is longer.
constexpr std::size_t max_head = 1000;

bool is_word_character(char c) { return llvm::isAlnum(c) || c == '_'; }

llvm::SmallVector<StringRef> path_words(StringRef path) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(path, words, "/_-. ");
  return words;
}

/// The names that a definition which starts here may have: each word before a '(', '[' or '='.
void add_names(StringRef head, llvm::SmallVectorImpl<StringRef>& names) {
  head = head.take_front(max_head);
  const std::size_t end = head.find_first_of(";{");
  if (end == StringRef::npos || head[end] == ';') return;
  for (std::size_t i = 0; i < end; ++i) {
    if (head[i] != '(' && head[i] != '[' && head[i] != '=') continue;
    const StringRef before = head.take_front(i).rtrim();
    std::size_t start = before.size();
    while (start > 0 && is_word_character(before[start - 1])) --start;
    names.push_back(before.drop_front(start));
  }
}

void add_definitions(StringRef source, llvm::SmallVectorImpl<StringRef>& names) {
  bool follows_static = false;
  for (StringRef rest = source; !rest.empty(); rest = rest.split('\n').second) {
    const bool is_static = rest.starts_with("static ");
    const bool starts_with_word = is_word_character(rest.front());
    if (starts_with_word && !is_static && !follows_static) add_names(rest, names);
    // The name can stand on the line after its type.
    follows_static = is_static && rest.split('\n').first.find_first_of("(;=") == StringRef::npos;
  }
}

}  // namespace

void DefinitionIndex::read(const std::string& file) {
  const auto [entry, is_new] = read_.insert(file);
  if (!is_new) return;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) return;
  llvm::SmallVector<StringRef> names;
  add_definitions((*buffer)->getBuffer(), names);
  // A source that another includes is compiled only with that one.
  std::vector<std::string> parts = included_sources(file, (*buffer)->getBuffer());
  for (std::string& part : parts) add_definitions(part = content_of(part), names);
  for (const StringRef name : names) {
    auto& files = definitions_[name];
    if (files.empty() || files.back() != entry->first()) files.push_back(entry->first());
  }
}

std::vector<std::string> DefinitionIndex::among(StringRef name,
                                                const std::vector<std::string>& files) {
  for (const std::string& file : files) read(file);
  std::vector<std::string> found;
  for (const StringRef file : definitions_.lookup(name)) {
    if (llvm::is_contained(files, file)) found.push_back(file.str());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::string> DefinitionIndex::first_among(StringRef name, StringRef hint,
                                                      const std::vector<std::string>& files) {
  if (searched_files_.empty()) {
    for (const auto& [index, file] : llvm::enumerate(files)) {
      searched_files_.insert(file);
      for (const StringRef word : path_words(file)) files_by_word_[word].push_back(index);
    }
  }
  const auto found = [&] {
    std::vector<std::string> holders;
    for (const StringRef file : definitions_.lookup(name)) {
      if (searched_files_.contains(file)) holders.push_back(file.str());
    }
    std::ranges::sort(holders);
    return holders;
  };
  if (!found().empty()) return found();

  // A rare word says more than a common one.
  std::vector<double> scores(files.size());
  const std::string clues = name.str() + " " + hint.str();
  for (const StringRef word : path_words(clues)) {
    const std::vector<std::uint32_t>& holders = files_by_word_[word];
    for (const std::uint32_t index : holders)
      scores[index] += 1 / static_cast<double>(holders.size());
  }
  std::vector<std::uint32_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::uint32_t index) { return read_.contains(files[index]); });
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::uint32_t index) { return scores[index]; });
  for (const std::uint32_t index : order) {
    read(files[index]);
    if (definitions_.contains(name) && !found().empty()) break;
  }
  return found();
}

llvm::StringSet<> DefinitionIndex::names_in(const std::vector<std::string>& files) {
  DefinitionIndex index;
  for (const std::string& file : files) index.read(file);
  llvm::StringSet<> names;
  for (const StringRef name : index.definitions_.keys()) {
    if (!name.empty()) names.insert(name);
  }
  return names;
}

bool sets_member(StringRef source, StringRef member) {
  for (std::size_t at = 0; (at = source.find(member, at + 1)) != StringRef::npos;) {
    const StringRef before = source.take_front(at).rtrim();
    const StringRef after = source.drop_front(at + member.size()).ltrim();
    if ((before.ends_with(".") || before.ends_with("->")) && after.starts_with("=") &&
        !after.starts_with("==")) {
      return true;
    }
  }
  return false;
}

}  // namespace abiparity
