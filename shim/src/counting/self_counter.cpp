#include "pmu64/self_counter.hpp"

#include <atomic>

#include "core_kinds.hpp"
#include "event_names.hpp"
#include "self_reader.hpp"

namespace pmu64 {
namespace {

bool is_of_cpu(std::uint32_t type) {
  return type == wire::event_type::hardware || type == wire::event_type::hw_cache ||
         type == wire::event_type::raw || pmu_has_term(type, "rdpmc", {});
}

}  // namespace

Result<SelfReader> SelfReader::open(EventSpec spec) {
  wire::EventAttr& attr = spec.attr;
  attr.read_format = both_times;
  attr.flags &= ~(wire::attr_flag::disabled | wire::attr_flag::inherit);
  if (CoreKinds().splits(spec)) {
    auto counters = Counters::open({{std::move(spec)}});
    if (!counters) return counters.error();
    if (auto enabled = counters->enable(); !enabled) return enabled.error();
    return SelfReader(std::move(*counters));
  }
  if (PERF32_USER_READS != 0 && is_of_cpu(attr.type)) attr.config1 |= PERF32_USER_READS;
  auto event = Event::open(std::move(spec));
  if (!event) return event.error();
  return SelfReader(std::move(*event));
}

SelfReader::SelfReader(Event event) : event_(std::move(event)) {
  // If the page cannot be mapped, every read is a system call, and says so.
  if (event_->spec().attr.type != wire::event_type::software) {
    page_ = sys::Mapping(event_->descriptor(), 0, sys::page_size(), false);
  }
  static std::atomic<std::uint32_t> threads_numbered{0};
  if (thread_number == 0) thread_number = ++threads_numbered;
  owner_ = thread_number;
}

Result<Reading> SelfReader::read_parts() const {
  const std::lock_guard alone(parts_->reading);
  Reading reading;
  if (auto read = parts_->counters.read({&reading.count, 1}); !read) return read.error();
  return reading;
}

struct SelfCounter::State {
  SelfReader reader;
};

SelfCounter::SelfCounter(std::unique_ptr<State> state) : state_(std::move(state)) {}
SelfCounter::SelfCounter(SelfCounter&&) noexcept = default;
SelfCounter& SelfCounter::operator=(SelfCounter&&) noexcept = default;
SelfCounter::~SelfCounter() = default;

Result<SelfCounter> SelfCounter::open(std::string_view event) {
  auto spec = parse_event(event);
  if (!spec) return spec.error();
  return open(std::move(*spec));
}

Result<SelfCounter> SelfCounter::open(EventSpec spec) {
  auto reader = SelfReader::open(std::move(spec));
  if (!reader) return reader.error();
  return SelfCounter(std::make_unique<State>(State{std::move(*reader)}));
}

Result<Reading> SelfCounter::read() const { return state_->reader.read(); }

const EventSpec& SelfCounter::spec() const { return state_->reader.spec(); }

const char* read_method_name(ReadMethod method) noexcept {
  static constexpr std::array names = {"read()", "rdpmc", "mrs", "mrc"};
  const auto index = static_cast<std::size_t>(method);
  return index < names.size() ? names[index] : "";
}

}  // namespace pmu64
