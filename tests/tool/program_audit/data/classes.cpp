/* A line that ends in "=> LEVEL RULE" must have that finding, and no other line may have one. */
#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>

namespace monitor {
struct Sample { std::uint64_t ip; std::uint64_t regs[2]; };
void use(std::size_t);

template <typename Word>
Word as(const Sample& sample) { return sample.ip; } // => warning narrowed-member
template <typename Word>
struct Table { void add(Word); };

class Counter {
 public:
  explicit Counter(const Sample& s) : first_(s.ip), kept_(s.ip) {} // => warning narrowed-member
  void later() { use(kept_); } // => warning narrowed-member
  void mine() { use(own_); }

 private:
  std::size_t first_;
  std::uint64_t kept_;
  std::uint64_t own_ = 0;
};

void all(const Sample& sample, const perf_branch_entry& branch, perf_event_attr& attr, void* data) {
  as<unsigned long>(sample);
  as<std::uint64_t>(sample);
  Table<std::size_t>().add(sample.ip); // => warning narrowed-member
  Table<unsigned>().add(sample.ip);
  use(static_cast<std::size_t>(branch.from)); // => error narrowed-member
  use(static_cast<std::size_t>(sample.ip));
  for (unsigned long word : sample.regs) use(word); // => warning narrowed-member
  const auto& ip = sample.ip;
  const auto plain = [ip] { use(ip); }; // => warning narrowed-member
  const auto generic = [](const auto& it) { use(it.ip); }; // => warning narrowed-member
  generic(sample);
  const auto [at, regs] = sample;
  use(at); // => warning narrowed-member
  attr.config2 = reinterpret_cast<std::uint64_t>(data); // => error sign-extended-pointer
  attr.config2 = reinterpret_cast<std::uintptr_t>(data);
  try {
    use(0);
  } catch (...) {
    use(sample.ip); // => warning narrowed-member
  }
}
}  // namespace monitor
