#include "snapshot.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

constexpr std::size_t max_list_entries = 4096;

const std::vector<IniFile::Entry>& list_section(const IniFile& file, const char* section) {
  const std::string name = section;
  const auto& entries = file.entries(name);
  if (entries.empty()) file.fail("has no [" + name + "] with entries");
  if (entries.size() > max_list_entries) {
    file.fail("[" + name + "] has over " + counted(max_list_entries, "line"));
  }
  const auto blank = std::ranges::find(entries, "", &IniFile::Entry::value);
  if (blank != entries.end()) file.fail("[" + name + "] gives '" + blank->key + "' no value");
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
      connect(metadata, core, source);
    }
    for (const auto& entry : metadata.entries("source_buffers")) note_if_coreless(entry.key);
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
    const std::uint64_t offset = file.number(section, "offset", 0);
    const std::uint64_t length = file.number(section, "length", whole.size() - offset);
    if (offset > whole.size() || length > whole.size() - offset) {
      file.fail("[" + section + "] reaches past the " + counted(whole.size(), "byte") + " of " +
                name);
    }
    return {file.number(section, "address"),
            whole.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length))};
  }

  void add_device(const std::string& file_name) {
    Device device{IniFile(folder_ / file_name)};
    const IniFile& file = device.file;
    const std::string name = file.require("device", "name");
    if (snapshot_.devices.contains(name_key(name))) {
      file.fail("another device is also named " + name);
    }
    device.type = name_key(file.find("device", "type").value_or(""));
    for (const auto& [section, entries] : file.sections()) {
      if (!section.starts_with("dump")) continue;
      if (device.dumps.size() == max_list_entries) {
        file.fail("has over " + counted(max_list_entries, "dump"));
      }
      device.dumps.push_back(read_dump(file, section));
    }
    snapshot_.devices.emplace(name_key(name), std::move(device));
  }

  // A DSTREAM probe ends each block of its capture with a footer, which is not trace.
  static void add_without_footers(Bytes capture, std::vector<Bytes>& parts) {
    constexpr std::size_t block_size = 512;
    constexpr std::size_t footer_size = 8;
    for (; !capture.empty(); capture = capture.subspan(std::min(capture.size(), block_size))) {
      parts.push_back(capture.first(std::min(capture.size(), block_size - footer_size)));
    }
  }

  void add_buffer(const IniFile& metadata, const std::string& section) {
    static const std::map<std::string, TraceBuffer::Format> formats{
        {"coresight", TraceBuffer::Format::frames},
        {"dstream_coresight", TraceBuffer::Format::synchronized_frames},
        {"source_data", TraceBuffer::Format::single_source}};
    const std::string format = metadata.require(section, "format");
    const auto known = formats.find(name_key(format));
    if (known == formats.end()) {
      metadata.fail("[" + section + "] has the unknown format '" + format + "'",
                    "use coresight, dstream_coresight or source_data");
    }
    TraceBuffer buffer{metadata.require(section, "name"), known->second};
    for (const auto& name : split_list(metadata.require(section, "file"))) {
      if (buffer.format == TraceBuffer::Format::synchronized_frames) {
        add_without_footers(bytes_of(name), buffer.parts);
      } else {
        buffer.parts.push_back(bytes_of(name));
      }
    }
    snapshot_.buffers.push_back(std::move(buffer));
  }

  void connect(const IniFile& metadata, const std::string& core, const std::string& source) {
    auto& buffers = snapshot_.buffers;
    // With one buffer, [source_buffers] may be left out.
    const bool implied = buffers.size() == 1 && metadata.entries("source_buffers").empty();
    const auto names = implied ? buffers[0].name : metadata.find("source_buffers", source);
    if (!names) return;  // This core was not traced.
    for (const std::string& device : {core, source}) {
      if (snapshot_.devices.contains(name_key(device))) continue;
      metadata.fail("no device is named '" + device + "'",
                    "check [device_list] in snapshot.ini, and the name in each file that it lists");
    }
    for (const std::string& name : split_list(*names)) {
      const auto buffer = std::ranges::find(
          buffers, name_key(name), [](const TraceBuffer& one) { return name_key(one.name); });
      if (buffer == buffers.end()) metadata.fail("no buffer is named '" + name + "'");
      buffer->sources.push_back({name_key(core), name_key(source)});
    }
    connected_.insert(name_key(source));
  }

  void note_if_coreless(const std::string& source) {
    const auto device = snapshot_.devices.find(name_key(source));
    if (device != snapshot_.devices.end() && device->second.traces_software()) return;
    if (!connected_.contains(name_key(source))) snapshot_.sources_without_core.push_back(source);
  }

  std::filesystem::path folder_;
  Snapshot snapshot_;
  std::set<std::string> connected_;
};

}  // namespace

std::uint32_t Device::register_value(const std::string& name,
                                     std::optional<std::uint32_t> fallback) const {
  return static_cast<std::uint32_t>(file.number("regs", name, fallback));
}

Snapshot read_snapshot(const std::filesystem::path& folder) {
  return SnapshotReader(folder).read();
}

}  // namespace pmu64::monitor
