#include "call_filter.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <bit>
#include <cstddef>
#include <optional>
#include <vector>

#include "messages.hpp"

namespace pmu64::monitor {
namespace {

struct AbiCalls {
  std::uint32_t architecture;
  std::uint32_t execve;
  std::uint32_t execveat;
  std::uint32_t perf_event_open = 0;  // These two only for a 32-bit ABI.
  std::uint32_t ioctl = 0;
};

// Those of the kernel that runs this program. On s390, MIPS and RISC-V no user address has its top
// bit set, and no breakpoint or register mask differs.
const std::vector<AbiCalls>& abis() {
  [[maybe_unused]] constexpr std::uint32_t x32 = 1U << 30;
  static const std::vector<AbiCalls> all{
#if defined(__i386__) || defined(__x86_64__)
      {AUDIT_ARCH_I386, 11, 358, 336, 54},
      {AUDIT_ARCH_X86_64, x32 + 520, x32 + 545, x32 + 298, x32 + 514},
      {AUDIT_ARCH_X86_64, 59, 322},
#elif defined(__arm__) || defined(__aarch64__)
      {AUDIT_ARCH_ARM, 11, 387, 364, 54},
      {AUDIT_ARCH_AARCH64, 221, 281},
#elif defined(__powerpc__) && defined(__BIG_ENDIAN__)
      {AUDIT_ARCH_PPC, 11, 362, 319, 54},
      {AUDIT_ARCH_PPC64, 11, 362},
#endif
  };
  return all;
}

// PERF_EVENT_IOC_MODIFY_ATTRIBUTES. The kernel takes it with either size of pointer.
constexpr std::uint32_t modify_as_32_bit = _IOW('$', 11, std::uint32_t);
constexpr std::uint32_t modify_as_64_bit = _IOW('$', 11, std::uint64_t);

// No kernel has these flags of perf_event_open, or gives this answer.
constexpr std::uint32_t probe_flags = 0x706d'7500;
constexpr std::uint32_t probe_answer = EALREADY;

// Linux 5.19. Without it, a signal can still interrupt a call that the supervisor has taken.
constexpr unsigned long wait_killable_flag = 1U << 5;

constexpr std::uint32_t low_half_of_argument(std::uint32_t index) {
  return offsetof(seccomp_data, args) + 8 * index +
         (std::endian::native == std::endian::big ? 4 : 0);
}

// A word of seccomp_data, and the value that it must have.
struct Condition {
  std::uint32_t offset;
  std::uint32_t value;
};

void add_rule(std::vector<sock_filter>& program, std::uint32_t architecture, std::uint32_t number,
              std::optional<Condition> argument, std::uint32_t action = SECCOMP_RET_USER_NOTIF) {
  std::vector<Condition> conditions{{offsetof(seccomp_data, nr), number}};
  if (architecture != 0) conditions.push_back({offsetof(seccomp_data, arch), architecture});
  if (argument) conditions.push_back(*argument);
  auto to_next_rule = static_cast<std::uint8_t>(2 * conditions.size() + 1);
  for (const auto [offset, value] : conditions) {
    to_next_rule -= 2;
    program.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset});
    program.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, to_next_rule, value});
  }
  program.push_back({BPF_RET | BPF_K, 0, 0, action});
}

int try_to_install(bool holds_exec) {
  std::vector<sock_filter> program;
  add_rule(program, 0, SYS_perf_event_open, Condition{low_half_of_argument(4), probe_flags},
           SECCOMP_RET_ERRNO | probe_answer);
  for (const AbiCalls& abi : abis()) {
    if (holds_exec) {
      add_rule(program, abi.architecture, abi.execve, {});
      add_rule(program, abi.architecture, abi.execveat, {});
    }
    if (abi.perf_event_open == 0) continue;
    add_rule(program, abi.architecture, abi.perf_event_open, {});
    for (const std::uint32_t request : {modify_as_32_bit, modify_as_64_bit})
      add_rule(program, abi.architecture, abi.ioctl, Condition{low_half_of_argument(1), request});
  }
  program.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});

  const sock_fprog filter{static_cast<std::uint16_t>(program.size()), program.data()};
  // This is no sandbox, so the CPU need not be slowed against speculation.
  constexpr unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | wait_killable_flag, &filter);
  if (listener < 0 && errno == EINVAL)
    listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  return static_cast<int>(listener);
}

[[noreturn]] void raise_refusal(int failure) {
  Error error =
      Error::from_errno("the kernel refuses the seccomp filter that mending needs", failure);
  error.code = Errc::not_supported;
  if (failure == EBUSY) {
    error.cure =
        "a process can have only one supervisor, and a container or sandbox is that already";
  } else if (failure == EINVAL || failure == ENOSYS) {
    error.cure = "it takes Linux 5.9 with CONFIG_SECCOMP_FILTER, and no emulator such as qemu-user";
  } else {
    error.cure = "an outer filter or a security module forbids seccomp(2)";
  }
  error.raise();
}

}  // namespace

bool has_calls_to_mend() { return !abis().empty(); }

bool is_call_filter_installed() {
  return syscall(SYS_perf_event_open, nullptr, 0, -1, -1, probe_flags) < 0 && errno == probe_answer;
}

OwnedDescriptor install_call_filter() {
  int listener = try_to_install(false);
  if (listener < 0 && errno == EACCES) {
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "cannot set no_new_privs");
    listener = try_to_install(true);
  }
  if (listener < 0) raise_refusal(errno);
  // This request came with Linux 5.9, which also tells a supervisor when its work is over.
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, nullptr) < 0 && errno == EINVAL)
    raise_refusal(EINVAL);
  return OwnedDescriptor(listener);
}

HeldCall kind_of(const seccomp_data& call) {
  const auto number = static_cast<std::uint32_t>(call.nr);
  for (const AbiCalls& abi : abis()) {
    if (abi.architecture != call.arch) continue;
    if (number == abi.execve) return HeldCall::execve;
    if (number == abi.execveat) return HeldCall::execveat;
    if (number == abi.ioctl) return HeldCall::modify_event;
  }
  return HeldCall::open_event;
}

}  // namespace pmu64::monitor
