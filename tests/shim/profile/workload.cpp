// A program to profile, whose hot functions and page faults are known.
//   spin N      runs N million steps in spin_inner, called by spin_outer: work, so load cannot cut
//   it family N    does so in a thread named "worker", in a forked child and in itself faults N
//   prints an address, and faults on it N times deep N      does so below 120 stack frames
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

long amount = 0;

}  // namespace

extern "C" {

void spin_inner() {
  for (volatile int step = 0; step < 1'000'000;) step = step + 1;
}

void spin_outer() {
  for (long round = 0; round < amount; ++round) spin_inner();
}

void* spin_as_worker(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "worker");
  spin_outer();
  return nullptr;
}

void spin_family() {
  if (fork() == 0) {
    spin_outer();
    _exit(0);
  }
  pthread_t worker{};
  pthread_create(&worker, nullptr, spin_as_worker, nullptr);
  spin_outer();
  pthread_join(worker, nullptr);
  wait(nullptr);
}

void fault_below(int frames) {
  if (frames > 0) return fault_below(frames - 1);
  void* page = mmap(nullptr, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::printf("%" PRIxPTR "\n", reinterpret_cast<std::uintptr_t>(page));
  for (long count = 0; count < amount; ++count) {
    (void)*static_cast<volatile char*>(page);
    madvise(page, 1, MADV_DONTNEED);
  }
}

}  // extern "C"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string_view mode = argv[1];
  amount = std::atol(argv[2]);
  if (mode == "spin") {
    spin_outer();
  } else if (mode == "family") {
    spin_family();
  } else if (mode == "faults" || mode == "deep") {
    fault_below(mode == "deep" ? 120 : 0);
  } else {
    return 2;
  }
}
