#include "outer_stacks.hpp"

#include <algorithm>
#include <chrono>
#include <set>

#include "calls.hpp"

namespace pmu64 {
namespace {

using WatchClock = std::chrono::steady_clock;

// The unit of reading, which is at most a page on every machine.
constexpr std::uint64_t page_bytes = 4096;
using Page = std::array<std::byte, page_bytes>;

// These bound the memory, at 2 MiB for each snapshot, and the descriptors.
constexpr std::size_t most_watched_pages = 512;
constexpr std::size_t most_watched_threads = 128;
constexpr std::size_t most_calls = 32 * 1024;
constexpr std::chrono::seconds idle_watch{10};

// A caller that gives way to another before it was seen in this many snapshots is taking turns.
constexpr std::uint32_t steady_sightings = 8;
constexpr std::uint32_t least_sightings = 4;

}  // namespace

// What the snapshots have shown of the caller of one frame.
struct OuterStacks::CallHistory {
  struct Sightings {
    std::uint64_t last = 0;
    std::uint32_t in_a_row = 0;
    bool takes_turns = false;

    void note(std::uint64_t seen) {
      if (std::exchange(last, seen) != seen) {
        takes_turns = takes_turns || (in_a_row > 0 && in_a_row < steady_sightings);
        in_a_row = 0;
      }
      ++in_a_row;
    }
  };

  Sightings function;
  Sightings place;
  std::uint64_t last_drain = 0;
  std::uint32_t count = 0;
};

// A walk to the thread's first function. calls[N] is of the caller of frames[N].
struct OuterStacks::Chain {
  std::vector<UnwoundFrame> frames;
  std::vector<UnwoundFrame> functions;
  std::vector<const CallHistory*> calls;
};

// Pages of one thread's stack, as one drain found them.
class OuterStacks::Snapshot final : public OuterStack {
 public:
  /// With `memory`, it reads the pages that it lacks.
  explicit Snapshot(std::uint64_t number, const ThreadMemory* memory = nullptr)
      : drain(number), memory_(memory) {}

  bool read(std::uint64_t start, const ThreadMemory& memory) {
    if (pages.size() < most_watched_pages && memory.read(start, pages[start])) return true;
    pages.erase(start);
    return false;
  }

  Bytes bytes_at(std::uint64_t address) override {
    const std::uint64_t start = address - address % page_bytes;
    if (last_ == nullptr || last_start_ != start) {
      if (!pages.contains(start) && (memory_ == nullptr || !read(start, *memory_))) {
        lacks_a_page = true;
        return {};
      }
      last_ = &pages[start];
      last_start_ = start;
    }
    return Bytes(*last_).subspan(static_cast<std::size_t>(address - start));
  }

  std::uint64_t drain;
  std::map<std::uint64_t, Page> pages;
  bool lacks_a_page = false;
  std::shared_ptr<const Chain> chain;  // The last that was found. Most samples join it.

 private:
  const ThreadMemory* memory_;
  const Page* last_ = nullptr;
  std::uint64_t last_start_ = 0;
};

struct OuterStacks::Watch {
  explicit Watch(wire::ThreadIds ids) : thread(ids), memory(ids) {}

  wire::ThreadIds thread;
  ThreadMemory memory;
  std::set<std::uint64_t> wanted_pages;
  std::deque<Snapshot> snapshots;  // The last three.
  // By the stack pointers of a frame and of its caller.
  std::map<std::pair<std::uint64_t, std::uint64_t>, CallHistory> calls;
  std::uint64_t last_scouted = 0;
  WatchClock::time_point last_needed = WatchClock::now();
};

std::span<const UnwoundFrame> OuterStacks::Completion::frames() const {
  return chain_ ? std::span(chain_->frames).subspan(first_ + 1) : std::span<const UnwoundFrame>{};
}

std::span<const UnwoundFrame> OuterStacks::Completion::functions() const {
  return chain_ ? std::span(chain_->functions).subspan(first_ + 1)
                : std::span<const UnwoundFrame>{};
}

std::vector<UnwoundFrame> OuterStacks::Completion::trusted_frames() const {
  std::vector<UnwoundFrame> trusted;
  for (std::size_t index = first_; index < chain_->calls.size(); ++index) {
    const CallHistory& call = *chain_->calls[index];
    if (call.function.takes_turns || call.count < least_sightings) break;
    trusted.push_back((call.place.takes_turns ? chain_->functions : chain_->frames)[index + 1]);
  }
  return trusted;
}

std::uint64_t OuterStacks::function_start(std::uint32_t pid, std::uint64_t address) {
  const Mapping* mapping = tasks_.find_user(pid, address);
  if (mapping == nullptr || !mapping->object->local) return address;
  CodeObject& object = *mapping->object;
  const auto [known, is_new] =
      function_offsets_.try_emplace({&object, mapping->offset_of(address)});
  if (is_new && !object.local->was_overwritten())
    known->second = namer_.function_at(object, mapping->offset_of(address)).offset;
  return address - known->second;
}

// `call` is the last byte of a call. The sampled function may have returned, and its caller called
// on.
bool OuterStacks::calls_another(std::uint32_t pid, std::uint64_t call,
                                std::uint64_t function) const {
  const Mapping* mapping = tasks_.find_user(pid, call);
  const ElfFile* file = mapping != nullptr ? mapping->object->contents.elf.get() : nullptr;
  const auto last = file != nullptr ? file->address_of(mapping->offset_of(call)) : std::nullopt;
  if (!last || (mapping->object->local && mapping->object->local->was_overwritten())) return false;
  const auto callee = direct_callee(*file, *last + 1);
  return callee && *callee + (call - *last) != function;
}

void OuterStacks::read_stacks(std::uint64_t drain) {
  drain_ = drain;
  watched_pages_ = 0;
  std::erase_if(watches_, [&](const auto& entry) {
    Watch& watch = *entry.second;
    if (watch.snapshots.size() == 3) watch.snapshots.pop_front();
    Snapshot& snapshot = watch.snapshots.emplace_back(drain);
    std::erase_if(watch.wanted_pages,
                  [&](std::uint64_t page) { return !snapshot.read(page, watch.memory); });
    // Without pages, the thread has exited or has run another program.
    const bool is_over =
        watch.wanted_pages.empty() || WatchClock::now() - watch.last_needed > idle_watch;
    if (is_over) watch.snapshots.clear();
    watched_pages_ += is_over ? 0 : watch.wanted_pages.size();
    return is_over;
  });
}

std::shared_ptr<OuterStacks::Watch> OuterStacks::watch_of(wire::ThreadIds thread) {
  if (const auto known = watches_.find(thread.tid); known != watches_.end()) return known->second;
  if (watches_.size() == most_watched_threads) {
    watches_.erase(std::ranges::min_element(
        watches_, {}, [](const auto& entry) { return entry.second->last_needed; }));
  }
  auto watch = watches_[thread.tid] = std::make_shared<Watch>(thread);
  was_refused_ = was_refused_ || watch->memory.is_forbidden();
  return watch;
}

OuterStacks::Completion OuterStacks::complete(wire::ThreadIds thread, const StackWalk& walk,
                                              std::uint64_t drain, std::uint32_t copy_size) {
  const std::shared_ptr<Watch> watch = watch_of(thread);
  watch->last_needed = WatchClock::now();
  // The snapshot of the drain before the sample's is surely older than it, and the latest newer.
  Completion agreed;
  std::size_t agreeing = 0;
  bool lacks_a_page = watch->snapshots.empty();
  for (Snapshot& snapshot : watch->snapshots) {
    if (snapshot.drain + 1 < drain) continue;
    const Completion found = follow(watch, snapshot, walk);
    lacks_a_page = std::exchange(snapshot.lacks_a_page, false);
    if (agreeing == 0 && snapshot.drain + 1 == drain) agreed = found;
    if (!found.empty() && !agreed.empty() &&
        std::ranges::equal(found.functions(), agreed.functions()))
      ++agreeing;
  }
  if (lacks_a_page || walk.state.stack.size() < copy_size) scout(*watch, walk, copy_size);
  return agreeing >= 2 && agreeing == drain_ - drain + 2 ? agreed : Completion{};
}

// Learns which pages to read. The kernel's copy also ends at a page that the thread has never
// touched, as in a large array. Once read, such a page is there, and later copies are whole.
void OuterStacks::scout(Watch& watch, const StackWalk& walk, std::uint32_t copy_size) {
  if (std::exchange(watch.last_scouted, drain_) == drain_) return;
  Snapshot now(drain_, &watch.memory);
  StackWalk scouting = walk;
  scouting.state.outer = &now;
  std::vector<UnwoundFrame> frames;
  unwinder_.go_on(scouting, frames);
  if (now.pages.empty()) return;
  if (watch.snapshots.empty()) watch.snapshots.emplace_back(drain_);
  for (const auto& [page, bytes] : now.pages) {
    if (watched_pages_ >= most_watched_pages || !watch.wanted_pages.insert(page).second) continue;
    ++watched_pages_;
    watch.snapshots.back().pages[page] = bytes;
  }
  const std::uint64_t end = std::min(walk.state.stack_start + copy_size, now.pages.rbegin()->first);
  std::array<std::byte, 1> any{};
  for (std::uint64_t at = walk.state.stack_start + walk.state.stack.size();
       at < end && watch.memory.read(at, any);)
    at += page_bytes - at % page_bytes;
}

OuterStacks::Completion OuterStacks::follow(const std::shared_ptr<Watch>& watch, Snapshot& snapshot,
                                            const StackWalk& walk) {
  Completion found;
  found.watch_ = watch;
  if (snapshot.chain && walk.place.after_call) {
    const std::vector<UnwoundFrame>& frames = snapshot.chain->frames;
    const auto same =
        std::ranges::lower_bound(frames, walk.stack_pointer(), {}, &UnwoundFrame::stack_pointer);
    if (same != frames.end() && *same == UnwoundFrame{walk.address - 1, walk.stack_pointer()}) {
      found.chain_ = snapshot.chain;
      found.first_ = same - frames.begin();
      return found;
    }
  }
  StackWalk outer = walk;
  outer.state.outer = &snapshot;
  Chain chain;
  if (unwinder_.go_on(outer, chain.frames) != StackEnd::complete ||
      watch->calls.size() + chain.frames.size() > most_calls) {
    return {};
  }
  for (const UnwoundFrame& frame : chain.frames)
    chain.functions.push_back({function_start(walk.pid, frame.address), frame.stack_pointer});
  for (std::size_t index = 1; index < chain.frames.size(); ++index) {
    const UnwoundFrame& caller = chain.frames[index];
    CallHistory& call = watch->calls[{chain.frames[index - 1].stack_pointer, caller.stack_pointer}];
    chain.calls.push_back(&call);
    if (index == 1 && calls_another(walk.pid, caller.address, chain.functions[0].address))
      call.place.takes_turns = true;
    if (snapshot.drain <= call.last_drain) continue;
    call.last_drain = snapshot.drain;
    call.function.note(chain.functions[index].address);
    call.place.note(caller.address);
    ++call.count;
  }
  found.chain_ = snapshot.chain = std::make_shared<const Chain>(std::move(chain));
  return found;
}

StackEnd OuterStacks::go_on_now(wire::ThreadIds thread, StackWalk walk,
                                std::vector<UnwoundFrame>& frames) {
  const ThreadMemory memory(thread);
  was_refused_ = was_refused_ || memory.is_forbidden();
  Snapshot now(drain_, &memory);
  walk.state.outer = &now;
  frames.pop_back();
  return unwinder_.go_on(walk, frames);
}

}  // namespace pmu64
