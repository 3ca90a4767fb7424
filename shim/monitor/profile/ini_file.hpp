#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pmu64::monitor {

// Throws pmu64::Exception, naming the file.
class IniFile {
 public:
  struct Entry {
    std::string key;
    std::string value;
  };
  struct Section {
    std::string name;
    std::vector<Entry> entries;
  };

  explicit IniFile(std::filesystem::path path);

  const std::vector<Section>& sections() const { return sections_; }
  // Empty if there is no such section. Sections and keys match in either case.
  const std::vector<Entry>& entries(const std::string& section) const;
  std::optional<std::string> find(const std::string& section, const std::string& key) const;
  std::string require(const std::string& section, const std::string& key) const;

  // `text`, the value of `key`, as a decimal or 0x number.
  std::uint64_t number(const std::string& key, const std::string& text) const;
  [[noreturn]] void fail(const std::string& cause, const std::string& cure = {}) const;

 private:
  std::filesystem::path path_;
  std::vector<Section> sections_;
};

}  // namespace pmu64::monitor
