// Reads one INI file of a CoreSight snapshot with inih, and gives its values with checks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pmu64::monitor {

// Names match in either case: they are equal if their keys are.
std::string name_key(const std::string& name);

// The items of "a, b".
std::vector<std::string> split_list(const std::string& list);

// Throws pmu64::Exception, naming the file.
class IniFile {
 public:
  struct Entry {
    std::string key;
    std::string value;
  };
  using Sections = std::map<std::string, std::vector<Entry>>;  // By name_key().

  explicit IniFile(std::filesystem::path path);

  const Sections& sections() const { return sections_; }
  // Empty if there is no such section.
  const std::vector<Entry>& entries(const std::string& section) const;

  // These fail for a key that has no value, or two that differ.
  std::optional<std::string> find(const std::string& section, const std::string& key) const;
  std::string require(const std::string& section, const std::string& key) const;
  // Without a `fallback`, the key is required.
  std::uint64_t number(const std::string& section, const std::string& key,
                       std::optional<std::uint64_t> fallback = {}) const;

  [[noreturn]] void fail(const std::string& cause, const std::string& cure = {}) const;

 private:
  std::filesystem::path path_;
  Sections sections_;
};

}  // namespace pmu64::monitor
