#include "pmu64/recorder.hpp"

#include <chrono>
#include <system_error>

#include "compression.hpp"
#include "event_setup.hpp"
#include "host_description.hpp"
#include "mapped_programs.hpp"
#include "running_tasks.hpp"
#include "tracing_data.hpp"

namespace pmu64 {
namespace {

using Clock = std::chrono::steady_clock;

// With the time until the next drain, a recorder that is killed outright loses at most a second.
constexpr std::chrono::milliseconds max_round_time{1000 - Recorder::drain_interval_ms};
// Ending a round costs a write, so one spans many drains. Readers hold two rounds in memory.
constexpr std::uint64_t max_round_bytes = std::uint64_t{1024} * 1024;

PerfDataWriter start_writer(const RecordedSampler& opened, const RecorderOptions& options,
                            std::int32_t descriptor, PerfDataLayout layout) {
  PerfDataWriter::Compressor compressor;
  if (options.compression != 0) compressor = zstd_compressor(options.compression).value();
  RecordingInfo info = describe_host();
  info.tracing_data = tracing_data(opened.events);
  PerfDataWriter writer =
      PerfDataWriter::attach(descriptor, layout, opened.events, std::move(info)).value();
  if (compressor) writer.set_compressor(std::move(compressor), options.compression);
  return writer;
}

}  // namespace

struct Recorder::State {
  State(const std::vector<EventGroup>& groups, const Target& target, const RecorderOptions& options,
        std::int32_t descriptor, PerfDataLayout layout)
      : opened(open_for_recording(groups, target, options, warnings)),
        writer(start_writer(opened, options, descriptor, layout)),
        programs(writer, options.call_graph == CallGraph::frame_pointers, warnings) {}

  void add(Record record) {
    round_bytes += record.size();
    if (record.type() == wire::record_type::sample) {
      ++samples;
    } else if (const auto mapping = opened.sampler.decoder().mapping(record)) {
      if (const Bytes id = programs.add(*mapping); !id.empty())
        return add_with_build_id(record, id);
    }
    writer.add(record);
  }

  // In the place of the inode, as the kernel itself would put it.
  void add_with_build_id(Record record, Bytes id) {
    std::vector<std::byte> copy(record.bytes().begin(), record.bytes().end());
    const wire::EventHeader header{
        record.type(), static_cast<std::uint16_t>(record.misc() | wire::misc::mmap_build_id),
        record.size()};
    wire::MmapBuildId field{.build_id_size = static_cast<std::uint8_t>(id.size())};
    std::memcpy(field.build_id.data(), id.data(), id.size());
    std::memcpy(copy.data(), &header, sizeof header);
    std::memcpy(copy.data() + sizeof header + sizeof(wire::MmapBody), &field, sizeof field);
    writer.add({copy.data(), header});
  }

  void drain_rings() {
    const auto drained = opened.sampler.drain([this](Record record) { add(record); });
    if (!drained) warnings.push_back(drained.error().message());
  }

  // The kernel reports only what changes from now on.
  void add_what_runs(const Target& target) {
    const std::uint64_t flags = opened.events.front().attr.flags;
    if (!add_kernel_mappings(writer) && (flags & wire::attr_flag::exclude_kernel) == 0) {
      warnings.emplace_back(
          "the kernel hides its addresses, so its functions may not be named; see "
          "/proc/sys/kernel/kptr_restrict");
    }
    if (target.kind == Target::Kind::command) {
      const auto child = static_cast<std::uint32_t>(target.ids.front());
      return writer.add_comm({child, child}, "pmu64-exec");
    }
    for (const std::int32_t pid : processes_of(target)) {
      add_threads(writer, pid);
      for_each_mapping(pid, [&](MappingRecord mapping) {
        if (!mapping.executable && (flags & wire::attr_flag::mmap_data) == 0) return;
        mapping.build_id = programs.add(mapping);
        writer.add_mapping(mapping, CpuMode::user);
      });
      // No round ends here, or a reader would meet samples before the process that they are of.
      drain_rings();
    }
  }

  std::vector<std::string> warnings;
  RecordedSampler opened;
  PerfDataWriter writer;
  MappedPrograms programs;
  std::uint64_t samples = 0;
  std::uint64_t round_bytes = 0;
  Clock::time_point round_start = Clock::now();
};

Result<Recorder> Recorder::start(const std::vector<EventGroup>& groups, const Target& target,
                                 const RecorderOptions& options, std::int32_t descriptor,
                                 PerfDataLayout layout) try {
  auto state = std::make_unique<State>(groups, target, options, descriptor, layout);
  if (target.kind != Target::Kind::command) state->opened.sampler.enable().value();
  state->add_what_runs(target);
  return Recorder(std::move(state));
} catch (const Exception& exception) {
  return exception.error();
} catch (const std::system_error& exception) {
  return Error{Errc::system, exception.what()};
}

Recorder::Recorder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

Result<void> Recorder::drain() {
  State& state = *state_;
  // Forgets the threads that have exited, which would keep the descriptor readable.
  if (const auto waited = state.opened.sampler.wait(0); !waited) return waited.error();
  state.drain_rings();
  const Clock::time_point now = Clock::now();
  if (state.round_bytes < max_round_bytes && now - state.round_start < max_round_time) return {};
  state.round_bytes = 0;
  state.round_start = now;
  return state.writer.end_round();
}

Result<void> Recorder::finish() {
  State& state = *state_;
  if (auto stopped = state.opened.sampler.disable(); !stopped) return stopped;
  state.drain_rings();
  if (const std::uint64_t count = lost(); count > 0) state.writer.add_lost_samples(count);
  state.programs.finish();
  return state.writer.finish();
}

std::int32_t Recorder::descriptor() const { return state_->opened.sampler.descriptor(); }
std::uint64_t Recorder::samples() const { return state_->samples; }
std::uint64_t Recorder::lost() const { return state_->opened.sampler.lost(); }
std::uint64_t Recorder::size() const { return state_->writer.size(); }
std::vector<std::string> Recorder::take_warnings() { return std::exchange(state_->warnings, {}); }

}  // namespace pmu64
