// The records other than samples, decoded. Text and bytes point into the record.
#pragma once

#include <optional>
#include <string_view>

#include "pmu64/sample_parts.hpp"

namespace pmu64 {

/// Who, when and where. What the event's sample type leaves out is 0.
struct SampleId {
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;
  std::uint64_t time = 0;
  std::uint64_t id = 0;
  std::uint64_t stream_id = 0;
  std::uint32_t cpu = 0;
};

/// An mmap or mmap2 record; only mmap2 has `inode` or `build_id`, and `access`.
struct MappingRecord {
  wire::MmapBody range{};
  wire::MmapInode inode{};
  Bytes build_id;
  wire::MmapAccess access{};
  std::string_view filename;
  bool executable = false;
};

struct CommRecord {
  wire::ThreadIds thread{};
  std::string_view name;
  bool by_exec = false;
};

struct ReadRecord {
  wire::ThreadIds thread{};
  ReadValues values;
};

struct SwitchRecord {
  bool out = false;
  bool preempted = false;
  /// The next thread when switching out, else the previous one. Only CPU-wide events have it.
  std::optional<wire::ThreadIds> other;
};

struct NamespacesRecord {
  wire::ThreadIds thread{};
  Words links;

  std::uint32_t size() const { return links.size() / 2; }
  wire::NamespaceLink operator[](std::uint32_t index) const {
    return {links[index * 2], links[index * 2 + 1]};
  }
};

struct KsymbolRecord {
  wire::KsymbolBody symbol{};
  std::string_view name;
};

struct CgroupRecord {
  std::uint64_t id = 0;
  std::string_view path;
};

/// The user frames of the samples whose Callchain::deferred_cookie() is `cookie`.
struct DeferredCallchainRecord {
  std::uint64_t cookie = 0;
  Words frames;
};

struct TextPokeRecord {
  std::uint64_t address = 0;
  Bytes old_bytes;
  Bytes new_bytes;
};

}  // namespace pmu64
