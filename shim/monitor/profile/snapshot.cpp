#include "snapshot.hpp"

#include <strings.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

constexpr std::size_t max_list_entries = 4096;

std::string trimmed(std::string text) {
  text.erase(0, text.find_first_not_of(" \t"));
  return text.erase(text.find_last_not_of(" \t") + 1);
}

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(trimmed(item));
  return items;
}

const std::vector<IniFile::Entry>& list_section(const IniFile& file, const std::string& name) {
  const auto& entries = file.entries(name);
  if (entries.empty()) file.fail("has no [" + name + "] with entries");
  if (entries.size() > max_list_entries) {
    file.fail("[" + name + "] has over " + counted(max_list_entries, "line"));
  }
  return entries;
}

class SnapshotReader {
 public:
  explicit SnapshotReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Snapshot read() && {
    const IniFile index(folder_ / "snapshot.ini");
    if (const auto version = index.require("snapshot", "version");
        !(version + ".").starts_with("1.")) {
      index.fail("is of version " + version + ", and only version 1 is known");
    }
    for (const auto& entry : list_section(index, "device_list")) add_device(entry.value);

    const IniFile metadata(folder_ / index.require("trace", "metadata"));
    for (const auto& section : split_list(metadata.require("trace_buffers", "buffers"))) {
      add_buffer(metadata, section);
    }
    for (const auto& [core, source] : list_section(metadata, "core_trace_sources")) {
      connect(metadata, {core, source});
    }
    return std::move(snapshot_);
  }

 private:
  Bytes bytes_of(const std::string& name) {
    const std::filesystem::path path = folder_ / name;
    return snapshot_.files.try_emplace(path, path).first->second.bytes();
  }

  MemoryDump read_dump(const IniFile& file, const std::string& section) {
    const std::string name = file.require(section, "file");
    const Bytes whole = bytes_of(name);
    const std::uint64_t offset = file.number("offset", file.find(section, "offset").value_or("0"));
    const auto stated = file.find(section, "length");
    const std::uint64_t length = stated ? file.number("length", *stated) : whole.size() - offset;
    if (offset > whole.size() || length > whole.size() - offset) {
      file.fail("[" + section + "] reaches past the " + counted(whole.size(), "byte") + " of " +
                name);
    }
    return {file.number("address", file.require(section, "address")),
            whole.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length))};
  }

  void add_device(const std::string& file_name) {
    Device device{IniFile(folder_ / file_name)};
    const IniFile& file = device.file;
    const std::string name = file.require("device", "name");
    if (snapshot_.devices.contains(name)) file.fail("another device is also named " + name);
    device.type = file.find("device", "type").value_or("");
    for (const IniFile::Section& section : file.sections()) {
      if (strncasecmp(section.name.c_str(), "dump", 4) != 0) continue;
      if (device.dumps.size() == max_list_entries) {
        file.fail("has over " + counted(max_list_entries, "dump"));
      }
      device.dumps.push_back(read_dump(file, section.name));
    }
    snapshot_.devices.emplace(name, std::move(device));
  }

  void add_buffer(const IniFile& metadata, const std::string& section) {
    static const std::map<std::string, TraceBuffer::Format> formats{
        {"coresight", TraceBuffer::Format::frames},
        {"dstream_coresight", TraceBuffer::Format::synchronized_frames},
        {"source_data", TraceBuffer::Format::single_source}};
    const std::string format = metadata.require(section, "format");
    if (!formats.contains(format)) {
      metadata.fail("[" + section + "] has the unknown format '" + format + "'",
                    "use coresight, dstream_coresight or source_data");
    }
    TraceBuffer buffer{metadata.require(section, "name"), formats.at(format)};
    for (const auto& name : split_list(metadata.require(section, "file"))) {
      buffer.parts.push_back(bytes_of(name));
    }
    snapshot_.buffers.push_back(std::move(buffer));
  }

  void connect(const IniFile& metadata, const CoreSource& pair) {
    auto& buffers = snapshot_.buffers;
    // With one buffer, [source_buffers] may be left out.
    const bool implied = buffers.size() == 1 && metadata.entries("source_buffers").empty();
    const auto names = implied ? buffers[0].name : metadata.find("source_buffers", pair.source);
    if (!names) return;  // This core was not traced.
    for (const std::string& device : {pair.core, pair.source}) {
      if (!snapshot_.devices.contains(device)) metadata.fail("no device is named '" + device + "'");
    }
    for (const std::string& name : split_list(*names)) {
      const auto buffer = std::ranges::find(buffers, name, &TraceBuffer::name);
      if (buffer == buffers.end()) metadata.fail("no buffer is named '" + name + "'");
      buffer->sources.push_back(pair);
    }
  }

  std::filesystem::path folder_;
  Snapshot snapshot_;
};

}  // namespace

std::uint32_t Device::register_value(const std::string& name,
                                     std::optional<std::uint32_t> fallback) const {
  for (const auto& [key, value] : file.entries("regs")) {
    if (strcasecmp(trimmed(key.substr(0, key.find('('))).c_str(), name.c_str()) != 0) continue;
    // inih splits "TRCIDR0(id:0x78)=0x1" at the colon.
    const std::uint64_t number = file.number(name, trimmed(value.substr(value.rfind('=') + 1)));
    return static_cast<std::uint32_t>(number);
  }
  if (!fallback) file.fail("[regs] has no " + name + ", which decoding needs");
  return *fallback;
}

Snapshot read_snapshot(const std::filesystem::path& folder) {
  return SnapshotReader(folder).read();
}

}  // namespace pmu64::monitor
