// libpmu64 beside libperf and a bare read(). The contestants take short turns, so that the
// machine's load falls on all alike, and each figure is a median of CPU time.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>

#include "libperf_peer.h"
#include "pmu64/pmu64.h"
#include "pmu64/pmu64.hpp"

namespace {

namespace wire = pmu64::wire;

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

double cpu_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// The nanoseconds that a turn takes each of them.
std::vector<double> race(const std::vector<std::function<void()>>& contestants) {
  constexpr int turns = 501;
  std::vector<std::vector<double>> times(contestants.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      const double start = cpu_nanoseconds();
      contestants[i]();
      times[i].push_back(cpu_nanoseconds() - start);
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& own : times) {
    std::ranges::sort(own);
    medians.push_back(own[turns / 2]);
  }
  return medians;
}

// A ring that is exactly full, so that moving its head on by its size delivers it all again.
class FullRing {
 public:
  static constexpr std::uint32_t size = 256 * 1024;

  explicit FullRing(std::uint32_t frames) {
    const auto page_size = static_cast<std::uint32_t>(sysconf(_SC_PAGESIZE));
    require(ftruncate(file, page_size + size) == 0, "cannot make a ring");
    void* memory = mmap(nullptr, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(memory != MAP_FAILED, "cannot map a ring");
    page_ = new (memory) wire::MmapPage{.data_offset = page_size, .data_size = size};

    std::vector<std::uint64_t> words;
    const auto add_header = [&](std::uint32_t type, std::size_t bytes) {
      const wire::EventHeader header{type, 2, static_cast<std::uint16_t>(bytes)};
      words.push_back(std::bit_cast<std::uint64_t>(header));
    };
    const std::uint32_t sample_size = frames == 0 ? 40 : 56 + 8 * frames;
    samples = (size - 8) / sample_size;
    for (std::uint64_t i = 0; i < samples; ++i) {
      add_header(wire::record_type::sample, sample_size);
      words.insert(words.end(), {0xffff'ffff'8100'0000 + i, 0x7'0000'0007, i << 30, 1000 + i});
      if (frames != 0) words.insert(words.end(), {frames + 1, wire::context::user});
      for (std::uint32_t frame = 0; frame < frames; ++frame)
        words.push_back(0x7f00'0000'0000 + i + frame);
    }
    add_header(1000, size - words.size() * 8);
    words.resize(size / 8);
    std::memcpy(static_cast<char*>(memory) + page_size, words.data(), size);
  }

  void refill() { page_->data_head += size; }

  const int file = memfd_create("ring", 0);
  std::uint32_t samples = 0;

 private:
  wire::MmapPage* page_;
};

template <bool WithCallchains>
[[gnu::noinline]] std::uint64_t drain(pmu64::Ring& ring, const pmu64::Decoder& decoder) {
  std::uint64_t sum = 0;
  ring.drain([&](pmu64::Record record) {
        const auto sample = decoder.sample(record);
        if (!sample) return;
        sum += sample->ip() + sample->tid() + sample->time() + sample->period();
        if constexpr (WithCallchains) {
          sample->callchain().for_each_context([&](pmu64::CpuMode mode, pmu64::Words frames) {
            sum += use_frames(mode == pmu64::CpuMode::user, frames.bytes().data(), frames.size());
          });
        }
      })
      .value();
  return sum;
}

void compare_drains(const char* label, std::uint32_t frames) {
  namespace field = wire::sample_field;
  FullRing ours(frames);
  FullRing theirs(frames);
  const auto pages = static_cast<std::uint32_t>(FullRing::size / sysconf(_SC_PAGESIZE));
  pmu64::Ring ring = pmu64::Ring::map(ours.file, pages).value();
  const pmu64::Decoder decoder({.sample_type = field::ip | field::tid | field::time |
                                               field::period |
                                               (frames != 0 ? field::callchain : 0)});
  perf_mmap* peer = peer_map_ring(theirs.file, FullRing::size);

  constexpr int laps = 8;
  std::array<std::uint64_t, 2> sums{};
  const auto times = race({[&] {
                             for (int lap = 0; lap < laps; ++lap) {
                               ours.refill();
                               sums[0] += (frames != 0 ? drain<true> : drain<false>)(ring, decoder);
                             }
                           },
                           [&] {
                             for (int lap = 0; lap < laps; ++lap) {
                               theirs.refill();
                               sums[1] +=
                                   (frames != 0 ? peer_drain_callchains : peer_drain_flat)(peer);
                             }
                           }});
  require(sums[0] == sums[1] && sums[0] != 0, "the two decoded different values");
  const double samples = 1e3 * laps * ours.samples;
  std::printf("%-26s %6.1f million/s, libperf %6.1f: %.2fx\n", label, samples / times[0],
              samples / times[1], times[1] / times[0]);
}

constexpr std::uint32_t reads = 500;

template <class Read>
std::function<void()> repeated(Read read) {
  return [read] {
    for (std::uint32_t i = 0; i < reads; ++i) require(static_cast<bool>(read()), "a read failed");
  };
}

void compare_reads() {
  auto spec = pmu64::parse_event("page-faults:u").value();
  spec.attr.read_format =
      wire::read_format::total_time_enabled | wire::read_format::total_time_running;
  const auto opened = pmu64::Event::open(spec);
  if (!opened) {
    std::printf("reads skipped: %s\n", opened.error().message().c_str());
    return;
  }
  const pmu64::Event& event = *opened;
  const auto self = pmu64::SelfCounter::open(spec).value();
  auto counters = pmu64::Counters::start(spec.name).value();
  pmu64_self_counter* from_c = nullptr;
  require(pmu64_self_counter_open(spec.name.c_str(), &from_c) == PMU64_OK, "cannot open a counter");
  perf_evsel* peer = peer_open_page_faults();

  std::array<std::uint64_t, 3> words{};
  std::array<pmu64::Count, 1> counts;
  pmu64_count count{};
  const std::array labels{"bare read()",
                          "Event::read",
                          "SelfCounter::read",
                          "Counters::read",
                          "pmu64_self_counter_read",
                          "libperf"};
  const auto times =
      race({repeated([&] { return read(event.descriptor(), words.data(), sizeof words) > 0; }),
            repeated([&] { return event.read(); }), repeated([&] { return self.read(); }),
            repeated([&] { return counters.read(counts); }),
            repeated([&] { return pmu64_self_counter_read(from_c, &count, nullptr) == PMU64_OK; }),
            [&] { peer_read(peer, reads); }});
  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::printf("%-26s %6.1f ns, %+.1f%%\n", labels[i], times[i] / reads,
                100 * (times[i] / times[0] - 1));
  }
  pmu64_self_counter_close(from_c);
}

}  // namespace

// Both contestants call this very code, which reads every frame.
[[gnu::noinline]] uint64_t use_frames(bool in_user_space, const void* frames, uint32_t count) {
  std::uint64_t sum = in_user_space ? 1 : 0;
  for (std::size_t frame = 0; frame < count; ++frame) {
    sum += pmu64::load<std::uint64_t>(static_cast<const std::byte*>(frames) + frame * 8);
  }
  return sum;
}

int main() try {
  compare_drains("samples of 40 bytes", 0);
  compare_drains("samples with 8 frames", 8);
  compare_drains("samples with 64 frames", 64);
  compare_reads();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
