#include "report/formats.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace abiparity {

std::span<const Format> formats() {
  static constexpr Format all[] = {{"text", write_text},    {"json", write_json},
                                   {"sarif", write_sarif},  {"markdown", write_markdown},
                                   {"html", write_html},    {"github", write_github},
                                   {"gitlab", write_gitlab}};
  return all;
}

const Format& format_for_file(llvm::StringRef path) {
  const std::string_view name = llvm::StringSwitch<std::string_view>(path)
                                    .EndsWithLower(".html", "html")
                                    .EndsWithLower(".htm", "html")
                                    .EndsWithLower(".sarif", "sarif")
                                    .EndsWithLower(".sarif.json", "sarif")
                                    .EndsWithLower("code-quality-report.json", "gitlab")
                                    .EndsWithLower(".json", "json")
                                    .EndsWithLower(".md", "markdown")
                                    .EndsWithLower(".markdown", "markdown")
                                    .Default("text");
  return *std::ranges::find(formats(), name, &Format::name);
}

}  // namespace abiparity
