// A record goes from its ring to a queue, where it is put in time order. Then come the stages that
// the options ask for: time off the CPU, unwinding, and noting the names to keep. Then it is
// written.
#include "pmu64/recorder.hpp"

#include <system_error>
#include <unordered_set>

#include "callchain_writer.hpp"
#include "event_setup.hpp"
#include "host_description.hpp"
#include "off_cpu.hpp"
#include "recording_output.hpp"
#include "ring_minder.hpp"
#include "throttling.hpp"
#include "tracing_data.hpp"

namespace pmu64 {
namespace {

// Beyond this the rings are left to fill, and the kernel counts what it drops.
constexpr std::size_t max_queued_bytes = std::size_t{8} << 20;

RecorderOptions as_possible(RecorderOptions options) {
  options.can_pause |= options.starts_paused;
  if (options.off_cpu && options.call_graph == CallGraph::none)
    options.call_graph = CallGraph::unwound;
  if (options.call_graph == CallGraph::unwound && !can_unwind())
    options.call_graph = CallGraph::frame_pointers;
  return options;
}

RecordingOutput::Settings output_settings(RecordedSampler& opened, const RecorderOptions& options) {
  RecordingOutput::Settings settings{opened.events, describe_host(), options.compression};
  settings.is_live = options.is_live;
  settings.ring_bytes = opened.sampler.rings().front().size_bytes();
  settings.info.tracing_data = tracing_data(opened.events);
  for (RecordedEvent& event : settings.events) {
    if (options.call_graph == CallGraph::unwound)
      event.attr = CallchainWriter::stored_attr(event.attr);
  }
  if (!options.overwrite) return settings;
  const std::uint64_t cpus = settings.info.cpus_online;
  const std::uint64_t chosen = cpus * options.pages * getpagesize();
  settings.overwrite_bytes =
      static_cast<std::size_t>(chosen != 0 ? std::min<std::uint64_t>(chosen, 1U << 30)
                                           : std::min<std::uint64_t>(cpus, 4) << 22);
  return settings;
}

}  // namespace

struct Recorder::State {
  State(const std::vector<EventGroup>& groups, Target watched, RecorderOptions chosen,
        std::int32_t descriptor, PerfDataLayout layout)
      : target(std::move(watched)),
        options(as_possible(std::move(chosen))),
        keeps_names(options.keeps_names && layout == PerfDataLayout::file &&
                    has_profile_libraries()),
        is_paused(options.starts_paused),
        opened(open_for_recording(groups, target, options, warnings)),
        decoder(opened.sampler.decoder()),
        files(options.call_graph == CallGraph::frame_pointers, warnings),
        output(output_settings(opened, options), files, descriptor, layout),
        programs(describe_host(), keeps_names),
        callchains([this](Record record) { output.add(record); }),
        needs_order(keeps_names || unwinds() || options.off_cpu || options.overwrite) {
    for (const RecordedEvent& event : opened.events)
      listed_ids.insert(event.ids.begin(), event.ids.end());
    if (options.overwrite ||
        (needs_order && (decoder.attr().sample_type & wire::sample_field::stack_user) != 0))
      minder.emplace([this] { mind_rings(); });
    if (!options.off_cpu) return;
    off_cpu.emplace(decoder, opened.events.back().ids.front(),
                    [this](Record sample, const UserStack* known) {
                      add_sample(*decoder.sample(sample), current_drain, known);
                    });
  }

  bool unwinds() const { return options.call_graph == CallGraph::unwound; }

  // Gives the build id that the mapping's record must carry, if any.
  Bytes identify(MappingRecord mapping) {
    const MappedPrograms::Program* program = files.add(mapping);
    if (program == nullptr) return {};
    mapping.build_id = program->build_id;
    if (program->file) programs.locate(mapping, *program->file);
    return program->build_id;
  }

  // The recording's header lacks the ids of the tracker, and of a CPU that came online later.
  void use_listed_id(OwnedRecord& record, std::uint64_t id) const {
    if (opened.events.size() == 1 || listed_ids.contains(id)) return;
    const bool is_sample = record.view().type() == wire::record_type::sample;
    record.set(is_sample ? sizeof(wire::EventHeader) : record.size() - 8,
               opened.events[opened.sampler.index_of(id).value_or(0)].ids.front());
  }

  OwnedRecord copy_of(Record record) const {
    const auto sample = unwinds() ? decoder.sample(record) : std::nullopt;
    return sample ? CallchainWriter::shortened(*sample) : OwnedRecord(record.bytes());
  }

  void take_in(OwnedRecord copy) {
    const Record record = copy.view();
    const auto sample = decoder.sample(record);
    if (!sample) throttling.add(record, decoder);
    const SampleId who = sample ? SampleId{.time = sample->time(), .id = sample->id()}
                                : decoder.sample_id(record).value_or(SampleId{});
    use_listed_id(copy, who.id);
    const auto mapping = sample ? std::nullopt : decoder.mapping(record);
    if (const Bytes id = mapping ? identify(*mapping) : Bytes{}; !id.empty()) {
      // In the place of the inode, as the kernel itself would put it.
      wire::MmapBuildId field{.build_id_size = static_cast<std::uint8_t>(id.size())};
      std::memcpy(field.build_id.data(), id.data(), id.size());
      copy.set(offsetof(wire::EventHeader, misc),
               static_cast<std::uint16_t>(record.misc() | wire::misc::mmap_build_id));
      copy.set(sizeof(wire::EventHeader) + sizeof(wire::MmapBody), field);
    }
    if (!needs_order) return output.add(copy.view());
    queue.add({who.time, drains, std::move(copy)});
  }

  template <class Take>
  Result<void> drain_rings(Take take) {
    if (auto drained = opened.tracker ? opened.tracker->drain(take) : Result<void>(); !drained)
      return drained;
    return opened.sampler.drain(take);
  }

  void empty_rings() {
    for (OwnedRecord& record : std::exchange(minded, {})) take_in(std::move(record));
    minded_bytes = 0;
    const bool can_write_at_once = !needs_order && opened.events.size() == 1;
    const auto drained = drain_rings([&](Record record) {
      can_write_at_once&& record.type() == wire::record_type::sample ? output.add(record)
                                                                     : take_in(copy_of(record));
    });
    for (const auto& outcome : {std::exchange(minded_outcome, {}), drained}) {
      if (!outcome) warnings.push_back(outcome.error().message());
    }
  }

  // On the minder's thread, so it touches only the rings and what is named after it.
  void mind_rings() {
    if (minded_bytes >= max_queued_bytes || !minded_outcome) return;
    minded_outcome = drain_rings(
        [this](Record record) { minded_bytes += minded.emplace_back(copy_of(record)).size(); });
  }

  void add_sample(const Sample& sample, std::uint64_t drain, const UserStack* known) {
    const bool has_copy = sample.has(wire::sample_field::stack_user);
    if (known == nullptr && has_copy && (unwinds() || keeps_names)) {
      programs.unwind(sample, unwinds(), drain, decoder.attr().sample_stack_user, stack);
      known = &stack;
    }
    programs.note_addresses(sample, known);
    unwinds() ? callchains.add(sample, *known) : output.add(sample.record());
  }

  void take_from_queue(const RecordQueue::Entry& entry) {
    const Record record = entry.record.view();
    current_drain = entry.drain;
    if (const auto sample = decoder.sample(record)) {
      const bool is_leaving =
          off_cpu && opened.sampler.index_of(sample->id()) == opened.events.size() - 1;
      return is_leaving ? off_cpu->add(*sample) : add_sample(*sample, entry.drain, nullptr);
    }
    if (const auto change = off_cpu ? decoder.context_switch(record) : std::nullopt)
      return off_cpu->add_switch(*change, decoder.sample_id(record).value_or(SampleId{}));
    programs.follow(record, decoder);
    callchains.add(record);
  }

  // Once the rings have been emptied again, no record can still come that is older than those of
  // the first time. With `has_stopped`, none can come at all.
  void drain(bool has_stopped) {
    ++drains;
    empty_rings();
    const std::uint64_t safe_time = queue.newest_time();
    if (unwinds()) programs.outer_stacks().read_stacks(drains);
    if (needs_order) empty_rings();
    const auto work = [&] {
      queue.take_until(has_stopped ? ~std::uint64_t{0} : safe_time,
                       [this](const RecordQueue::Entry& entry) { take_from_queue(entry); });
      if (off_cpu && unwinds()) off_cpu->unwind_sleepers(programs);
    };
    if (minder && queue.bytes() > 0) {
      minder->away(work);
      empty_rings();
    } else {
      work();
    }
    callchains.release(false);
    for (std::string& warning : opened.sampler.take_warnings())
      warnings.push_back(std::move(warning));
    // Each id has its own running counts, so a listed one cannot stand for a later one.
    if ((decoder.attr().sample_type & wire::sample_field::read) != 0 &&
        !listed_ids.contains(opened.sampler.ids(0).back()) &&
        !std::exchange(has_warned_of_counts, true)) {
      warnings.emplace_back(
          "readers will drop the samples with counts (:S) of a CPU that came online later");
    }
    if (programs.outer_stacks().was_refused() && !std::exchange(has_warned_of_refusal, true)) {
      warnings.emplace_back(
          "some stacks stay truncated, since this user may not read their threads' memory; see "
          "kernel.yama.ptrace_scope");
    }
  }

  void add_mapping(const MappingRecord& mapping, CpuMode mode) {
    output.add_mapping(mapping, mode);
    programs.follow(mapping, mode);
  }

  // Before the sampling begins, since it takes long.
  void add_kernel() {
    const bool is_shown = for_each_kernel_mapping(
        [this](const MappingRecord& mapping) { add_mapping(mapping, CpuMode::kernel); });
    if (is_shown || (opened.events.front().attr.flags & wire::attr_flag::exclude_kernel) != 0)
      return;
    warnings.emplace_back(
        "the kernel hides its addresses, so its functions may not be named; see "
        "/proc/sys/kernel/kptr_restrict");
  }

  // The kernel reports only what changes from now on.
  void add_what_runs() {
    if (target.kind == Target::Kind::command) {
      const auto child = static_cast<std::uint32_t>(target.ids.front());
      return output.add_thread({{child, child}, {child, child}, "pmu64-exec"});
    }
    const bool wants_data = (opened.events.front().attr.flags & wire::attr_flag::mmap_data) != 0;
    for (const std::int32_t pid : processes_of(target)) {
      for (const RunningThread& thread : threads_of(pid)) {
        output.add_thread(thread);
        programs.add_thread(thread.ids);
      }
      for_each_mapping(pid, [&](MappingRecord mapping) {
        if (!mapping.executable && !wants_data) return;
        mapping.build_id = identify(mapping);
        add_mapping(mapping, CpuMode::user);
      });
      // No round ends here, or a reader would meet samples before the process that they are of.
      if (queue.bytes() < max_queued_bytes) empty_rings();
    }
    if (off_cpu && !is_paused) off_cpu->add_sleepers(target);
  }

  Result<void> stop_sampling() {
    if (auto stopped = opened.sampler.disable(); !stopped) return stopped;
    drain(true);
    if (off_cpu) off_cpu->finish();
    return {};
  }

  RecordingOutput::Closing closing() {
    return [this, lost = opened.sampler.lost()](PerfDataWriter& writer, bool is_last) {
      if (lost > 0) writer.add_lost_samples(lost);
      if (!keeps_names || options.call_graph == CallGraph::dwarf) files.add_vdsos(writer);
      programs.keep_names(writer, options.call_graph == CallGraph::dwarf, is_last, warnings);
    };
  }

  const Target target;
  const RecorderOptions options;
  const bool keeps_names;
  bool is_paused;
  std::vector<std::string> warnings;
  RecordedSampler opened;
  const Decoder& decoder;
  MappedPrograms files;
  RecordingOutput output;
  LivePrograms programs;
  CallchainWriter callchains;
  const bool needs_order;
  std::optional<OffCpu> off_cpu;
  std::unordered_set<std::uint64_t> listed_ids;
  RecordQueue queue;
  UserStack stack;
  Throttling throttling;
  std::uint64_t drains = 0;
  std::uint64_t current_drain = 0;  // That which found the record in hand.
  bool has_warned_of_refusal = false;
  bool has_warned_of_counts = false;
  std::vector<OwnedRecord> minded;
  std::size_t minded_bytes = 0;
  Result<void> minded_outcome;
  std::optional<RingMinder> minder;
};

Result<Recorder> Recorder::start(const std::vector<EventGroup>& groups, const Target& target,
                                 const RecorderOptions& options, std::int32_t descriptor,
                                 PerfDataLayout layout) try {
  auto state = std::make_unique<State>(groups, target, options, descriptor, layout);
  state->add_kernel();
  if (target.kind != Target::Kind::command) {
    if (state->opened.tracker) state->opened.tracker->enable().value();
    if (!options.starts_paused) state->opened.sampler.enable().value();
  }
  state->add_what_runs();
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
  if (state.opened.tracker) static_cast<void>(state.opened.tracker->wait(0));
  state.drain(false);
  return state.output.end_drain();
}

Result<void> Recorder::finish() {
  State& state = *state_;
  if (auto stopped = state.stop_sampling(); !stopped) return stopped;
  if (state.throttling.times() > 0) state.warnings.push_back(state.throttling.sentence());
  state.callchains.release(true);
  return state.output.finish(state.closing());
}

Result<void> Recorder::pause() {
  if (!state_->opened.tracker)
    return Error{Errc::invalid_argument, "this recorder was not started with can_pause"};
  return std::exchange(state_->is_paused, true) ? Result<void>() : state_->stop_sampling();
}

Result<void> Recorder::resume() {
  State& state = *state_;
  if (!std::exchange(state.is_paused, false)) return {};
  if (auto enabled = state.opened.sampler.enable(); !enabled) return enabled;
  if (state.off_cpu) state.off_cpu->add_sleepers(state.target);
  return {};
}

Result<std::uint64_t> Recorder::dump(std::int32_t descriptor) {
  State& state = *state_;
  state.drain(false);
  state.callchains.release(true);
  const RecordingOutput::Closing closing = state.closing();
  Result<std::uint64_t> samples = std::uint64_t{0};
  const auto write = [&] { samples = state.output.dump(descriptor, closing); };
  state.minder ? state.minder->away(write) : write();
  return samples;
}

std::string Recorder::advice_on_losses() const {
  const State& state = *state_;
  const wire::EventAttr& attr = state.decoder.attr();
  const std::uint64_t pages = state_->opened.sampler.rings().front().size_bytes() / getpagesize();
  std::string advice =
      (attr.flags & wire::attr_flag::freq) != 0
          ? "sample less often (-F " +
                std::to_string(std::max<std::uint64_t>(attr.sample_period / 4, 1)) + ")"
          : "sample less often (-c " + std::to_string(attr.sample_period * 10) + ")";
  advice += ", enlarge the rings (-m " + std::to_string(pages * 4) +
            (geteuid() != 0 ? ", if ulimit -l allows" : "") + ")";
  if (state.options.call_graph == CallGraph::dwarf)
    advice += ", write less (-g in place of --call-graph dwarf)";
  if (state.unwinds())
    advice += ", copy no stacks (--call-graph fp, if the code has frame pointers)";
  if (state.options.compression > 1) advice += ", compress faster (-z)";
  return advice.replace(advice.rfind("), "), 3, "), or ");
}

std::int32_t Recorder::descriptor() const { return state_->opened.sampler.descriptor(); }
std::uint64_t Recorder::samples() const { return state_->output.samples(); }
std::uint64_t Recorder::lost() const { return state_->opened.sampler.lost(); }
std::uint64_t Recorder::throttles() const { return state_->throttling.times(); }
std::span<const RecordedEvent> Recorder::events() const { return state_->opened.events; }
std::uint64_t Recorder::size() const { return state_->output.size(); }
std::vector<std::string> Recorder::take_warnings() { return std::exchange(state_->warnings, {}); }

}  // namespace pmu64
