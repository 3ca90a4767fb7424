/* A line that ends in "=> LEVEL RULE" must have that finding, and no other line may have one. */
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

struct Sample { std::uint64_t ip, regs[2]; std::array<std::uint64_t, 4> ips; };
struct Frame { Frame(int depth, std::uintptr_t pc); };
void use(std::size_t);

void held(const Sample& s) {
  use(s.ips[1]); // => warning narrowed-member
  for (std::size_t ip : s.ips) use(ip); // => warning narrowed-member
  std::vector<std::uint64_t> stack;
  stack.push_back(s.ip);
  use(stack.back()); // => warning narrowed-member
  use(stack.size());
  use(*reinterpret_cast<const unsigned long*>(s.ips.data())); // => error words-as-longs
  use(reinterpret_cast<const unsigned long&>(s.ip)); // => error words-as-longs
}

void forwarded(const Sample& s, std::vector<Frame>& frames, std::map<std::size_t, int>& hits,
               std::map<std::uint64_t, std::size_t>& wide, std::vector<unsigned>& always_short) {
  std::size_t braced{s.ip}; // => warning narrowed-member
  std::optional<std::size_t> maybe = s.ip; // => warning narrowed-member
  std::vector<std::uintptr_t> all(s.regs, s.regs + 2); // => warning narrowed-member
  all.emplace_back(s.ip); // => warning narrowed-member
  frames.emplace_back(0, s.ip); // => warning narrowed-member
  hits.emplace(s.ip, 1); // => warning narrowed-member
  wide.emplace(s.ip, 1);
  always_short.emplace_back(s.ip);
}

struct Request { std::uint64_t buffer; };
void sent(Request& r, char* data) {
  r.buffer = std::bit_cast<std::intptr_t>(data); // => error sign-extended-pointer
  r.buffer = std::bit_cast<std::uintptr_t>(data);
}
