#include "kernel/live.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

namespace pmu64::test {
namespace {

template <class T>
std::optional<std::string> refusal_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().message());
}

}  // namespace

std::optional<std::string> lacking(std::string_view feature) {
  if (feature == "kernel") return refusal_of(Counters::start("dummy:k"));
  if (feature == "cpus") return refusal_of(Counters::start("dummy", Target::all_cpus()));
  if (feature == "pmu") return refusal_of(Counters::start("instructions:u"));
  if (feature == "breakpoints") return refusal_of(Counters::start("mem:0x10000:w:u"));
  if (feature == "tracepoints") return refusal_of(Counters::start("sched:sched_process_fork:k"));
  if (feature == "user-reads") {
    const auto counter = SelfCounter::open("instructions:u");
    if (!counter || counter->read().value().method != ReadMethod::system_call)
      return refusal_of(counter);
    return "the kernel does not offer them";
  }
  return refusal_of(Counters::start("dummy:u"));
}

bool is_required(std::string_view feature) {
  const char* features = std::getenv("PMU64_TEST_REQUIRE");
  return features != nullptr && std::string_view(features).find(feature) != std::string_view::npos;
}

bool is_optional(std::string_view feature) {
  if (feature == "tracepoints") return access(EventSources().tracepoints.c_str(), F_OK) != 0;
  return feature == "pmu" || feature == "user-reads" || feature == "breakpoints";
}

std::uint32_t true_kernel_bits() {
  std::string address;
  std::ifstream("/proc/kallsyms") >> address;
  return static_cast<std::uint32_t>(address.size() * 4);
}

FreshPages::FreshPages(std::uint32_t count)
    : count_(count),
      start_(static_cast<char*>(mmap(nullptr, count * page_size(), PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  madvise(start_, count * page_size(), MADV_NOHUGEPAGE);
}

// A sanitizer's shadow memory would fault too.
__attribute__((no_sanitize("address", "thread"))) void FreshPages::touch() {
  for (std::size_t page = 0; page < count_; ++page) start_[page * page_size()] = 1;
}

void FreshPages::touch_from_kernel() { prctl(PR_GET_NAME, start_); }

Numbers FreshPages::addresses() const {
  Numbers all(count_);
  for (std::size_t page = 0; page < count_; ++page)
    all[page] = address_of(start_ + page * page_size());
  return all;
}

void spin(std::uint32_t rounds) {
  for (std::uint32_t round = 0; round < rounds; ++round) asm volatile("");
}

Child::Child(const std::function<std::string()>& body) {
  std::array<int, 2> ends{};
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), 0);
  pid_ = fork();
  channel_ = ends[pid_ == 0 ? 1 : 0];
  close(ends[pid_ == 0 ? 0 : 1]);
  if (pid_ != 0) return;
  std::string answer;
  try {
    if (char go = 0; read(channel_, &go, 1) == 1) answer = body();
  } catch (const std::exception& error) {
    answer = error.what();
  }
  _exit(write(channel_, answer.data(), answer.size()) < 0 ? 1 : 0);
}

std::string Child::finish() {
  std::string answer;
  if (channel_ < 0) return answer;
  EXPECT_EQ(write(channel_, "", 1), 1);
  for (char letter = 0; read(channel_, &letter, 1) == 1;) answer += letter;
  close(std::exchange(channel_, -1));
  int status = -1;
  waitpid(pid_, &status, 0);
  EXPECT_EQ(status, 0);
  return answer;
}

}  // namespace pmu64::test
