#include "report/formats.hpp"

namespace abiparity {

std::span<const Format> formats() {
  static constexpr Format all[] = {{"text", write_text}, {"json", write_json}};
  return all;
}

}  // namespace abiparity
