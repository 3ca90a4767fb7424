#include "mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "pmu64/result.hpp"

namespace pmu64::monitor {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const auto fail = [&](int code) {
    Error::from_errno("cannot read " + path.string(), code).raise();
  };
  // Fails for a pipe or a device too, whose reading might never end.
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail(error.value());
  if (!std::in_range<std::size_t>(size)) fail(EFBIG);
  if (size == 0) return;

  size_ = static_cast<std::size_t>(size);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(errno);
  void* data = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int map_error = errno;
  close(descriptor);
  if (data == MAP_FAILED) fail(map_error);
  data_.reset(data, [length = size_](void* mapped) { munmap(mapped, length); });
}

}  // namespace pmu64::monitor
