#include "text_output.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "pmu64/result.hpp"

namespace pmu64::monitor {

void TextOutput::flush() {
  const std::size_t size = std::exchange(size_, 0);
  if (std::fwrite(buffer_.data(), 1, size, stdout) != size || std::fflush(stdout) != 0) {
    Error::from_errno("cannot write the output", errno).raise();
  }
}

void TextOutput::make_room(std::size_t size) {
  flush();
  buffer_.resize(std::max(buffer_.size(), size));
}

}  // namespace pmu64::monitor
