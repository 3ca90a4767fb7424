#include "resolver.hpp"

#include <elf.h>

#include "pmu64/kernel.hpp"
#include "stored_stacks.hpp"
#include "task_records.hpp"
#include "text.hpp"

namespace pmu64 {
namespace {

// A recording that was cut off does not say. Each program's own header is checked in any case.
std::string_view architecture_of(const RecordingInfo& info) {
  if (!info.architecture.empty()) return info.architecture;
  const auto own = kernel_architecture();
  return own ? architecture_name(*own) : "";
}

}  // namespace

Resolver::Resolver(const PerfDataReader& reader, ProfileOptions options)
    : reader_(reader),
      options_(std::move(options)),
      objects_(&reader, reader.info(), options_),
      namer_(objects_),
      unwinder_(tasks_, objects_, architecture_of(reader.info()), reader.order()),
      is_arm_(architecture_of(reader.info()).starts_with('a')) {}

void Resolver::add(const PerfDataEntry& entry, const Profile::Visitor& visit) {
  if (failure_) return;
  if (const auto sample = entry.decoder.sample(entry.record))
    return add_sample(*sample, entry, visit);
  follow(entry.record, entry.decoder);
}

void Resolver::follow(Record record, const Decoder& decoder) {
  if (const auto mapping = decoder.mapping(record)) {
    if (options_.detail == ProfileOptions::Detail::commands) return;
    if (auto added = add_mapping(*mapping, record.cpu_mode(), tasks_, objects_); !added)
      failure_ = added.error();
  } else if (!add_task_record(record, decoder, tasks_)) {
    omissions_.add(record, decoder);
  }
}

void Resolver::add_sample(const Sample& sample, const PerfDataEntry& entry,
                          const Profile::Visitor& visit) {
  namespace field = wire::sample_field;
  const wire::EventAttr& attr = entry.decoder.attr();
  ResolvedSample resolved{sample, entry.event, sample.period(),
                          sample.has(field::tid) ? tasks_.name(sample.tid()) : "",
                          locate(sample.pid(), sample.cpu_mode(), sample.ip())};
  if (options_.stacks && (sample.has(field::callchain) || sample.has(field::stack_user))) {
    resolved.stack_end = build_stack(sample, attr);
    resolved.stack = stack_;
    ++omissions_.stack_ends[static_cast<std::size_t>(resolved.stack_end)];
  }
  resolved.frames = build_frames(resolved, attr);
  if (!sample.has(field::read) || (attr.read_format & wire::read_format::id) == 0)
    return visit(resolved);

  const bool counts_by_thread = (attr.flags & wire::attr_flag::inherit) != 0;
  for (const ReadValue read : sample.read_values()) {
    const auto event = reader_.index_of(read.id);
    if (!event) continue;
    std::uint64_t& previous = totals_[{read.id, counts_by_thread ? sample.tid() : 0}];
    resolved.event = *event;
    resolved.period = read.value - std::exchange(previous, read.value);
    if (resolved.period > 0) visit(resolved);
  }
}

StackEnd Resolver::build_stack(const Sample& sample, const wire::EventAttr& attr) {
  const bool unwinds = sample.has(wire::sample_field::regs_user | wire::sample_field::stack_user);
  const bool was_unwound = was_unwound_while_recording(attr);
  const Callchain callchain = sample.callchain();
  bool has_user_frame = false;
  stack_.clear();
  for (const Frame frame : callchain) {
    if (frame.mode == CpuMode::user && unwinds) continue;
    if (const auto end = was_unwound ? marked_end(frame.address) : std::nullopt) return *end;
    stack_.push_back(locate(sample.pid(), frame.mode, frame.address));
    if (frame.mode == CpuMode::user && !was_unwound && !std::exchange(has_user_frame, true) &&
        is_in_thumb_code(stack_.back())) {
      ++omissions_.thumb_callchains;
    }
  }
  if (!unwinds)
    return callchain.deferred_cookie() ? StackEnd::frames_not_recorded : StackEnd::complete;
  omissions_.has_stack_copies = true;
  const StackEnd end =
      unwinder_.unwind(sample.pid(), sample.user_registers(), sample.user_stack(), walk_, unwound_);
  for (const UnwoundFrame& frame : unwound_)
    stack_.push_back(locate(sample.pid(), CpuMode::user, frame.address));
  return end;
}

std::span<const Location> Resolver::build_frames(const ResolvedSample& resolved,
                                                 const wire::EventAttr& attr) {
  // A callchain may leave out the kernel's part, or the user's.
  const bool lacks_sampled_place =
      resolved.stack.empty() || resolved.stack.front().mode != resolved.location.mode;
  const bool inlines = options_.detail == ProfileOptions::Detail::inlined;
  if (!inlines && resolved.stack.empty()) return {&resolved.location, 1};
  const bool has_return_addresses = attr.sample_stack_user == 0;

  frames_.clear();
  const auto add = [&](Location location, bool is_return_address) {
    location.is_return_address = is_return_address;
    const auto source = inlines ? source_of(location) : std::span<const SourceFrame>{};
    for (; location.inline_depth + 1U < source.size(); ++location.inline_depth) {
      Location& call = frames_.emplace_back(location);
      call.is_inlined = true;
      call.symbol = source[location.inline_depth].inlined_function;
    }
    frames_.push_back(location);
  };
  if (lacks_sampled_place) add(resolved.location, false);
  CpuMode last_mode = CpuMode::unknown;
  for (const Location& frame : resolved.stack)
    add(frame, std::exchange(last_mode, frame.mode) == frame.mode && has_return_addresses);
  return frames_;
}

bool Resolver::is_in_thumb_code(const Location& location) {
  auto* object = static_cast<CodeObject*>(location.handle);
  if (object == nullptr || !is_arm_ || options_.detail < ProfileOptions::Detail::symbols)
    return false;
  const ElfFile* file = objects_.quietly_loaded(*object).elf.get();
  if (file == nullptr || file->header().machine != EM_ARM) return false;
  const auto address = file->address_of(location.file_offset);
  return address && is_thumb_code(*file, objects_.symbols(*object), *address);
}

Location Resolver::locate(std::uint32_t pid, CpuMode mode, std::uint64_t address) {
  Location location{
      .address = address, .file_offset = address, .object = "", .symbol = "", .mode = mode};
  const Mapping* mapping = mode == CpuMode::user     ? tasks_.find_user(pid, address)
                           : mode == CpuMode::kernel ? tasks_.find_kernel(address)
                                                     : nullptr;
  if (mapping == nullptr) return location;
  location.file_offset = mapping->offset_of(address);
  location.object = mapping->object->name;
  location.handle = mapping->object;
  // A variable is named only in a file whose code has been.
  if (options_.detail >= ProfileOptions::Detail::symbols &&
      (mapping->executable || mapping->object->has_read_kept)) {
    name(location);
  }
  return location;
}

void Resolver::name(Location& location) {
  const Namer::Function function =
      namer_.function_at(*static_cast<CodeObject*>(location.handle), location.file_offset);
  if (function.name.empty()) return;
  location.symbol = function.name;
  location.symbol_offset = function.offset;
}

std::span<const SourceFrame> Resolver::source_of(const Location& location) {
  if (location.handle == nullptr) return {};
  return namer_.source_at(*static_cast<CodeObject*>(location.handle),
                          location.file_offset - (location.is_return_address ? 1 : 0));
}

SourcePosition Resolver::source_position(const Location& location) {
  const auto source = source_of(location);
  if (location.inline_depth >= source.size()) return {.path = ""};
  return {source[location.inline_depth].file, source[location.inline_depth].line};
}

std::string Resolver::tracepoint_text(const ResolvedSample& resolved) {
  const wire::EventAttr& attr = reader_.events()[resolved.event].attr;
  if (attr.type != wire::event_type::tracepoint || !resolved.sample.has(wire::sample_field::raw))
    return {};
  if (!tracepoints_) {
    auto parsed =
        TracepointFormats::parse(reader_.info().tracing_data, [this](std::uint64_t& address) {
          Location location = locate(0, CpuMode::kernel, address);
          if (location.handle != nullptr) name(location);
          address -= location.symbol_offset;
          return location.symbol.empty() ? nullptr : location.symbol.data();
        });
    if (!parsed) omissions_.tracepoint_trouble = parsed.error().message();
    tracepoints_ = parsed ? std::move(*parsed) : nullptr;
  }
  const auto text =
      *tracepoints_ ? (*tracepoints_)->text(attr.config, resolved.sample.raw()) : std::nullopt;
  if (!text) ++omissions_.undecoded_tracepoints;
  return printable(text.value_or(""));
}

}  // namespace pmu64
