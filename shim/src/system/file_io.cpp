#include "file_io.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

static_assert(sizeof(off_t) == 8, "a recording may be above 4 GiB");

namespace pmu64::sys {
namespace {

Error write_error(int code) {
  Error error = Error::from_errno("cannot write", code);
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
    error.code = Errc::limit_reached;
    error.cure = "make room, write to another file system, or sample less often";
  }
  return error;
}

}  // namespace

Result<Descriptor> open_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Error::from_errno("cannot open", errno);
  return Descriptor(descriptor);
}

Result<Descriptor> create_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (descriptor < 0) return Error::from_errno("cannot create", errno);
  return Descriptor(descriptor);
}

Result<std::optional<std::uint64_t>> regular_file_size(std::int32_t descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return Error::from_errno("cannot read", errno);
  if (S_ISDIR(status.st_mode)) {
    return Error{Errc::not_supported,
                 "is a folder; those of perf record --threads and --kcore are not supported"};
  }
  return S_ISREG(status.st_mode) ? std::optional<std::uint64_t>(status.st_size) : std::nullopt;
}

Result<std::size_t> read_some(std::int32_t descriptor, std::span<std::byte> room,
                              std::optional<std::uint64_t> offset) {
  const ssize_t got = TEMP_FAILURE_RETRY(
      offset ? pread(descriptor, room.data(), room.size(), static_cast<off_t>(*offset))
             : ::read(descriptor, room.data(), room.size()));
  if (got < 0) return Error::from_errno("cannot read", errno);
  return static_cast<std::size_t>(got);
}

Result<void> write_all(std::int32_t descriptor, Bytes bytes, std::optional<std::uint64_t> offset) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(
        offset ? pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(*offset))
               : write(descriptor, bytes.data(), bytes.size()));
    if (written <= 0) return write_error(written == 0 ? ENOSPC : errno);
    bytes = bytes.subspan(static_cast<std::size_t>(written));
    if (offset) *offset += static_cast<std::uint64_t>(written);
  }
  return {};
}

Result<void> truncate(std::int32_t descriptor, std::uint64_t size) {
  if (ftruncate(descriptor, static_cast<off_t>(size)) != 0) return write_error(errno);
  return {};
}

}  // namespace pmu64::sys
