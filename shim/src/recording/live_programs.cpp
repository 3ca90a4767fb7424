#include "live_programs.hpp"

#include <elf.h>

#include <algorithm>

#include "task_records.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

// Of one object. Only generated code comes near it.
constexpr std::size_t most_sampled_offsets = std::size_t{1} << 20;

void drop_repeats(std::vector<std::uint64_t>& offsets) {
  std::ranges::sort(offsets);
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
}

// Reading debug information can take about as much memory as it has bytes.
std::uint64_t largest_debug_information() {
  return std::uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 32;
}

// The kernel's numbers of the registers that a blocked thread shows.
struct CallRegisters {
  std::array<std::uint8_t, 6> arguments;
  std::uint8_t stack_pointer;
  std::uint8_t program_counter;
};

CallRegisters call_registers(std::uint16_t machine) {
  if (machine == EM_386) return {{1, 2, 3, 4, 5, 6}, 7, 8};
  if (machine == EM_X86_64) return {{5, 4, 3, 18, 16, 17}, 7, 8};
  if (machine == EM_ARM) return {{0, 1, 2, 3, 4, 5}, 13, 15};
  return {{0, 1, 2, 3, 4, 5}, 31, 32};
}

}  // namespace

LivePrograms::LivePrograms(RecordingInfo info, bool keeps_names)
    : info_(std::move(info)),
      keeps_names_(keeps_names),
      objects_(nullptr, info_, options_),
      unwinder_(tasks_, objects_, info_.architecture, std::endian::native),
      outer_stacks_(tasks_, objects_, unwinder_) {}

// A path through /proc goes with its process, so the latest is the best.
void LivePrograms::locate(const MappingRecord& mapping, const LocalFile& file) {
  CodeObject& object = objects_.object_of(mapping, CpuMode::user);
  if (object.contents.elf) return;
  object.local = file;
  object.contents = {};
}

// Past the limit on mappings, which a reader reports, the table only stops being whole.
void LivePrograms::follow(const MappingRecord& mapping, CpuMode mode) {
  if (mapping.executable) static_cast<void>(add_mapping(mapping, mode, tasks_, objects_));
}

void LivePrograms::follow(Record record, const Decoder& decoder) {
  if (const auto mapping = decoder.mapping(record)) return follow(*mapping, record.cpu_mode());
  add_task_record(record, decoder, tasks_);
}

void LivePrograms::unwind(const Sample& sample, bool completes, std::uint64_t drain,
                          std::uint32_t copy_size, UserStack& stack) {
  stack.end = unwinder_.unwind(sample.pid(), sample.user_registers(), sample.user_stack(), walk_,
                               stack.frames);
  stack.completion = {};
  if (completes && stack.end == StackEnd::stack_copy_too_small)
    stack.completion =
        outer_stacks_.complete({sample.pid(), sample.tid()}, walk_, drain, copy_size);
}

std::optional<UserStack> LivePrograms::unwind_sleeper(wire::ThreadIds thread,
                                                      const std::optional<Sample>& sample) {
  UserStack stack;
  if (sample) {
    unwind(*sample, false, 0, 0, stack);
  } else {
    const auto blocked = blocked_thread(thread);
    const Mapping* mapping =
        blocked ? tasks_.find_user(thread.pid, blocked->program_counter) : nullptr;
    const ElfFile* file =
        mapping != nullptr ? objects_.loaded(*mapping->object).elf.get() : nullptr;
    if (file == nullptr) return std::nullopt;
    const std::uint16_t machine = file->header().machine;
    const CallRegisters numbers = call_registers(machine);
    std::map<std::uint8_t, std::uint64_t> known{
        {numbers.stack_pointer, blocked->stack_pointer},
        {numbers.program_counter, blocked->program_counter}};
    for (std::size_t index = 0; blocked->call && index < numbers.arguments.size(); ++index)
      known[numbers.arguments[index]] = blocked->arguments[index];
    std::uint64_t mask = 0;
    std::vector<std::uint64_t> values;
    for (const auto& [number, value] : known) {
      mask |= std::uint64_t{1} << number;
      values.push_back(value);
    }
    const Registers registers(
        machine == EM_386 || machine == EM_ARM ? RegisterAbi::bits32 : RegisterAbi::bits64, mask,
        Words(std::as_bytes(std::span(values))));
    stack.end = unwinder_.unwind(thread.pid, registers, {}, walk_, stack.frames);
  }
  if (stack.end == StackEnd::stack_copy_too_small)
    stack.end = outer_stacks_.go_on_now(thread, walk_, stack.frames);
  return stack;
}

void LivePrograms::note(std::uint32_t pid, CpuMode mode, std::uint64_t address) {
  const Mapping* mapping = mode == CpuMode::user     ? tasks_.find_user(pid, address)
                           : mode == CpuMode::kernel ? tasks_.find_kernel(address)
                                                     : nullptr;
  if (mapping == nullptr) return;
  CodeObject& object = *mapping->object;
  const std::uint64_t offset = mapping->offset_of(address);
  const auto low = static_cast<std::uint32_t>(offset);
  Noted& recent = recent_[(low ^ low >> 12) % 4096];
  if (recent.object == &object && recent.offset == offset) return;
  recent = {&object, offset};

  std::vector<std::uint64_t>& sampled = object.sampled;
  // Now, since the file may be replaced before the recording ends.
  if (object.kind == CodeObject::Kind::file) objects_.quietly_loaded(object);
  if (sampled.size() == most_sampled_offsets) return;
  if (sampled.size() == sampled.capacity()) {
    drop_repeats(sampled);
    sampled.reserve(2 * sampled.size());
  }
  sampled.push_back(offset);
}

void LivePrograms::note_addresses(const Sample& sample, const UserStack* stack) {
  if (!keeps_names_) return;
  const std::uint32_t pid = sample.pid();
  note(pid, sample.cpu_mode(), sample.ip());
  for (const Frame frame : sample.callchain()) {
    note(pid, frame.mode, frame.address);
    // A return address has the source line of the byte before it.
    if (frame.mode == CpuMode::user) note(pid, frame.mode, frame.address - 1);
  }
  if (stack == nullptr) return;
  for (const auto frames :
       {std::span(stack->frames), stack->completion.frames(), stack->completion.functions()}) {
    std::uint64_t last = 0;  // Deep stacks are mostly one call over and over.
    for (const UnwoundFrame& frame : frames) {
      if (std::exchange(last, frame.address) != frame.address)
        note(pid, CpuMode::user, frame.address);
    }
  }
}

std::vector<std::byte> LivePrograms::pack(CodeObject& object, bool with_rules,
                                          std::vector<std::string>& warnings) {
  if (object.local && object.local->was_overwritten()) {
    warnings.push_back(object.name +
                       " was written over during the recording, which lacks its names");
    return {};
  }
  const CodeObject::Contents& contents = objects_.quietly_loaded(object);
  if (!contents.trouble.empty()) return {};
  const bool reads_source = contents.with_source != nullptr &&
                            contents.with_source->debug_bytes() <= largest_debug_information();
  if (contents.with_source != nullptr && !reads_source) {
    warnings.push_back(
        "the debug information of " + object.name +
        " is large for this machine, so the recording keeps only its functions' names");
  }
  Namer namer(objects_);
  KeptCodePacker packer;
  drop_repeats(object.sampled);
  for (const std::uint64_t offset : object.sampled) {
    const Namer::Function function = namer.function_at(object, offset);
    KeptPlace place{function.name, function.offset, function.is_made_up};
    if (reads_source) place.source = namer.stored_source_at(object, offset);
    packer.add(offset, place);
  }
  if (with_rules) unwinder_.rules().pack(object, packer);
  return packer.pack();
}

void LivePrograms::keep_names(PerfDataWriter& writer, bool with_rules, bool is_last,
                              std::vector<std::string>& warnings) {
  // Readers refuse a section of 64 MiB.
  std::size_t room = std::size_t{48} << 20;
  for (auto& [key, object] : objects_.objects()) {
    if (object.sampled.empty()) continue;
    // A JIT compiler's list has grown since the last dump.
    if (object.kind == CodeObject::Kind::generated) object.contents = {};
    const std::vector<std::byte> packed = pack(object, with_rules, warnings);
    if (packed.size() > room) {
      warnings.push_back("the recording has no room for the names of " + object.name);
    } else if (!packed.empty()) {
      writer.add_attachment(object.kept_attachment(), packed);
      room -= packed.size();
    }
    if (is_last) object.contents = {};
  }
}

}  // namespace pmu64
