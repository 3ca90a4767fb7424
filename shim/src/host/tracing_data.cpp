#include "tracing_data.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "pmu64/kernel.hpp"

namespace pmu64 {
namespace {

namespace fs = std::filesystem;

using FormatsBySystem = std::map<std::string, std::vector<fs::path>>;

// By id, since a name= term can hide an event's real name.
FormatsBySystem find_formats(const fs::path& root, std::set<std::uint64_t> ids) {
  FormatsBySystem formats;
  for (const fs::directory_entry& system : fs::directory_iterator(root)) {
    if (!system.is_directory()) continue;
    for (const fs::directory_entry& event : fs::directory_iterator(system)) {
      std::uint64_t id = 0;
      if (!(std::ifstream(event.path() / "id") >> id) || ids.erase(id) == 0) continue;
      formats[system.path().filename()].push_back(event.path() / "format");
      if (ids.empty()) return formats;
    }
  }
  Error{Errc::unknown_event,
        "no tracepoint in " + root.string() + " has the id " + std::to_string(*ids.begin())}
      .raise();
}

// The head of a trace-cmd file of version 6, in this machine's byte order.
class Encoder {
 public:
  std::vector<std::byte> encode(const fs::path& root, FormatsBySystem formats) && {
    text("\x17\x08\x44tracing0.6");
    number<std::uint8_t>(std::endian::native == std::endian::big ? 1 : 0);
    number<std::uint8_t>(kernel_bits().value() / 8);  // The size of the formats' `long`.
    number<std::uint32_t>(sysconf(_SC_PAGESIZE));
    for (const char* header : {"header_page", "header_event"}) {
      text(header);
      file(root / header);
    }
    files(formats["ftrace"]);
    formats.erase("ftrace");
    number<std::uint32_t>(formats.size());
    for (const auto& [system, paths] : formats) {
      text(system);
      files(paths);
    }
    number<std::uint32_t>(0);  // No kernel symbols.
    // The constant strings that some tracepoints record only by their addresses.
    std::ostringstream constants;
    constants << std::ifstream(root / ".." / "printk_formats").rdbuf();
    number<std::uint32_t>(constants.view().size());
    append(std::as_bytes(std::span(constants.view())));
    number<std::uint64_t>(0);  // No saved command names.
    return std::move(out_);
  }

 private:
  void append(Bytes bytes) { out_.insert(out_.end(), bytes.begin(), bytes.end()); }
  void text(const std::string& value) {
    append(std::as_bytes(std::span(value.c_str(), value.size() + 1)));
  }
  template <class T>
  void number(auto value) {
    const auto stored = static_cast<T>(value);
    append(std::as_bytes(std::span(&stored, 1)));
  }

  void file(const fs::path& path) {
    std::ostringstream stream;
    if (!(stream << std::ifstream(path).rdbuf())) {
      Error::from_errno("cannot read " + path.string(), errno).raise();
    }
    const std::string content = stream.str();
    number<std::uint64_t>(content.size());
    append(std::as_bytes(std::span(content)));
  }

  void files(const std::vector<fs::path>& paths) {
    number<std::uint32_t>(paths.size());
    for (const fs::path& path : paths) file(path);
  }

  std::vector<std::byte> out_;
};

}  // namespace

std::vector<std::byte> tracing_data(const std::vector<RecordedEvent>& events) {
  std::set<std::uint64_t> ids;
  for (const RecordedEvent& event : events) {
    if (event.attr.type == wire::event_type::tracepoint) ids.insert(event.attr.config);
  }
  if (ids.empty()) return {};
  const fs::path root = EventSources().tracepoints;
  return Encoder().encode(root, find_formats(root, std::move(ids)));
}

}  // namespace pmu64
