#include "caller.hpp"

#include <fcntl.h>

#include <cinttypes>
#include <fstream>

#include "messages.hpp"

namespace pmu64::monitor {

std::vector<MappedRange> mappings_of(std::int32_t thread) {
  std::vector<MappedRange> ranges;
  std::ifstream maps("/proc/" + std::to_string(thread) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    MappedRange range{};
    char execute = 0;
    if (std::sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %*c%*c%c", &range.start, &range.end,
                    &execute) != 3) {
      continue;
    }
    range.is_code = execute == 'x';
    ranges.push_back(range);
  }
  return ranges;
}

Caller::Caller(std::int32_t thread)
    : thread_(thread),
      memory_(open(path("mem").c_str(), O_RDWR | O_CLOEXEC)),
      refusal_(memory_.get() < 0 ? errno : 0) {}

std::string Caller::path(const std::string& entry) const {
  return "/proc/" + std::to_string(thread_) + '/' + entry;
}

std::string Caller::name() const {
  std::string command;
  std::getline(std::ifstream(path("comm")), command);
  return printable(command) + " (" + std::to_string(thread_) + ')';
}

std::size_t Caller::read(std::uint64_t address, std::span<std::byte> room) const {
  return std::max<ssize_t>(
      pread(memory_.get(), room.data(), room.size(), static_cast<off_t>(address)), 0);
}

bool Caller::write(std::uint64_t address, std::span<const std::byte> bytes) const {
  return pwrite(memory_.get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) ==
         std::ssize(bytes);
}

}  // namespace pmu64::monitor
