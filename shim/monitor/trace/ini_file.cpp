#include "ini_file.hpp"

#include <ini.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>
#include <utility>

#include "mapped_file.hpp"
#include "messages.hpp"

namespace pmu64::monitor {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1024} * 1024;
constexpr std::size_t max_line_bytes = INI_MAX_LINE - 3;

std::string trimmed(std::string text) {
  text.erase(0, text.find_first_not_of(" \t\r"));
  return text.erase(text.find_last_not_of(" \t\r") + 1);
}

// inih leaves quotes, and comments that start with '#', in a value.
std::string bare(const std::string& text) {
  std::string value = trimmed(text);
  const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
  const std::size_t closing = is_quoted ? value.find(value.front(), 1) : std::string::npos;
  const std::size_t from = closing == std::string::npos ? 0 : closing;
  value = trimmed(value.substr(0, std::min(value.find(" #", from), value.find("\t#", from))));
  return is_quoted && closing == value.size() - 1 ? value.substr(1, closing - 1) : value;
}

int add_entry(void* user, const char* section, const char* key, const char* value) {
  auto& sections = *static_cast<IniFile::Sections*>(user);
  sections[name_key(section)].push_back({key, bare(value)});
  return 1;
}

}  // namespace

std::string name_key(const std::string& name) {
  std::string key = trimmed(name);
  for (char& letter : key) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return key;
}

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(bare(item));
  std::erase(items, "");
  return items;
}

IniFile::IniFile(std::filesystem::path path) : path_(std::move(path)) {
  const MappedFile file(path_);
  const Bytes bytes = file.bytes();
  if (bytes.empty()) fail("is empty");
  if (bytes.size() > max_file_bytes) fail("is over 1 MiB, so it is no snapshot's INI file");
  if (std::ranges::find(bytes, std::byte{0}) != bytes.end()) {
    fail("holds NUL bytes, as UTF-16 does", "save it as UTF-8");
  }

  // inih would cut a long line in two, and join an indented one to the line before.
  const std::string whole(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const char line_end = whole.find('\n') == std::string::npos ? '\r' : '\n';
  std::istringstream lines(whole);
  std::string text;
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line, line_end); ++number) {
    line = trimmed(line);
    if (line.starts_with(';') || line.starts_with('#')) line.clear();
    if (line.find('\r') != std::string::npos) {
      fail("line " + std::to_string(number) + " has a CR inside", "save it with LF or CRLF");
    }
    if (line.size() > max_line_bytes) {
      fail("line " + std::to_string(number) + " is over " + counted(max_line_bytes, "byte"));
    }
    text += line + '\n';
  }
  if (const int line = ini_parse_string(text.c_str(), add_entry, &sections_); line != 0) {
    fail("line " + std::to_string(line) + " is neither [section] nor key=value");
  }
}

const std::vector<IniFile::Entry>& IniFile::entries(const std::string& section) const {
  static const std::vector<Entry> none;
  const auto found = sections_.find(name_key(section));
  return found == sections_.end() ? none : found->second;
}

std::optional<std::string> IniFile::find(const std::string& section, const std::string& key) const {
  const std::string wanted = name_key(key);
  std::vector<std::string> values;
  for (const auto& [name, value] : entries(section)) {
    // A register's name may go on, as in "PC(size:64)=0x1", which inih splits at the colon.
    const std::size_t bracket = name.find('(');
    if (name_key(name.substr(0, bracket)) != wanted) continue;
    const bool is_split = bracket != std::string::npos && !name.ends_with(')');
    values.push_back(is_split ? bare(value.substr(value.find('=') + 1)) : value);
  }
  if (values.empty()) return std::nullopt;
  if (const auto first = std::ranges::adjacent_find(values, std::not_equal_to());
      first != values.end()) {
    fail("[" + section + "] gives '" + key + "' as both '" + first[0] + "' and '" + first[1] + "'");
  }
  if (values.front().empty()) fail("[" + section + "] gives '" + key + "' no value");
  return values.front();
}

std::string IniFile::require(const std::string& section, const std::string& key) const {
  auto value = find(section, key);
  if (!value) fail("[" + section + "] has no '" + key + "'");
  return *std::move(value);
}

std::uint64_t IniFile::number(const std::string& section, const std::string& key,
                              std::optional<std::uint64_t> fallback) const {
  if (fallback && !find(section, key)) return *fallback;
  const std::string text = require(section, key);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  // 00000010 may be meant as ten, eight or sixteen.
  const bool is_padded =
      !is_hex && text.starts_with('0') && text.find_first_not_of('0') != text.npos;
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.data() + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
  if (parsed.ec != std::errc() || parsed.ptr != end || is_padded) {
    fail("[" + section + "] gives '" + key + "' as '" + text + "'",
         "write a 64-bit number after 0x, or in decimal without leading zeros");
  }
  return value;
}

void IniFile::fail(const std::string& cause, const std::string& cure) const {
  raise_about(path_.string(), {Errc::malformed_data, cause, cure});
}

}  // namespace pmu64::monitor
