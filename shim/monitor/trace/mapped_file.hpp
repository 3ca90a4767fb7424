// Maps a snapshot's trace buffers and memory dumps, which may be too large to copy.
#pragma once

#include <filesystem>
#include <memory>

#include "pmu64/bytes.hpp"

namespace pmu64::monitor {

// A regular file's bytes, shared by copies. Throws pmu64::Exception.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);

  Bytes bytes() const { return {static_cast<const std::byte*>(data_.get()), size_}; }

 private:
  std::shared_ptr<void> data_;
  std::size_t size_ = 0;
};

}  // namespace pmu64::monitor
