// An Arm trace snapshot: a folder of INI files that describe cores, trace sources and buffers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ini_file.hpp"
#include "mapped_file.hpp"

namespace pmu64::monitor {

struct MemoryDump {
  std::uint64_t address = 0;
  Bytes bytes;
};

struct Device {
  IniFile file;
  std::string type;  // In lower case: "cortex-a53", "etm4".
  std::vector<MemoryDump> dumps;

  // Such a source carries what programs write to it, and no instructions.
  bool traces_software() const { return type.starts_with("itm") || type.starts_with("stm"); }

  // Throws if the register is absent and has no `fallback`.
  std::uint32_t register_value(const std::string& name,
                               std::optional<std::uint32_t> fallback = {}) const;
};

// Both are keys of Snapshot::devices.
struct CoreSource {
  std::string core;
  std::string source;
};

struct TraceBuffer {
  enum class Format : std::uint8_t {
    frames,               // As an ETB or ETR stores them.
    synchronized_frames,  // As a trace port sends them.
    single_source,        // One source's bytes, without frames.
  };

  std::string name;
  Format format = Format::frames;
  std::vector<Bytes> parts;  // The trace, in order.
  std::vector<CoreSource> sources;
};

struct Snapshot {
  std::map<std::string, Device> devices;  // By name_key().
  std::vector<TraceBuffer> buffers;
  std::vector<std::string> sources_without_core;      // In a buffer, but not to be decoded.
  std::map<std::filesystem::path, MappedFile> files;  // Behind every Bytes above.
};

// Throws pmu64::Exception.
Snapshot read_snapshot(const std::filesystem::path& folder);

}  // namespace pmu64::monitor
