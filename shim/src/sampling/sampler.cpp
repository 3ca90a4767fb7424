#include "pmu64/sampler.hpp"

#include <algorithm>
#include <map>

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

// The kernel maps an inherited event only if it is bound to a CPU.
Result<std::vector<Placement>> sampling_placements(const Target& target) {
  auto threads = target.placements();
  if (!threads || !target.follows_children()) return threads;
  const auto cpus = online_cpus();
  if (!cpus) return cpus.error();
  std::vector<Placement> placements;
  for (const Placement thread : *threads) {
    for (const std::int32_t cpu : *cpus) placements.push_back({thread.thread, cpu});
  }
  return placements;
}

}  // namespace

std::uint32_t ring_pages(std::uint32_t bytes) {
  return std::bit_floor(std::max<std::uint32_t>(bytes / sys::page_size(), 1));
}

struct Sampler::State {
  explicit State(OpenEvents opened)
      : open(std::move(opened)), decoder(open.specs.front().attr), ids(open.specs.size()) {}

  OpenEvents open;
  Decoder decoder;
  std::vector<std::vector<std::uint64_t>> ids;
  std::map<std::uint64_t, std::uint32_t> index_by_id;
  std::vector<Ring> rings;
  sys::Descriptor poll_set = sys::create_poll_set();
  std::int32_t live_groups = 0;

  // The first event on each CPU or thread gets a ring, and the others write to it.
  Result<void> connect(const SamplerOptions& options, bool rings_by_thread) {
    if (poll_set.error() != 0)
      return Error::from_errno("cannot create a poll set", poll_set.error());
    std::map<std::pair<std::int32_t, std::int32_t>, const Event*> owners;
    for (OpenGroup& group : open.groups) {
      for (std::size_t member = 0; member < group.events.size(); ++member) {
        Event& event = group.events[member];
        const Placement at = event.placement();
        const auto [owner, is_first] =
            owners.emplace(std::pair(rings_by_thread ? at.thread : -1, at.cpu), &event);
        if (is_first) {
          auto ring = Ring::map(event.descriptor(), options.pages, options.mode);
          if (!ring) return ring.error();
          rings.push_back(std::move(*ring));
        } else if (auto shared = event.redirect_output(*owner->second); !shared) {
          return shared;
        }
        const auto id = event.id();
        if (!id) return id.error();
        ids[group.indices[member]].push_back(*id);
        index_by_id[*id] = group.indices[member];
      }
      const int added = sys::add_to_poll_set(poll_set.get(), group.events.front().descriptor());
      if (added < 0) return Error::from_errno("cannot poll an event", -added);
      ++live_groups;
    }
    return {};
  }
};

Sampler::Sampler(std::unique_ptr<State> state) : state_(std::move(state)) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

Result<Sampler> Sampler::open(const std::vector<EventGroup>& groups, const Target& target,
                              const SamplerOptions& options) {
  const auto placements = sampling_placements(target);
  if (!placements) return placements.error();
  const auto format = common_format(groups, options);
  if (!format) return format.error();
  std::vector<EventGroup> sampling = groups;
  prepare_for_sampling(sampling, *format, options);
  auto open = open_groups(sampling, target, *placements, false);
  if (!open) return open.error();
  if (open->groups.empty()) {
    return Error{Errc::not_supported, "the events' PMU is on none of the CPUs to watch"};
  }
  auto state = std::make_unique<State>(std::move(*open));
  if (auto connected = state->connect(options, target.kind == Target::Kind::threads); !connected)
    return connected.error();
  return Sampler(std::move(state));
}

Result<Sampler> Sampler::start(std::string_view events, const Target& target,
                               const SamplerOptions& options) {
  return open_enabled(events, target,
                      [&](const auto& groups) { return open(groups, target, options); });
}

Result<void> Sampler::enable() { return state_->open.enable(); }
Result<void> Sampler::disable() { return state_->open.disable(); }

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
