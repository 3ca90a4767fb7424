#include "report/formats.hpp"

namespace abiparity {

std::span<const Format> formats() {
  static constexpr Format all[] = {{"text", write_text},   {"json", write_json},
                                   {"sarif", write_sarif}, {"markdown", write_markdown},
                                   {"html", write_html},   {"github", write_github}};
  return all;
}

}  // namespace abiparity
