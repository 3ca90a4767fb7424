#include "pmu64/self_counter.hpp"

#include "event_names.hpp"
#include "read_count.hpp"
#include "this_cpu.hpp"
#include "user_page.hpp"

namespace pmu64 {
namespace {

// Unlike a pthread_t or a thread id, a number is never given to a later thread. 0: has none yet.
thread_local std::uint32_t thread_number = 0;
std::atomic<std::uint32_t> threads_numbered{0};

bool is_of_cpu(std::uint32_t type) {
  return type == wire::event_type::hardware || type == wire::event_type::hw_cache ||
         type == wire::event_type::raw || pmu_has_term(type, "rdpmc", {});
}

}  // namespace

struct SelfCounter::State {
  Event event;
  sys::Mapping page;
  std::uint32_t owner;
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
  wire::EventAttr& attr = spec.attr;
  attr.read_format = both_times;
  attr.flags &= ~(wire::attr_flag::disabled | wire::attr_flag::inherit);
  if (ThisCpu::config1_for_user_reads != 0 && is_of_cpu(attr.type)) {
    attr.config1 |= ThisCpu::config1_for_user_reads;
  }
  auto event = Event::open(std::move(spec));
  if (!event) return event.error();
  // If the page cannot be mapped, every read is a system call, and says so.
  sys::Mapping page(event->descriptor(), 0, sys::page_size(), false);
  if (thread_number == 0) thread_number = ++threads_numbered;
  return SelfCounter(
      std::make_unique<State>(State{std::move(*event), std::move(page), thread_number}));
}

Result<Reading> SelfCounter::read() const {
  // Another thread would read the counter of whichever CPU it is on.
  if (state_->page.present() && state_->owner == thread_number) {
    const auto* page = reinterpret_cast<const wire::MmapPage*>(state_->page.bytes().data());
    if (const auto count = read_user_page(*page, ThisCpu{}))
      return Reading{*count, ThisCpu::method};
  }
  Reading reading;
  const std::int32_t result = read_count(state_->event.descriptor(), both_times, reading.count);
  if (result <= 0) [[unlikely]] {
    return read_error(state_->event, result);
  }
  return reading;
}

const EventSpec& SelfCounter::spec() const { return state_->event.spec(); }

const char* read_method_name(ReadMethod method) noexcept {
  static constexpr std::array names = {"read()", "rdpmc", "mrs", "mrc"};
  const auto index = static_cast<std::size_t>(method);
  return index < names.size() ? names[index] : "";
}

}  // namespace pmu64
