// Identifies each program and library as a Recorder sees it mapped, and stores that in the
// recording, so that a reader can tell the very file from another build of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "elf_file.hpp"
#include "pmu64/perf_data_writer.hpp"

namespace pmu64 {

class MappedPrograms {
 public:
  MappedPrograms(PerfDataWriter& writer, bool uses_frame_pointers,
                 std::vector<std::string>& warnings)
      : writer_(writer), uses_frame_pointers_(uses_frame_pointers), warnings_(warnings) {}

  /// Gives the build id that the mapping's own record must carry. That is usually none: a recording
  /// lists one for each path, and only a second build at the same path needs more.
  Bytes add(const MappingRecord& mapping);
  /// Stores the vDSOs that were mapped.
  void finish();

 private:
  struct Identity {
    std::vector<std::byte> build_id;
    std::string checksum;  // Only without a build id.
    bool operator==(const Identity&) const = default;
  };

  Identity identify(const MappingRecord& mapping);
  void warn_of_thumb_code(const ElfFile& file, std::string_view path);

  PerfDataWriter& writer_;
  bool uses_frame_pointers_;
  std::vector<std::string>& warnings_;
  // By path, device, inode and the inode's generation.
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint64_t, std::uint64_t>,
           std::vector<std::byte>>
      own_ids_;
  std::map<std::string, Identity> listed_;  // By path.
  std::set<bool> vdso_widths_;
  bool has_warned_of_thumb_ = false;
};

}  // namespace pmu64
