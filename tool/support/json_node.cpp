#include "support/json_node.hpp"

#include <boost/json/src.hpp>

#include "support/error.hpp"

namespace abiparity {
namespace {
namespace json = boost::json;

/// Each nested anonymous member takes two levels, and Clang allows 256 of those.
constexpr std::size_t kDeepestJson = 600;
}  // namespace

bool JsonNode::is_object() const { return exists() && value_->is_object(); }

JsonNode JsonNode::operator[](llvm::StringRef key) const& {
  if (!is_object()) expected("an object");
  return JsonNode(value_->get_object().if_contains({key.data(), key.size()}), this, key);
}

std::vector<JsonNode> JsonNode::items() const& {
  std::vector<JsonNode> items;
  if (!exists()) return items;
  if (!value_->is_array()) expected("a list");
  for (const json::value& item : value_->get_array()) {
    items.emplace_back(&item, this, "", items.size());
  }
  return items;
}

std::vector<llvm::StringRef> JsonNode::keys() const {
  if (!is_object()) expected("an object");
  std::vector<llvm::StringRef> keys;
  for (const auto& entry : value_->get_object()) {
    keys.emplace_back(entry.key().data(), entry.key().size());
  }
  return keys;
}

llvm::StringRef JsonNode::string() const {
  if (!exists() || !value_->is_string()) expected("a string");
  return {value_->get_string().data(), value_->get_string().size()};
}

std::uint64_t JsonNode::number(std::uint64_t least, std::uint64_t most) const {
  boost::system::error_code error;
  const auto number = exists() ? value_->to_number<std::uint64_t>(error) : 0;
  if (!exists() || error || number < least || number > most) {
    expected(text("a whole number from {0} to {1}", least, most));
  }
  return number;
}

bool JsonNode::flag() const {
  if (exists() && !value_->is_bool()) expected("true or false");
  return exists() && value_->get_bool();
}

std::string JsonNode::path() const {
  if (!parent_) return "";
  const std::string above = parent_->path();
  if (key_.empty()) return text("{0}[{1}]", above, index_);
  return above + (above.empty() ? "" : ".") + key_.str();
}

void JsonNode::refuse(const std::string& problem) const {
  throw JsonFault((parent_ ? path() : "its content") + " " + problem);
}

void JsonNode::expected(const std::string& what) const {
  refuse(exists() ? "must be " + what : "is missing");
}

std::shared_ptr<const json::value> parse_document(llvm::StringRef content) {
  json::parse_options options;
  options.max_depth = kDeepestJson;
  json::parser parser({}, options);
  parser.reset(json::make_shared_resource<json::monotonic_resource>());
  boost::system::error_code error;
  const std::size_t read = parser.write(content.data(), content.size(), error);
  if (!error) return std::make_shared<json::value>(parser.release());

  const std::size_t line = content.take_front(read).count('\n') + 1;
  if (error == json::error::incomplete) throw JsonFault(text("it is truncated at line {0}", line));
  throw JsonFault(text("line {0} is not JSON: {1}", line, error.message()));
}

}  // namespace abiparity
