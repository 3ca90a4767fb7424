#include "off_cpu.hpp"

#include <chrono>

#include "running_tasks.hpp"

namespace pmu64 {
namespace {

namespace part = wire::sample_field;

std::uint64_t monotonic_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// In a sample they take a word each, in this order.
constexpr std::array leading_parts{part::identifier, part::ip,   part::tid,
                                   part::time,       part::addr, part::id,
                                   part::stream_id,  part::cpu,  part::period};

template <class T>
void set_part(OwnedRecord& sample, std::uint64_t parts, std::uint64_t which, const T& value) {
  std::size_t offset = sizeof(wire::EventHeader);
  for (const std::uint64_t one : leading_parts) {
    if ((parts & one) == 0) continue;
    if (one == which) sample.set(offset, value);
    offset += 8;
  }
}

// The idle task, and one that has been reaped.
bool is_nobody(std::uint32_t tid) { return tid == 0 || tid == ~std::uint32_t{0}; }

}  // namespace

void OffCpu::add_sleepers(const Target& target) {
  if (target.kind == Target::Kind::cpus) return;
  for (const std::int32_t pid : processes_of(target)) {
    for (const RunningThread& thread : threads_of(pid)) {
      const bool is_watched = target.kind != Target::Kind::threads ||
                              std::ranges::count(target.ids, std::int32_t(thread.ids.tid)) > 0;
      const std::uint64_t since = monotonic_time();
      if (const char state = thread_state(thread.ids); is_watched && (state == 'S' || state == 'D'))
        waits_.try_emplace(thread.ids.tid, Wait{thread.ids, since});
    }
  }
}

void OffCpu::add(const Sample& sample) {
  if (is_nobody(sample.tid())) return;
  waits_[sample.tid()] = {{sample.pid(), sample.tid()},
                          sample.time(),
                          sample.cpu(),
                          OwnedRecord(sample.record().bytes()),
                          true};
}

void OffCpu::add_switch(const SwitchRecord& change, const SampleId& who) {
  if (is_nobody(who.tid)) return;
  const auto known = waits_.find(who.tid);
  if (change.out) {
    if (known == waits_.end() || !std::exchange(known->second.awaits_switch, false))
      waits_[who.tid] = {{who.pid, who.tid}, who.time, who.cpu};
  } else if (known != waits_.end() && who.time > known->second.since) {
    end(known->second, who.time);
    waits_.erase(known);
  }
}

void OffCpu::unwind_sleepers(LivePrograms& programs) {
  for (auto& [tid, wait] : waits_) {
    if (wait.stack_time != 0) continue;
    wait.stack = programs.unwind_sleeper(
        wait.thread, wait.sample.empty() ? std::nullopt : decoder_.sample(wait.sample.view()));
    wait.stack_time = monotonic_time();
  }
}

void OffCpu::finish() {
  const std::uint64_t now = monotonic_time();
  // A thread's last leaving of the CPU is its exit.
  for (auto& [tid, wait] : waits_) {
    if (const char state = thread_state(wait.thread); state != 'X' && state != 'Z') end(wait, now);
  }
  waits_.clear();
}

void OffCpu::end(Wait& wait, std::uint64_t time) {
  if (wait.stack_time >= time) wait.stack.reset();
  if (wait.sample.empty()) {
    if (!wait.stack) wait.stack = UserStack{.end = StackEnd::frames_not_recorded};
    wait.sample = made_up_sample(wait);
  }
  const std::uint64_t parts = decoder_.attr().sample_type;
  set_part(wait.sample, parts, part::time, time);
  set_part(wait.sample, parts, part::period, time - wait.since);
  sink_(wait.sample.view(), wait.stack ? &*wait.stack : nullptr);
}

OwnedRecord OffCpu::made_up_sample(const Wait& wait) const {
  const std::uint64_t parts = decoder_.attr().sample_type;
  const wire::EventHeader header{wire::record_type::sample,
                                 static_cast<std::uint16_t>(CpuMode::user)};
  OwnedRecord sample;
  sample.append(std::as_bytes(std::span(&header, 1)));
  // Each part is one word when it is empty.
  for (int count = std::popcount(parts); count > 0; --count) sample.append_word(0);
  set_part(sample, parts, part::identifier, id_);
  set_part(sample, parts, part::ip, wait.stack->frames.empty() ? 0 : wait.stack->frames[0].address);
  set_part(sample, parts, part::tid, wait.thread);
  set_part(sample, parts, part::cpu, wait.cpu);
  // The raw data's size is half a word, and counts the padding.
  const int after_raw =
      std::popcount(parts & (part::branch_stack | part::regs_user | part::stack_user));
  if ((parts & part::raw) != 0) sample.set(sample.size() - 8 * (after_raw + 1), std::uint32_t{4});
  return sample;
}

}  // namespace pmu64
