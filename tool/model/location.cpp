#include "model/location.hpp"

namespace abiparity {
namespace {
const std::string no_file;
}

const std::string& Location::file() const { return source ? source->name : no_file; }

const std::string& Location::path() const { return source ? source->path : no_file; }

std::string_view Location::source_line() const {
  if (!source || column == 0 || offset >= source->content.size()) return {};
  const auto rest = std::string_view(source->content).substr(offset - (column - 1));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

bool is_architecture_file(std::string_view name) {
  return name.starts_with("asm/") || name.starts_with("asm-generic/");
}

Location location_in(std::string file, std::uint32_t line) {
  auto source = std::make_shared<SourceFile>();
  source->path = file;
  source->name = std::move(file);
  return {.source = std::move(source), .line = line};
}

}  // namespace abiparity
