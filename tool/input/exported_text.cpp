#include "input/exported_text.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace abiparity {
namespace {

using llvm::StringRef;

/// Splits at each doubled `sign` outside parentheses.
std::vector<StringRef> operands(StringRef condition, char sign) {
  std::vector<StringRef> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < condition.size(); ++i) {
    if (condition[i] == '(') ++depth;
    if (condition[i] == ')') --depth;
    if (depth != 0 || condition[i] != sign || condition[i + 1] != sign) continue;
    parts.push_back(condition.slice(start, i));
    start = i + 2;
  }
  parts.push_back(condition.substr(start));
  return parts;
}

/// Of a condition without blanks. Nothing, if it depends on more than __KERNEL__.
std::optional<bool> value_of(StringRef condition) {
  for (const char sign : {'|', '&'}) {
    const std::vector<StringRef> parts = operands(condition, sign);
    if (parts.size() == 1) continue;
    const bool decisive = sign == '|';
    std::optional<bool> value = !decisive;
    for (const StringRef part : parts) {
      const std::optional<bool> own = value_of(part);
      if (own == decisive) return decisive;
      if (!own) value.reset();
    }
    return value;
  }
  const bool is_negated = condition.consume_front("!");
  if (condition == "defined(__KERNEL__)" || condition == "defined__KERNEL__") return is_negated;
  return std::nullopt;
}

std::optional<bool> value_of(StringRef directive, StringRef condition) {
  std::string packed = condition.str();
  std::erase_if(packed, llvm::isSpace);
  if (directive == "ifdef" || directive == "ifndef")
    return packed == "__KERNEL__" ? std::optional(directive == "ifndef") : std::nullopt;
  if ((directive != "if" && directive != "elif") ||
      packed.find_first_of("?/\\") != std::string::npos) {
    return std::nullopt;
  }
  return value_of(packed);
}

StringRef without_last_comment(StringRef line) {
  const std::size_t start = std::min(line.find("/*"), line.find("//"));
  return line.substr(start).split("*/").second.trim().empty() ? line.take_front(start) : line;
}

}  // namespace

bool is_read_as_exported(const HeaderSet& set, StringRef absolute_path) {
  const auto names_kernel = [](const std::vector<std::string>& flags) {
    return llvm::any_of(flags, [](StringRef flag) { return flag.contains("__KERNEL__"); });
  };
  const auto is_for_kernel = [&](const Header& header) {
    return names_kernel(header.flags) ||
           llvm::any_of(header.other_commands,
                        [&](const HeaderCommand& it) { return names_kernel(it.flags); });
  };
  return absolute_path.contains("/include/uapi/") &&
         llvm::is_contained(set.flags, "-D__EXPORTED_HEADERS__") && !names_kernel(set.flags) &&
         llvm::none_of(set.headers, is_for_kernel);
}

std::string exported_text(StringRef content) {
  std::string result = content.str();
  for (StringRef line : llvm::split(content, '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#") || !line.contains("__KERNEL__")) continue;
    line = without_last_comment(line).trim();
    const StringRef directive = line.take_while(llvm::isAlpha);
    const std::optional<bool> value = value_of(directive, line.drop_front(directive.size()));
    if (!value) continue;
    std::string settled = std::string(directive == "elif" ? "elif " : "if ") + (*value ? "1" : "0");
    settled.resize(line.size(), ' ');
    result.replace(line.data() - content.data(), line.size(), settled);
  }
  return result;
}

}  // namespace abiparity
