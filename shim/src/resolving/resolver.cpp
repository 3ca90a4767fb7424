#include "resolver.hpp"

#include <elf.h>

#include "pmu64/kernel.hpp"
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
      objects_(reader, options_),
      unwinder_(tasks_, objects_, architecture_of(reader.info()), reader.order()) {}

void Resolver::add(const PerfDataEntry& entry, const Profile::Visitor& visit) {
  if (failure_) return;
  if (const auto sample = entry.decoder.sample(entry.record))
    return add_sample(*sample, entry, visit);
  follow(entry.record, entry.decoder);
}

void Resolver::follow(Record record, const Decoder& decoder) {
  if (const auto mapping = decoder.mapping(record)) {
    if (options_.detail != ProfileOptions::Detail::commands)
      add_mapping(*mapping, record.cpu_mode());
  } else if (const auto comm = decoder.comm(record)) {
    tasks_.rename(comm->thread, printable(comm->name));
  } else if (const auto task = decoder.task(record)) {
    if (record.type() == wire::record_type::exit) return tasks_.exit({task->pid, task->tid});
    tasks_.fork({task->ppid, task->ptid}, {task->pid, task->tid},
                (record.misc() & fork_without_mappings) == 0);
  } else {
    omissions_.add(record, decoder);
  }
}

void Resolver::add_mapping(const MappingRecord& record, CpuMode mode) {
  using Kind = CodeObject::Kind;
  if (mode != CpuMode::kernel && mode != CpuMode::user) return;
  const wire::MmapBody& range = record.range;
  CodeObject& object = objects_.object_of(record, mode);
  Mapping mapping{range.addr, range.addr + std::min(range.len, ~range.addr), range.pgoff, &object,
                  record.executable};
  if (mode == CpuMode::kernel || object.kind == Kind::generated)
    mapping.file_offset = mapping.start;
  if (object.kind == Kind::vdso32 || object.kind == Kind::vdso64) mapping.file_offset = 0;
  // Where kptr_restrict hid the kernel's place, it may be anywhere.
  if (object.kind == Kind::kernel && mapping.end == 0) mapping.end = ~std::uint64_t{0};
  if (mode == CpuMode::kernel) return tasks_.map_kernel(mapping);
  if (auto mapped = tasks_.map_user(range.pid, mapping); !mapped) failure_ = mapped.error();
}

void Resolver::add_sample(const Sample& sample, const PerfDataEntry& entry,
                          const Profile::Visitor& visit) {
  namespace field = wire::sample_field;
  ResolvedSample resolved{sample, entry.event, sample.period(),
                          sample.has(field::tid) ? tasks_.name(sample.tid()) : "",
                          locate(sample.pid(), sample.cpu_mode(), sample.ip())};
  if (options_.stacks && (sample.has(field::callchain) || sample.has(field::stack_user))) {
    resolved.stack_end = build_stack(sample);
    resolved.stack = stack_;
    ++omissions_.stack_ends[static_cast<std::size_t>(resolved.stack_end)];
  }
  const wire::EventAttr& attr = entry.decoder.attr();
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

StackEnd Resolver::build_stack(const Sample& sample) {
  const bool unwinds = sample.has(wire::sample_field::regs_user | wire::sample_field::stack_user);
  const Callchain callchain = sample.callchain();
  bool has_user_frame = false;
  stack_.clear();
  for (const Frame frame : callchain) {
    if (frame.mode == CpuMode::user && unwinds) continue;
    stack_.push_back(locate(sample.pid(), frame.mode, frame.address));
    if (frame.mode == CpuMode::user && !std::exchange(has_user_frame, true) &&
        is_in_thumb_code(stack_.back())) {
      ++omissions_.thumb_callchains;
    }
  }
  if (!unwinds)
    return callchain.deferred_cookie() ? StackEnd::frames_not_recorded : StackEnd::complete;
  const StackEnd end = unwinder_.unwind(sample, unwound_);
  for (const std::uint64_t address : unwound_)
    stack_.push_back(locate(sample.pid(), CpuMode::user, address));
  return end;
}

bool Resolver::is_in_thumb_code(const Location& location) {
  auto* object = static_cast<CodeObject*>(location.handle);
  if (object == nullptr || !object->elf || object->elf->header().machine != EM_ARM) return false;
  const auto address = object->elf->address_of(location.file_offset);
  return address && is_thumb_code(*object, *address);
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
  if (options_.detail == ProfileOptions::Detail::symbols &&
      (mapping->executable || mapping->object->is_loaded)) {
    objects_.name(*mapping->object, location);
  }
  return location;
}

std::string Resolver::source_line(const Location& location) {
  if (location.handle == nullptr) return {};
  return objects_.source_line(*static_cast<CodeObject*>(location.handle), location.file_offset);
}

std::string Resolver::tracepoint_text(const ResolvedSample& resolved) {
  const wire::EventAttr& attr = reader_.events()[resolved.event].attr;
  if (attr.type != wire::event_type::tracepoint || !resolved.sample.has(wire::sample_field::raw))
    return {};
  if (!tracepoints_) {
    auto parsed =
        TracepointFormats::parse(reader_.info().tracing_data, [this](std::uint64_t& address) {
          Location location = locate(0, CpuMode::kernel, address);
          if (location.handle != nullptr)
            objects_.name(*static_cast<CodeObject*>(location.handle), location);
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
