// Writes perf.data that perf opens on a machine of any word size and byte order.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "pmu64/perf_data.hpp"
#include "pmu64/result.hpp"
#include "pmu64/side_band.hpp"

namespace pmu64 {

class Sampler;

/// The events of a sampler, as a file must describe them.
PMU64_API std::vector<RecordedEvent> recorded_events(const Sampler& sampler);

enum class PerfDataLayout : std::uint8_t {
  file,  ///< The usual one, for an empty regular file.
  /// That of `perf record -o -`, which needs no seeking. From a big-endian machine it carries no
  /// event names or groups, and of RecordingInfo only the tracing data.
  pipe,
};

/// The add functions only collect; end_round() and finish() write, and report any failure. After
/// a failure the file still opens: its last records give way to the sections that end it.
class PMU64_API PerfDataWriter {
 public:
  /// Adds the bytes to one zstd stream, and returns all that a reader needs to get them back.
  using Compressor = std::function<Bytes(Bytes)>;

  /// Replaces the file at `path`. Errors do not repeat the path.
  static Result<PerfDataWriter> create(const std::string& path, std::vector<RecordedEvent> events,
                                       RecordingInfo info);
  /// Borrows a descriptor.
  static Result<PerfDataWriter> attach(std::int32_t descriptor, PerfDataLayout layout,
                                       std::vector<RecordedEvent> events, RecordingInfo info);

  PerfDataWriter(PerfDataWriter&&) noexcept;
  PerfDataWriter& operator=(PerfDataWriter&&) noexcept;
  /// Without finish(), the file reads as cut off after the last round.
  ~PerfDataWriter();

  /// Compresses the records, as `perf record -z` does. Call it before adding any.
  void set_compressor(Compressor compressor, std::uint32_t level);

  /// A record from a ring.
  void add(Record record);

  // Records of what was there before sampling began. They have no time, so they apply at once.
  void add_comm(wire::ThreadIds thread, std::string_view name);
  /// The child does not inherit mappings: add its own.
  void add_fork(wire::ThreadIds parent, wire::ThreadIds child);
  /// `mode` is CpuMode::user or CpuMode::kernel. A build id takes the place of the inode.
  void add_mapping(const MappingRecord& mapping, CpuMode mode);

  /// Says which build of a file was mapped, so that readers can refuse another.
  void add_file(const RecordedFile& file);
  /// Stores bytes in a section that perf passes over. A pipe cannot have one, and drops them.
  void add_attachment(std::string_view name, Bytes contents);

  /// The total that perf report shows as lost.
  void add_lost_samples(std::uint64_t count);

  /// Call it each time that every ring has been drained: readers sort by time a round at a time.
  Result<void> end_round();
  /// Completes the file. Nothing can be added afterwards.
  Result<void> finish();

  /// Bytes written so far.
  std::uint64_t size() const;

 private:
  struct State;
  explicit PerfDataWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
