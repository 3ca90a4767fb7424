#include "callchain_writer.hpp"

#include "stored_stacks.hpp"

namespace pmu64 {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{8} << 20;
constexpr std::size_t largest_record_bytes = 0xfff8;

// The registers and the copy end a sample. Each is one word if there are none.
const std::byte* registers_field(const Sample& sample) {
  const Words values = sample.user_registers().values();
  const Bytes all = sample.record().bytes();
  return values.empty() ? all.data() + all.size() - 16 : values.bytes().data() - 8;
}

// False if the record, with `reserved` more bytes, has no room for them all.
bool append_frames(OwnedRecord& record, std::span<const UnwoundFrame> frames,
                   std::size_t reserved) {
  const std::size_t room =
      (largest_record_bytes - std::min(largest_record_bytes, record.size() + reserved)) / 8;
  std::size_t at = record.size();
  record.grow(8 * std::min(room, frames.size()));
  for (auto frame = frames.begin(); at < record.size(); at += 8) record.set(at, frame++->address);
  return frames.size() <= room;
}

}  // namespace

wire::EventAttr CallchainWriter::stored_attr(wire::EventAttr attr) {
  attr.sample_type &= ~(wire::sample_field::regs_user | wire::sample_field::stack_user);
  attr.sample_regs_user = 0;
  attr.flags &= ~wire::attr_flag::exclude_callchain_user;
  return attr;
}

OwnedRecord CallchainWriter::shortened(const Sample& sample) {
  const Bytes all = sample.record().bytes();
  const Words registers = sample.user_registers().values();
  if (registers.empty()) return OwnedRecord(all);
  const Bytes start(all.data(), registers.bytes().data() + registers.bytes().size());
  const Bytes copy = sample.user_stack();
  const std::size_t padded = (copy.size() + 7) / 8 * 8;
  OwnedRecord record;
  record.reserve(start.size() + padded + 16);
  record.append(start);
  record.append_word(padded);
  if (padded == 0) return record;
  record.append({copy.data(), padded});
  record.append_word(copy.size());
  return record;
}

void CallchainWriter::add(const Sample& sample, const UserStack& stack) {
  const std::byte* first = sample.record().bytes().data();
  const Bytes kernel_frames = sample.callchain().entries().bytes();
  const std::byte* after_frames = kernel_frames.data() + kernel_frames.size();
  current_.start.assign({first, after_frames});
  current_.count_offset = kernel_frames.data() - 8 - first;
  current_.rest.assign(after_frames, registers_field(sample));
  current_.end = stack.end;
  current_.completion = stack.completion;
  if (!stack.frames.empty() || stack.end != StackEnd::complete)
    current_.start.append_word(wire::context::user);
  if (!append_frames(current_.start, stack.frames, current_.rest.size() + 8)) {
    current_.end = StackEnd::stack_copy_too_small;
    current_.completion = {};
  }
  if (waiting_.empty() && current_.completion.empty()) return finish(current_);
  hold(std::move(current_));
  current_ = {};
}

void CallchainWriter::add(Record record) {
  if (waiting_.empty()) return sink_(record);
  hold({OwnedRecord(record.bytes())});
}

void CallchainWriter::hold(Unfinished record) {
  record.since = std::chrono::steady_clock::now();
  waiting_bytes_ += record.start.size() + sizeof record;
  waiting_.push_back(std::move(record));
  if (waiting_bytes_ > most_waiting_bytes) release(false);
}

void CallchainWriter::release(bool all) {
  const auto due = std::chrono::steady_clock::now() - waiting_time;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Unfinished& first = waiting_.front();
    if (!all && !first.completion.empty() && first.since > due &&
        waiting_bytes_ <= most_waiting_bytes)
      return;
    waiting_bytes_ -= first.start.size() + sizeof first;
    finish(first);
  }
}

void CallchainWriter::finish(Unfinished& record) {
  OwnedRecord& whole = record.start;
  if (record.count_offset == 0) return sink_(whole.view());
  if (!record.completion.empty()) {
    const auto trusted = record.completion.trusted_frames();
    if (append_frames(whole, trusted, record.rest.size() + 8) &&
        trusted.size() == record.completion.frames().size()) {
      record.end = StackEnd::complete;
    }
  }
  if (record.end != StackEnd::complete)
    whole.append_word(truncation_mark + static_cast<std::uint64_t>(record.end));
  whole.set(record.count_offset, std::uint64_t{(whole.size() - record.count_offset) / 8 - 1});
  whole.append(record.rest);
  sink_(whole.view());
}

}  // namespace pmu64
