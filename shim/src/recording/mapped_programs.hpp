// Identifies each program and library as a Recorder sees it mapped, and stores that in the
// recording, so that a reader can tell the very file from another build of it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "file_identity.hpp"
#include "pmu64/perf_data_writer.hpp"

namespace pmu64 {

class MappedPrograms {
 public:
  struct Program {
    /// What the mapping's own record must carry. That is usually none: a recording lists one for
    /// each path, and only a second build at the same path needs more.
    std::vector<std::byte> build_id;
    std::optional<LocalFile> file;
  };

  MappedPrograms(bool uses_frame_pointers, std::vector<std::string>& warnings)
      : uses_frame_pointers_(uses_frame_pointers), warnings_(warnings) {}

  /// Null if no file is mapped to be run.
  const Program* add(const MappingRecord& mapping);
  /// Lists the files from number `first` on, and gives the number of the next.
  std::size_t list(PerfDataWriter& writer, std::size_t first) const;
  /// Stores the vDSOs that were mapped.
  void add_vdsos(PerfDataWriter& writer) const;

 private:
  struct Identity {
    std::vector<std::byte> build_id;
    std::string checksum;  // Only without a build id.
    auto operator<=>(const Identity&) const = default;
  };

  Identity identify(const std::optional<LocalFile>& local, std::string_view name);
  void warn_of_thumb_code(const ElfFile& file, std::string_view path);

  bool uses_frame_pointers_;
  std::vector<std::string>& warnings_;
  // By path, device, inode and the inode's generation.
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint64_t, std::uint64_t>,
           Program>
      programs_;
  std::map<std::string, Identity> first_builds_;  // By path.
  std::vector<const std::pair<const std::string, Identity>*> in_order_;
  std::set<bool> vdso_widths_;
  std::uint32_t stand_ins_ = 0;
  bool has_warned_of_thumb_ = false;
};

}  // namespace pmu64
