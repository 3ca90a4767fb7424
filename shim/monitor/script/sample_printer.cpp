#include "sample_printer.hpp"

#include <algorithm>
#include <array>

namespace pmu64::monitor {
namespace {

constexpr std::uint64_t nanoseconds_per_second = 1'000'000'000;
// One absurd name must not pad every line of the others.
constexpr std::size_t max_name_width = 256;
constexpr std::size_t id_width = 5;

bool is_page_fault(const wire::EventAttr& attr) {
  return attr.type == wire::event_type::software &&
         (attr.config == 2 || attr.config == 5 || attr.config == 6);
}

std::string_view branch_type_name(const Branch& branch) {
  constexpr std::array<std::string_view, 15> types{
      "",       "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",  "SYSCALL",
      "SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX"};
  constexpr std::array<std::string_view, 8> later_types{
      "FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5"};
  if (branch.type < types.size()) return types[branch.type];
  return branch.new_type < later_types.size() ? later_types[branch.new_type] : "?";
}

}  // namespace

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(
      clean, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return clean;
}

SamplePrinter::SamplePrinter(std::span<const RecordedEvent> events, const FieldChoice& choice,
                             SampleLayout layout, const TaskTable& tasks, TextOutput& out)
    : needs_mappings_(layout.call_graph), layout_(layout), tasks_(tasks), out_(out) {
  for (const RecordedEvent& event : events) {
    FieldSet fields = choice.for_event(event);
    if (layout.hide_call_graph || (layout.call_graph && fields.has(Field::ip))) {
      fields.set(Field::callchain, false);
    }
    columns_.push_back(
        {fields, printable(event.name), fields.has(Field::dso) && is_page_fault(event.attr)});
    needs_mappings_ = needs_mappings_ || fields.has(Field::dso);
    name_width_ = std::max(name_width_, std::min(event.name.size(), max_name_width));
  }
}

void SamplePrinter::print(const Sample& sample, std::uint32_t event, std::uint64_t period) {
  const Columns& columns = columns_[event];
  const FieldSet fields = columns.fields;
  if (fields.empty()) return;
  const bool as_graph =
      layout_.call_graph && fields.has(Field::ip) && sample.has(wire::sample_field::callchain);

  print_task(sample, fields, as_graph);
  if (fields.has(Field::cpu)) {
    out_.put('[');
    out_.decimal(sample.cpu(), 3, '0');
    out_.put("] ");
  }
  if (fields.has(Field::misc)) print_mode(sample.cpu_mode());
  if (fields.has(Field::time)) print_time(sample.time());
  if (fields.has(Field::period)) {
    out_.decimal(period, 10);
    out_.put(' ');
  }
  if (fields.has(Field::event)) {
    out_.put(columns.name, name_width_);
    out_.put(": ");
  }
  if (fields.has(Field::addr)) {
    out_.hex(sample.addr(), 16);
    if (columns.addr_has_dso) print_dso(" (", find_in_any_mode(sample, sample.addr()));
  }
  if (fields.has(Field::weight)) out_.decimal(sample.weight(), 16);
  if (as_graph) {
    print_call_graph(sample, fields.has(Field::dso));
  } else if (fields.has(Field::ip)) {
    out_.put(' ');
    out_.hex(sample.ip(), 16);
    if (fields.has(Field::dso)) print_dso(" (", find(sample, sample.cpu_mode(), sample.ip()));
  }
  if (fields.has(Field::brstack)) print_branches(sample, fields.has(Field::dso));
  if (fields.has(Field::phys_addr)) out_.hex(sample.physical_address(), 16);
  if (fields.has(Field::callchain)) {
    for (const Frame frame : sample.callchain()) {
      out_.put(' ');
      out_.hex(frame.address);
    }
  }
  out_.put('\n');
}

void SamplePrinter::print_task(const Sample& sample, FieldSet fields, bool as_graph) {
  // perf shows a missing id as -1.
  const TaskId task =
      sample.has(wire::sample_field::tid) ? TaskId{sample.pid(), sample.tid()} : TaskId{~0U, ~0U};
  if (fields.has(Field::comm)) {
    const std::size_t width = as_graph ? 0 : 16;
    if (const std::string_view name = tasks_.name(task.tid); !name.empty()) {
      out_.put(name, width);
    } else {
      out_.put(':' + std::to_string(static_cast<std::int32_t>(task.tid)), width);
    }
    out_.put(' ');
  }
  const bool with_pid = fields.has(Field::pid);
  const bool with_tid = fields.has(Field::tid);
  if (!with_pid && !with_tid) return;
  print_id(with_pid ? task.pid : task.tid, id_width);
  if (with_pid && with_tid) {
    out_.put('/');
    out_.put("", id_width - std::min(print_id(task.tid, 0), id_width));
  }
  out_.put(' ');
}

std::size_t SamplePrinter::print_id(std::uint32_t id, std::size_t width) {
  if (const auto number = static_cast<std::int32_t>(id); number < 0) [[unlikely]] {
    const std::string text = std::to_string(number);
    out_.put(text, width);
    return text.size();
  }
  return out_.decimal(id, width);
}

// perf tests the mode's bits one name at a time, so a hypervisor is "KUH".
void SamplePrinter::print_mode(CpuMode mode) {
  constexpr std::array<std::string_view, 8> letters{"      ", "K     ", "U     ", "KUH   ",
                                                    "G     ", "KGg   ", "UG    ", "KUHGg "};
  out_.put(letters[static_cast<std::size_t>(mode)]);
}

void SamplePrinter::print_time(std::uint64_t time) {
  const std::uint64_t seconds = time / nanoseconds_per_second;
  const auto fraction = static_cast<std::uint32_t>(time - seconds * nanoseconds_per_second);
  out_.decimal(seconds, 5);
  out_.put('.');
  out_.decimal(layout_.nanoseconds ? fraction : fraction / 1000, layout_.nanoseconds ? 9 : 6, '0');
  out_.put(": ");
}

// As in perf, a frame in a file shows its offset in that file.
void SamplePrinter::print_call_graph(const Sample& sample, bool with_dso) {
  out_.put('\n');
  for (const Frame frame : sample.callchain()) {
    const Mapping* mapping = find(sample, frame.mode, frame.address);
    out_.put('\t');
    out_.hex(mapping ? frame.address - mapping->start + mapping->file_offset : frame.address, 16);
    if (with_dso) print_dso(" (", mapping);
    out_.put('\n');
  }
}

void SamplePrinter::print_branches(const Sample& sample, bool with_dso) {
  for (const Branch branch : sample.branches()) {
    out_.put(' ');
    for (const std::uint64_t address : {branch.from, branch.to}) {
      out_.address(address);
      if (with_dso) print_dso("(", find_in_any_mode(sample, address));
      out_.put('/');
    }
    const char misprediction = branch.mispredicted ? 'M' : '-';
    out_.put(branch.predicted ? 'P' : misprediction);
    out_.put(branch.in_transaction ? "/X" : "/-");
    out_.put(branch.aborted ? "/A/" : "/-/");
    out_.decimal(branch.cycles);
    out_.put('/');
    out_.put(branch_type_name(branch));
    out_.put(' ');
  }
}

void SamplePrinter::print_dso(std::string_view opening, const Mapping* mapping) {
  out_.put(opening);
  out_.put(mapping ? std::string_view(*mapping->file) : "[unknown]");
  out_.put(')');
}

const Mapping* SamplePrinter::find(const Sample& sample, CpuMode mode,
                                   std::uint64_t address) const {
  if (mode == CpuMode::kernel) return tasks_.find_kernel(address);
  return mode == CpuMode::user ? tasks_.find_user(sample.pid(), address) : nullptr;
}

// For an address that comes without a mode of its own. The sample's is tried first.
const Mapping* SamplePrinter::find_in_any_mode(const Sample& sample, std::uint64_t address) const {
  const CpuMode mode = sample.cpu_mode();
  if (const Mapping* mapping = find(sample, mode, address)) return mapping;
  return find(sample, mode == CpuMode::kernel ? CpuMode::user : CpuMode::kernel, address);
}

}  // namespace pmu64::monitor
