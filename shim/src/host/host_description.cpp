#include "host_description.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <sstream>

#include "pmu64/kernel.hpp"

namespace pmu64 {
namespace {

constexpr std::uint32_t kernel_pid = ~std::uint32_t{0};
constexpr std::uint32_t gnu_build_id_note = 3;

// The file is a row of ELF notes: the sizes of the name and the content, the type, then those two.
std::vector<std::byte> kernel_build_id() {
  std::ifstream notes("/sys/kernel/notes", std::ios::binary);
  const auto read_padded = [&](std::uint32_t size) {
    std::string text((size + 3) / 4 * 4, '\0');
    notes.read(text.data(), static_cast<std::streamsize>(text.size()));
    return text.substr(0, size);
  };
  std::array<std::uint32_t, 3> header{};
  while (notes.read(reinterpret_cast<char*>(header.data()), sizeof header)) {
    const std::string owner = read_padded(header[0]);
    const std::string content = read_padded(header[1]);
    if (header[2] == gnu_build_id_note && owner == std::string("GNU") + '\0') {
      const Bytes id = std::as_bytes(std::span(content));
      return {id.begin(), id.end()};
    }
  }
  return {};
}

struct Region {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t anchor = 0;  // The address of the symbol that `name` ends with.
};

// perf undoes the kernel's random placement by one symbol's address. The text's end keeps code that
// the kernel generates, such as BPF programs, from passing for the image's.
Region find_kernel_image() {
  std::ifstream symbols("/proc/kallsyms");
  Region image{"[kernel.kallsyms]_text"};
  for (std::string line; std::getline(symbols, line);) {
    if (image.anchor == 0 && (line.ends_with(" _text") || line.ends_with(" _stext"))) {
      const std::uint64_t start = std::stoull(line, nullptr, 16);
      image = {"[kernel.kallsyms]" + line.substr(line.rfind(' ') + 1), start == 0 ? 0 : ~start,
               start};
      if (start == 0) break;  // kptr_restrict hides the end as well.
    } else if (image.anchor != 0 && line.ends_with(" _etext")) {
      image.size = std::stoull(line, nullptr, 16) - image.anchor;
      break;
    }
  }
  return image;
}

void add_modules(std::map<std::uint64_t, Region>& regions) {
  std::ifstream modules("/proc/modules");
  for (std::string line; std::getline(modules, line);) {
    std::istringstream columns(line);
    std::string name;
    std::string skipped;
    std::uint64_t size = 0;
    std::uint64_t address = 0;
    columns >> name >> size >> skipped >> skipped >> skipped >> std::hex >> address;
    if (address != 0) regions.try_emplace(address, Region{"[" + name + "]", size});
  }
}

}  // namespace

RecordingInfo describe_host() {
  utsname names{};
  uname(&names);
  // Under linux32, uname gives the architecture of the program instead of the kernel's.
  const auto kernel = kernel_architecture();
  const bool is_known = kernel && *kernel != Architecture::other;
  RecordingInfo info{
      .hostname = names.nodename,
      .os_release = names.release,
      .architecture = std::string(is_known ? architecture_name(*kernel) : names.machine),
      .writer_version = std::string("pmu64 ") + version(),
      .cpus_online = static_cast<std::uint32_t>(sysconf(_SC_NPROCESSORS_ONLN)),
      .cpus_available = static_cast<std::uint32_t>(sysconf(_SC_NPROCESSORS_CONF)),
      .kernel_build_id = kernel_build_id()};
  std::ifstream arguments("/proc/self/cmdline");
  for (std::string argument; std::getline(arguments, argument, '\0');) {
    info.command_line.push_back(argument);
  }
  return info;
}

bool is_this_kernel(const RecordingInfo& recorded) {
  utsname names{};
  uname(&names);
  if (recorded.kernel_build_id.empty()) {
    return is_this_host(recorded) && recorded.os_release == names.release;
  }
  std::vector<std::byte> own = kernel_build_id();
  own.resize(recorded.kernel_build_id.size());  // An old perf pads it.
  return own == recorded.kernel_build_id;
}

bool is_this_host(const RecordingInfo& recorded) {
  utsname names{};
  uname(&names);
  return recorded.hostname == names.nodename;
}

bool for_each_kernel_mapping(const std::function<void(const MappingRecord&)>& visit) {
  const Region image = find_kernel_image();
  std::map<std::uint64_t, Region> regions{{image.anchor, image}};
  add_modules(regions);

  const auto add = [&](std::uint64_t start) {
    // A size is an upper bound: a module's includes its data, which may lie elsewhere.
    const Region& region = regions.at(start);
    const auto next = regions.upper_bound(start);
    const std::uint64_t room = next == regions.end() ? ~start : next->first - start;
    visit({.range = {kernel_pid, 0, start, std::min(region.size, room), region.anchor},
           .filename = region.name,
           .executable = true});
  };
  add(image.anchor);  // First, since perf starts the kernel's map afresh with it.
  for (const auto& entry : regions) {
    if (entry.first != image.anchor) add(entry.first);
  }
  return image.anchor != 0;
}

}  // namespace pmu64
