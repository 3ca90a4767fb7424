// Reads the JSON files that users keep, snapshots and baselines, and says where one is wrong.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <boost/json/fwd.hpp>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace abiparity {

/// Says what is wrong with a JSON file, and where.
class JsonFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A value that knows its place in the document. It may be absent: an absent list is empty, an
/// absent flag is false, and anything else absent or of the wrong type throws JsonFault.
/// A node must not outlive the one it came from.
class JsonNode {
 public:
  explicit JsonNode(const boost::json::value* value, const JsonNode* parent = nullptr,
                    llvm::StringRef key = "", std::size_t index = 0)
      : value_(value), parent_(parent), key_(key), index_(index) {}

  bool exists() const { return value_ != nullptr; }
  bool is_object() const;
  JsonNode operator[](llvm::StringRef key) const&;
  std::vector<JsonNode> items() const&;
  std::vector<llvm::StringRef> keys() const;

  llvm::StringRef string() const;
  std::uint64_t number(std::uint64_t least, std::uint64_t most) const;
  bool flag() const;
  llvm::StringRef string_or(llvm::StringRef fallback) const {
    return exists() ? string() : fallback;
  }

  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  std::string path() const;
  [[noreturn]] void expected(const std::string& what) const;

  const boost::json::value* value_;
  const JsonNode* parent_;
  llvm::StringRef key_;
  std::size_t index_;
};

/// Boost.JSON does all the parsing, since llvm::json has no depth limit and takes 4 KB an object:
/// gigabytes for a snapshot of the kernel's headers. Throws JsonFault.
std::shared_ptr<const boost::json::value> parse_document(llvm::StringRef content);

}  // namespace abiparity
