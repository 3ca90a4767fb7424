#include "recording_output.hpp"

#include "callchain_writer.hpp"
#include "compression.hpp"

namespace pmu64 {
namespace {

// With the other times that a record may wait, a recorder that is killed loses at most a second.
constexpr auto max_round_time = std::chrono::milliseconds(1000 - 2 * Recorder::drain_interval_ms) -
                                CallchainWriter::waiting_time;
// Ending a round costs a write, so one spans many drains. Readers hold two rounds in memory.
constexpr std::uint64_t max_round_bytes = std::uint64_t{1024} * 1024;
constexpr std::uint64_t small_ring_bytes = std::uint64_t{64} * 1024;

}  // namespace

RecordingOutput::RecordingOutput(Settings settings, const MappedPrograms& programs,
                                 std::int32_t descriptor, PerfDataLayout layout)
    : settings_(std::move(settings)),
      programs_(programs),
      decoder_(settings_.events.front().attr),
      writer_(start_writer(descriptor, layout)) {
  if (settings_.overwrite_bytes != 0) recent_.emplace(decoder_, settings_.overwrite_bytes);
}

PerfDataWriter RecordingOutput::start_writer(std::int32_t descriptor, PerfDataLayout layout) const {
  PerfDataWriter::Compressor compressor;
  if (settings_.compression != 0) compressor = zstd_compressor(settings_.compression).value();
  PerfDataWriter writer =
      PerfDataWriter::attach(descriptor, layout, settings_.events, settings_.info).value();
  if (compressor) writer.set_compressor(std::move(compressor), settings_.compression);
  return writer;
}

void RecordingOutput::add_thread(const RunningThread& thread) {
  if (recent_) return recent_->add_thread(thread.ids, thread.name);
  if (thread.parent.pid != thread.ids.pid || thread.parent.tid != thread.ids.tid)
    writer_.add_fork(thread.parent, thread.ids);
  writer_.add_comm(thread.ids, thread.name);
}

void RecordingOutput::add_mapping(const MappingRecord& mapping, CpuMode mode) {
  if (!recent_) {
    listed_ = programs_.list(writer_, listed_);
    writer_.add_mapping(mapping, mode);
  } else if (mode == CpuMode::kernel) {
    kernel_mappings_.emplace_back(mapping, mapping.filename);
  } else {
    recent_->add_mapping(mapping);
  }
}

void RecordingOutput::add(Record record) {
  if (recent_) return recent_->add(record);
  if (record.type() == wire::record_type::sample) {
    ++samples_;
  } else {
    listed_ = programs_.list(writer_, listed_);
  }
  round_bytes_ += record.size();
  writer_.add(record);
}

Result<void> RecordingOutput::end_drain() {
  // A reader holds a round back until the next one ends, so an empty round follows the last.
  if (settings_.is_live && std::exchange(had_records_, round_bytes_ > 0) && round_bytes_ == 0) {
    const wire::EventHeader empty_round{file_record_type::finished_round, 0, sizeof empty_round};
    writer_.add({reinterpret_cast<const std::byte*>(&empty_round), empty_round});
  }
  const auto now = std::chrono::steady_clock::now();
  // The kernel goes on filling the ring during a write, so a small ring needs short writes.
  const std::uint64_t most =
      settings_.ring_bytes <= small_ring_bytes ? settings_.ring_bytes / 2 : max_round_bytes;
  if (!settings_.is_live && round_bytes_ < most && now - round_start_ < max_round_time) return {};
  round_bytes_ = 0;
  round_start_ = now;
  return writer_.end_round();
}

std::uint64_t RecordingOutput::write_recent(PerfDataWriter& writer) const {
  programs_.list(writer, 0);
  for (auto [mapping, name] : kernel_mappings_) {
    mapping.filename = name;
    writer.add_mapping(mapping, CpuMode::kernel);
  }
  return recent_->write(writer);
}

Result<void> RecordingOutput::finish(const Closing& close) {
  if (recent_) samples_ = write_recent(writer_);
  // The samples are safe before the slow part.
  if (auto written = writer_.end_round(); !written) return written;
  close(writer_, true);
  return writer_.finish();
}

Result<std::uint64_t> RecordingOutput::dump(std::int32_t descriptor, const Closing& close) try {
  if (!recent_) return Error{Errc::invalid_argument, "only a recorder that overwrites can dump"};
  PerfDataWriter writer = start_writer(descriptor, PerfDataLayout::file);
  const std::uint64_t samples = write_recent(writer);
  close(writer, false);
  if (auto finished = writer.finish(); !finished) return finished.error();
  return samples;
} catch (const Exception& exception) {
  return exception.error();
}

}  // namespace pmu64
