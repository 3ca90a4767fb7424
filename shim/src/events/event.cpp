#include "pmu64/event.hpp"

#include <limits>

#include "pmu64/kernel.hpp"
#include "pmu64/perf32.h"
#include "read_count.hpp"
#include "refusal.hpp"
#include "system.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

// The kernel checks an execute breakpoint's length, and what it wants differs.
Result<void> fit_execute_breakpoint(wire::EventAttr& attr) {
  const auto bits = kernel_bits();
  if (!bits) return bits.error();
  const auto fitted = perf32_execute_breakpoint(attr.config1, static_cast<int>(*bits));
  attr.config1 = fitted.address;
  attr.config2 = fitted.length;
  return {};
}

EventSpec with_user_modifier(EventSpec spec) {
  const auto last_mark = spec.name.find_last_of(":/");
  const bool has_modifiers =
      last_mark != std::string::npos &&
      spec.name.find_first_not_of("IGHpPDeS", last_mark + 1) == std::string::npos;
  spec.name += has_modifiers ? "u" : ":u";
  spec.attr.flags |= wire::attr_flag::exclude_kernel | wire::attr_flag::exclude_hv;
  spec.may_exclude_kernel = false;
  return spec;
}

// Gives up, one after another, the wishes that the event can do without.
sys::Descriptor open_leniently(EventSpec& spec, Placement placement, int leader,
                               bool may_count_guests) {
  namespace flag = wire::attr_flag;
  wire::EventAttr& attr = spec.attr;
  // Newer kernels want privilege for kernel frames even if no sample is taken in the kernel.
  if ((attr.sample_type & wire::sample_field::callchain) != 0 &&
      (attr.flags & flag::exclude_kernel) != 0) {
    attr.flags |= flag::exclude_callchain_kernel;
  }
  const auto attempt = [&](std::uint64_t flags) {
    wire::EventAttr copy = attr;
    copy.flags = flags;
    sys::Descriptor opened = sys::perf_event_open(copy, placement, leader);
    if (opened.error() == 0) attr.flags = flags;
    return opened;
  };
  const auto refused = [](const sys::Descriptor& opened) {
    return opened.error() == EOPNOTSUPP || opened.error() == EINVAL;
  };
  for (;;) {
    sys::Descriptor opened = attempt(attr.flags);
    if (refused(opened) && may_count_guests) {
      opened = attempt(attr.flags & ~flag::exclude_guest);  // Many PMUs cannot tell guests apart.
    }
    if (!refused(opened) || (attr.flags & flag::precise_ip) == 0 || !spec.may_lower_precision) {
      return opened;
    }
    attr.flags -= wire::precise_ip_flags(1);
  }
}

Result<void> checked(const Event& event, const char* action, int result) {
  if (result >= 0) return {};
  return Error::from_errno(std::string("cannot ") + action + " " + in_quotes(event.spec().name),
                           -result);
}

}  // namespace

Result<Event> Event::open(EventSpec spec, Placement placement, const Event* group_leader) {
  wire::EventAttr& attr = spec.attr;
  const bool may_count_guests =
      spec.may_count_guests && (attr.flags & wire::attr_flag::exclude_guest) != 0;
  // An older kernel takes a longer attr as long as the part that it does not know is zero.
  attr.size = sizeof attr;
  if (attr.sig_data > std::numeric_limits<std::uintptr_t>::max()) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "the sig_data of " + in_quotes(spec.name) +
                          " would reach a 32-bit signal handler cut short",
                 .cure = "keep it below 2^32"};
  }
  if (attr.type == wire::event_type::breakpoint && attr.bp_type == wire::breakpoint_type::execute &&
      attr.config2 == 0) {
    if (auto fitted = fit_execute_breakpoint(attr); !fitted) return fitted.error();
  }

  const int leader = group_leader != nullptr ? group_leader->descriptor_ : -1;
  sys::Descriptor opened = open_leniently(spec, placement, leader, may_count_guests);
  if (opened.error() == EACCES && spec.may_exclude_kernel &&
      (attr.flags & wire::attr_flag::exclude_kernel) == 0) {
    EventSpec user_only = with_user_modifier(spec);
    sys::Descriptor retried = open_leniently(user_only, placement, leader, may_count_guests);
    // Many PMUs from sysfs cannot exclude the kernel, and then permission is what is lacking.
    if (retried.error() != EINVAL || attr.type <= wire::event_type::breakpoint) {
      spec = std::move(user_only);
      opened = std::move(retried);
    }
  }
  if (opened.error() == 0) return Event(std::move(spec), placement, opened.release());
  if (may_count_guests) attr.flags &= ~wire::attr_flag::exclude_guest;  // That is not the cause.
  return explain_refusal(spec, placement, leader, opened.error());
}

Event::Event(EventSpec spec, Placement placement, std::int32_t descriptor)
    : spec_(std::move(spec)), placement_(placement), descriptor_(descriptor) {}

Event::Event(Event&& other) noexcept
    : Event(std::move(other.spec_), other.placement_, std::exchange(other.descriptor_, -1)) {}

Event& Event::operator=(Event&& other) noexcept {
  std::swap(spec_, other.spec_);
  std::swap(placement_, other.placement_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Event::~Event() { const sys::Descriptor closing(descriptor_); }

Result<void> Event::enable() {
  return checked(*this, "enable", sys::control(descriptor_, sys::request::enable));
}

Result<void> Event::disable() {
  return checked(*this, "disable", sys::control(descriptor_, sys::request::disable));
}

Result<void> Event::reset() {
  return checked(*this, "reset", sys::control(descriptor_, sys::request::reset));
}

Result<void> Event::refresh(std::uint32_t overflows) {
  return checked(*this, "refresh", sys::control(descriptor_, sys::request::refresh, overflows));
}

Result<void> Event::set_period(std::uint64_t period) {
  return checked(*this, "set the period of",
                 sys::control(descriptor_, sys::request::period, &period));
}

Result<void> Event::set_filter(const std::string& filter) {
  return checked(*this, "set the filter of",
                 sys::control(descriptor_, sys::request::set_filter, filter.c_str()));
}

Result<void> Event::redirect_output(const Event& owner) {
  return checked(*this, "share a ring with",
                 sys::control(descriptor_, sys::request::set_output, owner.descriptor_));
}

Result<std::uint64_t> Event::id() const {
  std::uint64_t id = 0;
  const auto asked =
      checked(*this, "get the id of", sys::control(descriptor_, sys::request::id, &id));
  if (!asked) return asked.error();
  return id;
}

Error read_error(const Event& event, std::int32_t result) {
  const std::string action = "cannot read " + in_quotes(event.spec().name);
  if (result < 0) return Error::from_errno(action, -result);
  return {.code = Errc::limit_reached,
          .cause = action + ": it is pinned, and no hardware counter was free",
          .cure = "pin fewer events"};
}

Result<Count> Event::read() const {
  if ((spec_.attr.read_format & wire::read_format::group) != 0) [[unlikely]] {
    return Error{.code = Errc::invalid_argument, .cause = "a group is read with read_values()"};
  }
  Count count;
  const std::int32_t result = read_count(descriptor_, spec_.attr.read_format, count);
  if (result <= 0) [[unlikely]] {
    return read_error(*this, result);
  }
  return count;
}

Result<ReadValues> Event::read_values(std::span<std::uint64_t> buffer) const {
  const std::int32_t size = sys::read(descriptor_, buffer);
  if (size > 0) {
    const auto values =
        ReadValues::parse(std::as_bytes(buffer).first(size), spec_.attr.read_format);
    if (values) return *values;
  }
  return read_error(*this, size);
}

}  // namespace pmu64
