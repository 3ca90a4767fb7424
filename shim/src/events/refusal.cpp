#include "refusal.hpp"

#include <algorithm>

#include "pmu64/kernel.hpp"
#include "system.hpp"
#include "text.hpp"
#include "wire_names.hpp"

namespace pmu64 {
namespace {

struct Attempt {
  const wire::EventAttr& attr;
  Placement placement;
  int group_leader;

  template <class Change>
  bool opens_with(Change change) const {
    wire::EventAttr changed = attr;
    changed.flags |= wire::attr_flag::disabled;
    change(changed);
    const auto error = [&] {
      return sys::perf_event_open(changed, placement, group_leader).error();
    };
    if (const int first = error(); first != EACCES) return first == 0;
    // An ordinary user's event falls back to user space, so its trial does too.
    changed.flags |= wire::attr_flag::exclude_kernel | wire::attr_flag::exclude_hv;
    return error() == 0;
  }

  bool opens_without(std::uint64_t wire::EventAttr::* word, std::uint64_t bits) const {
    return (attr.*word & bits) != 0 && opens_with([&](auto& changed) { changed.*word &= ~bits; });
  }
};

// The one attribute without which the kernel accepts the event.
std::optional<std::string> refused_attribute(const Attempt& attempt) {
  using Attr = wire::EventAttr;
  namespace flag = wire::attr_flag;
  if (attempt.opens_without(&Attr::flags, flag::precise_ip)) return "precise_ip";
  for (std::uint32_t bit = 0; bit < 64; ++bit) {
    const auto named = [&](const char* prefix, const auto& names, const char* member) {
      return bit < names.size() ? std::string(prefix) + names[bit]
                                : "bit " + std::to_string(bit) + " of " + member;
    };
    if (attempt.opens_without(&Attr::sample_type, std::uint64_t{1} << bit)) {
      return named("PERF_SAMPLE_", sample_field_names, "sample_type");
    }
    if (attempt.opens_without(&Attr::read_format, std::uint64_t{1} << bit)) {
      return named("PERF_FORMAT_", read_format_names, "read_format");
    }
    if (bit != 0 && attempt.opens_without(&Attr::flags, wire::bit_field_mask(bit))) {
      return named("", attr_flag_names, "the flags");
    }
  }
  if (attempt.opens_without(&Attr::flags,
                            flag::exclude_user | flag::exclude_kernel | flag::exclude_hv)) {
    return "a choice of privilege levels (exclude_user, exclude_kernel, exclude_hv)";
  }
  if (attempt.opens_with([](Attr& attr) {
        attr.sample_period = 0;
        attr.flags &= ~flag::freq;
      })) {
    return "sampling (sample_period)";
  }
  return std::nullopt;
}

std::string permission_cure(const Attempt& attempt) {
  const auto paranoid = kernel_setting("perf_event_paranoid");
  const bool sees_kernel = (attempt.attr.flags & wire::attr_flag::exclude_kernel) == 0;
  const int needed = attempt.placement.thread < 0 ? 0 : sees_kernel ? 1 : 2;
  if (paranoid && *paranoid > needed) {
    // The levels above 2 are Debian's and Android's, whose check is older than CAP_PERFMON.
    const char* capability = *paranoid > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON";
    return "kernel.perf_event_paranoid is " + std::to_string(*paranoid) +
           ": run 'sysctl kernel.perf_event_paranoid=" + std::to_string(needed) +
           "' as root, or give the program " + capability;
  }
  return attempt.placement.thread > 0 ? "watching another user's process takes CAP_PERFMON"
                                      : "this takes CAP_PERFMON or CAP_SYS_ADMIN, or a container's "
                                        "seccomp filter forbids it";
}

bool has_hardware_pmu() {
  return std::ranges::any_of(std::array{"cycles", "instructions"}, [](const char* name) {
    wire::EventAttr attr = parse_event(name)->attr;
    attr.size = sizeof attr;
    attr.flags = wire::attr_flag::disabled | wire::attr_flag::exclude_kernel;
    return sys::perf_event_open(attr, {}, -1).error() != ENOENT;
  });
}

// The members that kernels have added, by the size of the attr that first held them.
const char* member_beyond(const wire::EventAttr& attr, std::uint32_t kernel_size) {
  using Attr = wire::EventAttr;
  const auto lacks = [&](std::size_t offset, std::uint64_t value) {
    return offset >= kernel_size && value != 0;
  };
  if (lacks(offsetof(Attr, config3), attr.config3)) return "config3";
  if (lacks(offsetof(Attr, sig_data), attr.sig_data)) return "sig_data";
  if (lacks(offsetof(Attr, aux_sample_size), attr.aux_sample_size)) return "aux_sample_size";
  return nullptr;
}

struct Explanation {
  std::string cause;
  std::string cure;
};

std::optional<Explanation> explain_unsupported(const EventSpec& spec, const Attempt& attempt,
                                               int system_error) {
  const wire::EventAttr& attr = spec.attr;
  const auto most_hz = kernel_setting("perf_event_max_sample_rate");
  if ((attr.flags & wire::attr_flag::freq) != 0 && most_hz &&
      attr.sample_period > static_cast<std::uint64_t>(*most_hz)) {
    return Explanation{std::to_string(attr.sample_period) + " Hz is above the kernel's limit",
                       "sample less often, or raise kernel.perf_event_max_sample_rate (now " +
                           std::to_string(*most_hz) + ")"};
  }
  if (attempt.placement.cgroup >= 0 &&
      Attempt{attr, {-1, attempt.placement.cpu}, -1}.opens_with([](auto&) {})) {
    return Explanation{"the kernel cannot confine it to that cgroup",
                       "that takes CONFIG_CGROUP_PERF and, in version 2, that the root's "
                       "cgroup.subtree_control has once had a controller: write +pids to it"};
  }
  if (!spec.cpus.empty() && attempt.placement.thread >= 0) {
    return Explanation{"its PMU cannot follow a thread", "watch CPUs instead (-a)"};
  }
  if ((attr.sample_type & wire::sample_field::read) != 0 &&
      attempt.opens_without(&wire::EventAttr::flags, wire::attr_flag::inherit)) {
    return Explanation{
        "this kernel cannot put counts (:S, PERF_SAMPLE_READ) in the samples of an event that "
        "follows children",
        "watch threads or CPUs, or use Linux 6.12"};
  }
  if (attempt.opens_without(&wire::EventAttr::flags,
                            wire::attr_flag::exclude_guest | wire::attr_flag::exclude_host)) {
    return Explanation{"its PMU cannot tell guests from the host",
                       "without G and H (exclude_host, exclude_guest) it counts both"};
  }
  if (const auto attribute = refused_attribute(attempt)) {
    return Explanation{"the kernel refused " + *attribute, "it opens without that"};
  }
  if (attempt.group_leader >= 0 && Attempt{attr, attempt.placement, -1}.opens_with([](auto&) {})) {
    return Explanation{"it cannot count at the same time as the rest of its group",
                       "make the group smaller"};
  }
  if (attr.type == wire::event_type::breakpoint) {
    if (system_error == ENOENT || system_error == ENODEV) {
      return Explanation{"this machine has no hardware breakpoints"};
    }
    return Explanation{
        "this CPU has no breakpoint of that kind",
        "use 1, 2, 4 or 8 bytes at an aligned address; x86 cannot watch reads alone"};
  }
  const bool hardware = attr.type == wire::event_type::hardware ||
                        attr.type == wire::event_type::hw_cache ||
                        attr.type == wire::event_type::raw;
  if (hardware && !has_hardware_pmu()) {
    return Explanation{"this machine has no hardware PMU",
                       "use a software event such as cpu-clock, or give the virtual machine a PMU"};
  }
  return std::nullopt;
}

}  // namespace

Error explain_refusal(const EventSpec& spec, Placement placement, int group_leader,
                      int system_error) {
  const std::string action = "cannot open " + in_quotes(spec.name);
  const Attempt attempt{spec.attr, placement, group_leader};
  Error error = Error::from_errno(action, system_error);
  const auto explained = [&](Errc code, const Explanation& why) {
    return Error{code, action + ": " + why.cause, why.cure, system_error};
  };
  switch (system_error) {
    case EACCES:
    case EPERM:
      error.cure = permission_cure(attempt);
      return error;
    case ESRCH:
      return explained(error.code, {"there is no thread " + std::to_string(placement.thread)});
    case EMFILE:
      error.cure = "each event takes a descriptor for each thread or CPU: raise 'ulimit -n'";
      return error;
    case ENOSPC:
      return explained(error.code, {"the CPU's breakpoint registers are all in use", "set fewer"});
    case EBUSY:
      return explained(Errc::limit_reached,
                       {"another event holds its PMU alone", "try again later"});
    case ENOSYS:
      return explained(error.code,
                       {"perf_event_open is missing",
                        "use a kernel with CONFIG_PERF_EVENTS, not an emulator such as qemu-user"});
    case EOVERFLOW:
      return explained(Errc::not_supported, {"the kernel refused sample_max_stack",
                                             "lower it, or raise kernel.perf_event_max_stack"});
    case E2BIG: {
      const auto size = kernel_attr_size();
      const char* member = size ? member_beyond(spec.attr, *size) : nullptr;
      if (member == nullptr) {
        return explained(Errc::limit_reached,
                         {"its group or its samples are too large", "ask for less"});
      }
      return explained(Errc::not_supported, {"this kernel's attr has " + std::to_string(*size) +
                                                 " bytes and lacks " + member,
                                             "leave that 0, or use a newer kernel"});
    }
    case EBADF:
      if (placement.cgroup < 0) return error;
      [[fallthrough]];
    case EINVAL:
    case ENODEV:
    case ENOENT:
    case ENXIO:
    case EOPNOTSUPP:
      return explained(Errc::not_supported,
                       explain_unsupported(spec, attempt, system_error)
                           .value_or(Explanation{"this machine's PMU does not accept that event",
                                                 "'pmu64 list' shows those that it has"}));
    default:
      return error;
  }
}

}  // namespace pmu64
