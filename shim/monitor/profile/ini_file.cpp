#include "ini_file.hpp"

#include <ini.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "mapped_file.hpp"
#include "messages.hpp"

namespace pmu64::monitor {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1024} * 1024;
constexpr std::size_t max_line_bytes = INI_MAX_LINE - 3;

bool same_name(const std::string& left, const std::string& right) {
  return strcasecmp(left.c_str(), right.c_str()) == 0;
}

int add_entry(void* user, const char* section, const char* key, const char* value) {
  auto& sections = *static_cast<std::vector<IniFile::Section>*>(user);
  if (sections.empty() || sections.back().name != section) sections.push_back({section});
  sections.back().entries.push_back({key, value});
  return 1;
}

}  // namespace

IniFile::IniFile(std::filesystem::path path) : path_(std::move(path)) {
  const MappedFile file(path_);
  const Bytes bytes = file.bytes();
  if (bytes.size() > max_file_bytes) fail("is over 1 MiB, so it is no snapshot's INI file");
  if (std::ranges::find(bytes, std::byte{0}) != bytes.end()) {
    fail("holds NUL bytes, as UTF-16 does", "save it as UTF-8");
  }

  // inih would cut a long line in two, and join an indented one to the line before.
  std::istringstream lines(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  std::string text;
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    line.erase(0, line.find_first_not_of(" \t"));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.starts_with(';') || line.starts_with('#')) line.clear();
    if (line.find('\r') != std::string::npos) {
      fail("has lines that end in CR alone", "save it with LF or CRLF");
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
  const auto found = std::ranges::find_if(
      sections_, [&](const Section& candidate) { return same_name(candidate.name, section); });
  return found == sections_.end() ? none : found->entries;
}

std::optional<std::string> IniFile::find(const std::string& section, const std::string& key) const {
  for (const Entry& entry : entries(section)) {
    if (same_name(entry.key, key)) return entry.value;
  }
  return std::nullopt;
}

std::string IniFile::require(const std::string& section, const std::string& key) const {
  auto value = find(section, key);
  if (!value) fail("[" + section + "] has no '" + key + "'");
  return *std::move(value);
}

std::uint64_t IniFile::number(const std::string& key, const std::string& text) const {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.data() + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    fail(key + " is '" + text + "', which is no 64-bit number", "write it in decimal or after 0x");
  }
  return value;
}

void IniFile::fail(const std::string& cause, const std::string& cure) const {
  raise_about(path_.string(), {Errc::malformed_data, cause, cure});
}

}  // namespace pmu64::monitor
