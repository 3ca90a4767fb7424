#include "pmu64/sampler.hpp"

#include <algorithm>
#include <map>

#include "cpu_arrivals.hpp"
#include "group_opener.hpp"
#include "pmu64/kernel.hpp"
#include "read_count.hpp"

namespace pmu64 {
namespace {

bool kernel_counts_losses() {
  EventSpec probe = *parse_event("dummy:u");
  probe.attr.read_format = wire::read_format::lost;
  return static_cast<bool>(Event::open(probe));
}

// What all the events have in common, so that one decoder serves them.
Result<wire::EventAttr> common_format(const std::vector<EventGroup>& groups,
                                      const SamplerOptions& options) {
  namespace field = wire::sample_field;
  wire::EventAttr format{.sample_type = options.fields};
  for (const EventGroup& group : groups) {
    for (const EventSpec& spec : group) format.sample_type |= spec.attr.sample_type;
    if (groups.size() > 1 || group.size() > 1) format.sample_type |= field::identifier;
  }
  if ((format.sample_type & field::read) != 0) {
    format.read_format = both_times | wire::read_format::id | wire::read_format::group;
  }
  if (kernel_counts_losses()) format.read_format |= wire::read_format::lost;

  std::uint64_t registers = options.registers;
  if (registers == 0 && (format.sample_type & (field::regs_user | field::regs_intr)) != 0) {
    const auto kernel = kernel_architecture();
    if (!kernel) return kernel.error();
    registers = general_registers(*kernel);
  }
  if ((format.sample_type & field::regs_user) != 0) format.sample_regs_user = registers;
  if ((format.sample_type & field::regs_intr) != 0) format.sample_regs_intr = registers;
  if ((format.sample_type & field::stack_user) != 0) format.sample_stack_user = options.stack_bytes;
  if ((format.sample_type & field::branch_stack) != 0) format.branch_sample_type = options.branches;
  return format;
}

void set_rate(wire::EventAttr& attr, const SamplerOptions& options) {
  if (attr.sample_period != 0) return;
  const bool rare =
      attr.type == wire::event_type::tracepoint || attr.type == wire::event_type::breakpoint;
  if (options.period != 0 || (rare && options.frequency == 0)) {
    attr.sample_period = std::max<std::uint64_t>(options.period, 1);
    return;
  }
  constexpr std::int64_t usual_hz = 4000;
  attr.flags |= wire::attr_flag::freq;
  attr.sample_period =
      options.frequency != 0
          ? options.frequency
          : std::min(usual_hz, kernel_setting("perf_event_max_sample_rate").value_or(usual_hz));
}

void prepare_for_sampling(std::vector<EventGroup>& groups, const wire::EventAttr& format,
                          const SamplerOptions& options) {
  namespace flag = wire::attr_flag;
  bool first = true;
  for (EventGroup& group : groups) {
    for (EventSpec& spec : group) {
      wire::EventAttr& attr = spec.attr;
      attr.sample_type = format.sample_type;
      attr.read_format = format.read_format;
      attr.sample_regs_user = format.sample_regs_user;
      attr.sample_regs_intr = format.sample_regs_intr;
      attr.sample_stack_user = format.sample_stack_user;
      attr.branch_sample_type = format.branch_sample_type;
      attr.flags |= flag::sample_id_all;
      if (std::exchange(first, false)) attr.flags |= options.side_band;
      if (options.mode == RingMode::overwrite) attr.flags |= flag::write_backward;
      if (attr.wakeup_events == 0) {
        attr.flags |= flag::watermark;
        attr.wakeup_events = options.pages * (sys::page_size() / 4);
      }
      if (&spec == group.data() || (format.sample_type & wire::sample_field::read) == 0) {
        set_rate(attr, options);
      }
    }
  }
}

std::vector<Placement> on_cpus(const std::vector<Placement>& threads,
                               const std::vector<std::int32_t>& cpus) {
  std::vector<Placement> placements;
  for (const Placement thread : threads) {
    for (const std::int32_t cpu : cpus) placements.push_back({thread.thread, cpu});
  }
  return placements;
}

}  // namespace

std::uint32_t ring_pages(std::uint32_t bytes) {
  return std::bit_floor(std::max<std::uint32_t>(bytes / sys::page_size(), 1));
}

struct Sampler::State {
  State(OpenEvents opened, const SamplerOptions& options)
      : open(std::move(opened)),
        decoder(open.specs.front().attr),
        pages(options.pages),
        mode(options.mode),
        ids(open.specs.size()) {}

  OpenEvents open;
  Decoder decoder;
  std::uint32_t pages;
  RingMode mode;
  std::vector<std::vector<std::uint64_t>> ids;
  std::map<std::uint64_t, std::uint32_t> index_by_id;
  std::vector<Ring> rings;
  std::map<std::pair<std::int32_t, std::int32_t>, const Event*> ring_owners;  // By thread and CPU.
  std::vector<OpenGroup*> without_ring;
  std::size_t groups_seen = 0;
  sys::Descriptor poll_set = sys::create_poll_set();
  std::int32_t live_groups = 0;
  std::optional<CpuArrivals> arrivals;
  std::vector<std::string> warnings;
  // Beside overwrite rings, this has the side band. Its rings and ids are taken over.
  std::optional<Sampler> tracker;
  std::size_t tracker_ids_taken = 0;

  void take_over_tracker() {
    State& other = *tracker->state_;
    for (Ring& ring : std::exchange(other.rings, {})) rings.push_back(std::move(ring));
    for (; tracker_ids_taken < other.ids.front().size(); ++tracker_ids_taken) {
      ids.front().push_back(other.ids.front()[tracker_ids_taken]);
      index_by_id[ids.front().back()] = 0;
    }
  }

  // Samples would soon overwrite the records that name them.
  static Result<Sampler> open_with_tracker(const std::vector<EventGroup>& groups,
                                           const Target& target, SamplerOptions options) {
    namespace field = wire::sample_field;
    const std::uint64_t side_band = std::exchange(options.side_band, 0);
    auto sampler = Sampler::open(groups, target, options);
    if (!sampler) return sampler;
    State& state = *sampler->state_;
    const wire::EventAttr& first = state.decoder.attr();
    EventSpec dummy = *parse_event("dummy:u");
    dummy.attr.flags |= first.flags & wire::attr_flag::use_clockid;
    dummy.attr.clockid = first.clockid;
    const std::uint64_t trailer =
        field::tid | field::time | field::id | field::stream_id | field::cpu | field::identifier;
    auto tracker =
        Sampler::open({{dummy}}, target,
                      {.period = 1, .fields = first.sample_type & trailer, .side_band = side_band});
    if (!tracker) return tracker;
    state.tracker = std::move(*tracker);
    state.take_over_tracker();
    state.open.specs.front().attr.flags |= side_band;
    return sampler;
  }

  Result<void> note_new_groups() {
    for (; groups_seen < open.groups.size(); ++groups_seen) {
      OpenGroup& group = open.groups[groups_seen];
      without_ring.push_back(&group);
      for (std::size_t member = 0; member < group.events.size(); ++member) {
        const auto id = group.events[member].id();
        if (!id) return id.error();
        ids[group.indices[member]].push_back(*id);
        index_by_id[*id] = group.indices[member];
      }
    }
    return {};
  }

  // The first event on each CPU or thread gets a ring, and the others write to it.
  Result<void> connect(OpenGroup& group) {
    for (Event& event : group.events) {
      const Placement at = event.placement();
      const std::pair key(open.target.kind == Target::Kind::threads ? at.thread : -1, at.cpu);
      if (const auto owner = ring_owners.find(key); owner != ring_owners.end()) {
        if (auto shared = event.redirect_output(*owner->second); !shared) return shared;
        continue;
      }
      auto ring = Ring::map(event.descriptor(), pages, mode);
      if (!ring) return ring.error();
      rings.push_back(std::move(*ring));
      ring_owners[key] = &event;
    }
    const int added = sys::add_to_poll_set(poll_set.get(), group.events.front().descriptor());
    if (added < 0) return Error::from_errno("cannot poll an event", -added);
    ++live_groups;
    return {};
  }

  // Those on that CPU, or all. A group that fails is left for a later call.
  Result<void> connect_groups(std::optional<std::int32_t> cpu = std::nullopt) {
    Result<void> result = note_new_groups();
    std::erase_if(without_ring, [&](OpenGroup* group) {
      if (!result || (cpu && group->events.front().placement().cpu != cpu)) return false;
      result = connect(*group);
      return static_cast<bool>(result);
    });
    return result;
  }

  // Children inherit only the events that their parent has then, so a thread gets its events on
  // offline CPUs now. What fails here is tried again when the CPU comes.
  void prepare_offline_cpus(const std::vector<Placement>& threads,
                            const std::vector<std::int32_t>& online) {
    const auto present = present_cpus();
    for (const std::int32_t cpu : present ? *present : online) {
      if (!std::ranges::binary_search(online, cpu) && open.add(on_cpus(threads, {cpu})))
        static_cast<void>(connect_groups(cpu));
    }
  }

  void add_cpu(std::int32_t cpu) {
    const std::string name = "CPU " + std::to_string(cpu);
    const auto events_there = std::ranges::count_if(open.groups, [cpu](const OpenGroup& group) {
      return group.events.front().placement().cpu == cpu;
    });
    // A thread's events outlive their CPU's absence.
    const bool follows = open.target.follows_children();
    Result<void> added = follows && events_there > 0 ? Result<void>() : open.add_cpu(cpu);
    if (added) added = connect_groups(cpu);
    if (!added) {
      warnings.push_back(name + " came online, and is not sampled: " + added.error().message());
    } else if (follows && events_there == 0) {
      warnings.push_back(name + " is new; children that had started before are not sampled on it");
    }
  }

  void warn_of_unsampled_cpus() {
    const auto is_sampled = [this](std::int32_t cpu) {
      const Target& target = open.target;
      const bool is_left_out = target.kind == Target::Kind::cpus && !target.placement_on(cpu);
      return is_left_out || std::ranges::any_of(open.specs, [&](const EventSpec& spec) {
               return open.kinds.splits(spec) && open.kinds.counts_on(spec, cpu);
             });
    };
    const auto hardware = std::ranges::find_if(
        open.specs, [this](const EventSpec& spec) { return open.kinds.splits(spec); });
    std::string cpus;
    for (const std::int32_t cpu : open.kinds.cpus()) {
      if (hardware != open.specs.end() && !is_sampled(cpu))
        cpus.append(cpus.empty() ? "" : ",").append(std::to_string(cpu));
    }
    if (cpus.empty()) return;
    warnings.push_back(
        "'" + hardware->name + "' is an event of one kind of core, so what runs on " +
        (cpus.find(',') == std::string::npos ? "CPU " : "CPUs ") + cpus + " is not sampled");
  }
};

Sampler::Sampler(std::unique_ptr<State> state) : state_(std::move(state)) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

Result<Sampler> Sampler::open(const std::vector<EventGroup>& groups, const Target& target,
                              const SamplerOptions& options) {
  if (options.mode == RingMode::overwrite && options.side_band != 0)
    return State::open_with_tracker(groups, target, options);
  const auto places = target.placements();
  if (!places) return places.error();
  // The kernel maps an inherited event only if it is bound to a CPU.
  const bool follows = target.follows_children();
  const auto online = follows ? online_cpus() : std::vector<std::int32_t>{};
  if (!online) return online.error();
  const auto format = common_format(groups, options);
  if (!format) return format.error();
  std::vector<EventGroup> sampling = groups;
  prepare_for_sampling(sampling, *format, options);
  auto open =
      OpenEvents::open(sampling, target, follows ? on_cpus(*places, *online) : *places, false);
  if (!open) return open.error();
  const bool can_sample = std::ranges::any_of(open->groups, [&](const OpenGroup& group) {
    return open->kinds.counts_on(open->specs[group.indices.front()],
                                 group.events.front().placement().cpu);
  });
  if (!can_sample) {
    return Error{Errc::not_supported, "the events' PMU is on none of the CPUs to watch"};
  }
  auto state = std::make_unique<State>(std::move(*open), options);
  if (const int failure = state->poll_set.error(); failure != 0)
    return Error::from_errno("cannot create a poll set", failure);
  if (auto connected = state->connect_groups(); !connected) return connected.error();
  if (follows) state->prepare_offline_cpus(*places, *online);
  if (target.kind != Target::Kind::threads)
    sys::add_to_poll_set(state->poll_set.get(), state->arrivals.emplace().descriptor());
  state->warn_of_unsampled_cpus();
  return Sampler(std::move(state));
}

Result<Sampler> Sampler::start(std::string_view events, const Target& target,
                               const SamplerOptions& options) {
  return open_enabled(events, target,
                      [&](const auto& groups) { return open(groups, target, options); });
}

Result<void> Sampler::enable() {
  if (auto enabled = state_->tracker ? state_->tracker->enable() : Result<void>(); !enabled)
    return enabled;
  return state_->open.enable();
}

Result<void> Sampler::disable() {
  if (auto disabled = state_->open.disable(); !disabled) return disabled;
  return state_->tracker ? state_->tracker->disable() : Result<void>();
}

Result<void> Sampler::set_filter(std::uint32_t index, const std::string& filter) {
  if (index >= size()) return Error{Errc::invalid_argument, "there is no event of that number"};
  for (OpenGroup& group : state_->open.groups) {
    for (std::size_t member = 0; member < group.events.size(); ++member) {
      if (group.indices[member] != index) continue;
      if (auto set = group.events[member].set_filter(filter); !set) return set;
    }
  }
  return {};
}

Result<bool> Sampler::wait(std::int32_t timeout_ms) {
  if (state_->live_groups == 0) return false;
  const int hung_up = sys::wait_for_poll_set(state_->poll_set.get(), timeout_ms);
  if (hung_up < 0) return Error::from_errno("cannot wait for samples", -hung_up);
  state_->live_groups -= hung_up;
  if (state_->arrivals && state_->live_groups != 0 && state_->arrivals->has_news()) {
    for (const std::int32_t cpu : state_->arrivals->take()) state_->add_cpu(cpu);
  }
  if (state_->tracker && state_->tracker->wait(0)) state_->take_over_tracker();
  return state_->live_groups != 0;
}

std::uint64_t Sampler::lost() const {
  std::uint64_t reported = 0;
  for (const Ring& ring : state_->rings) reported += ring.lost();
  if ((decoder().attr().read_format & wire::read_format::lost) == 0) return reported;

  // The events also know of the losses that have not been reported yet.
  std::uint64_t known = 0;
  std::vector<std::uint64_t> buffer(3 + 3 * state_->open.specs.size());
  for (const OpenGroup& group : state_->open.groups) {
    for (const Event& event : group.events) {
      if (const auto values = event.read_values(buffer)) {
        for (const ReadValue value : *values) known += value.lost;
      }
      if ((event.spec().attr.read_format & wire::read_format::group) != 0) break;
    }
  }
  return std::max(reported, known);
}

std::vector<std::string> Sampler::take_warnings() { return std::exchange(state_->warnings, {}); }

std::int32_t Sampler::descriptor() const { return state_->poll_set.get(); }
const Decoder& Sampler::decoder() const { return state_->decoder; }
std::uint32_t Sampler::size() const { return static_cast<std::uint32_t>(state_->ids.size()); }
const EventSpec& Sampler::spec(std::uint32_t index) const { return state_->open.specs.at(index); }
std::span<const std::uint64_t> Sampler::ids(std::uint32_t index) const {
  return state_->ids.at(index);
}
std::span<Ring> Sampler::rings() { return state_->rings; }

std::optional<std::uint32_t> Sampler::index_of(std::uint64_t id) const {
  if (size() == 1 && id == 0) return 0;  // The samples of a lone event need carry no id.
  const auto found = state_->index_by_id.find(id);
  return found == state_->index_by_id.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace pmu64
