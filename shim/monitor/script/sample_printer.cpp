#include "sample_printer.hpp"

#include <algorithm>
#include <array>

#include "messages.hpp"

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

SamplePrinter::SamplePrinter(Profile& profile, const FieldChoice& choice, SampleLayout layout,
                             TextOutput& out)
    : profile_(profile), needs_stacks_(layout.call_graph), layout_(layout), out_(out) {
  using Detail = ProfileOptions::Detail;
  for (const RecordedEvent& event : profile.reader().events()) {
    FieldSet fields = choice.for_event(event);
    if (layout.hide_call_graph || (layout.call_graph && fields.has(Field::ip))) {
      fields.set(Field::callchain, false);
    }
    columns_.push_back({fields, printable(event.name), is_page_fault(event.attr)});
    name_width_ = std::max(name_width_, std::min(event.name.size(), max_name_width));
    const bool unwinds = event.attr.sample_stack_user != 0;
    needs_stacks_ = needs_stacks_ || (unwinds && fields.has(Field::callchain));
    if (needs_stacks_ || fields.has(Field::dso) || fields.has(Field::srcline) ||
        fields.has(Field::trace)) {
      detail_ = std::max(detail_, Detail::objects);
    }
    if (fields.has(Field::sym)) detail_ = layout.call_graph ? Detail::inlined : Detail::symbols;
  }
}

void SamplePrinter::print(const ResolvedSample& resolved) {
  const Sample& sample = resolved.sample;
  const Columns& columns = columns_[resolved.event];
  const FieldSet fields = columns.fields;
  if (fields.empty()) return;
  const bool as_graph =
      layout_.call_graph && fields.has(Field::ip) && sample.has(wire::sample_field::callchain);

  print_task(resolved, fields, as_graph);
  if (fields.has(Field::cpu)) {
    out_.put('[');
    out_.decimal(sample.cpu(), 3, '0');
    out_.put("] ");
  }
  if (fields.has(Field::misc)) print_mode(sample.cpu_mode());
  if (fields.has(Field::time)) print_time(sample.time());
  if (fields.has(Field::period)) {
    out_.decimal(resolved.period, 10);
    out_.put(' ');
  }
  if (fields.has(Field::event)) {
    out_.put(columns.name, name_width_);
    out_.put(": ");
  }
  if (fields.has(Field::trace)) out_.put(profile_.tracepoint_text(resolved));
  if (fields.has(Field::addr)) {
    out_.hex(sample.addr(), 16);
    if (columns.addr_is_in_a_mapping) print_names(profile_.locate(resolved, sample.addr()), fields);
  }
  if (fields.has(Field::weight)) out_.decimal(sample.weight(), 16);
  if (as_graph) {
    print_call_graph(resolved, fields);
  } else {
    if (fields.has(Field::ip)) {
      out_.put(' ');
      out_.hex(sample.ip(), 16);
    }
    if (fields.has(Field::ip) || (fields.has(Field::sym) && !fields.has(Field::addr)))
      print_names(resolved.location, fields);
    if (fields.has(Field::srcline)) print_source_line(resolved.location);
  }
  if (fields.has(Field::brstack)) print_branches(resolved, fields.has(Field::dso));
  if (fields.has(Field::phys_addr)) out_.hex(sample.physical_address(), 16);
  if (fields.has(Field::callchain)) print_callchain(resolved);
  out_.put('\n');
}

void SamplePrinter::print_task(const ResolvedSample& resolved, FieldSet fields, bool as_graph) {
  using TaskId = wire::ThreadIds;
  const Sample& sample = resolved.sample;
  // perf shows a missing id as -1.
  const TaskId task =
      sample.has(wire::sample_field::tid) ? TaskId{sample.pid(), sample.tid()} : TaskId{~0U, ~0U};
  if (fields.has(Field::comm)) {
    const std::size_t width = as_graph ? 0 : 16;
    if (!resolved.command.empty()) {
      out_.put(resolved.command, width);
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

void SamplePrinter::print_callchain(const ResolvedSample& resolved) {
  const auto print = [&](const auto& frames) {
    for (const auto& frame : frames) {
      out_.put(' ');
      out_.hex(frame.address);
    }
  };
  needs_stacks_ ? print(resolved.stack) : print(resolved.sample.callchain());
  const bool is_short = needs_stacks_ ? resolved.stack_end != StackEnd::complete
                                      : resolved.sample.callchain().deferred_cookie().has_value();
  if (is_short) out_.put(" [truncated]");
}

// As in perf, a frame in a file shows its offset in that file.
void SamplePrinter::print_call_graph(const ResolvedSample& resolved, FieldSet fields) {
  out_.put('\n');
  // The frames begin at the sampled place even where the callchain does not.
  const bool is_added =
      resolved.stack.empty() || resolved.stack.front().mode != resolved.location.mode;
  auto frames = resolved.frames;
  if (is_added)
    frames = {std::ranges::find(frames, false, &Location::is_inlined) + 1, frames.end()};
  for (const Location& frame : frames) {
    out_.put('\t');
    out_.hex(frame.file_offset, 16);
    FieldSet names = fields;
    if (frame.is_inlined) names.set(Field::dso, false);
    print_names(frame, names);
    if (frame.is_inlined) out_.put(" (inlined)");
    out_.put('\n');
    if (!fields.has(Field::srcline) || frame.object.empty()) continue;
    print_source_line(frame);
    out_.put('\n');
  }
  if (resolved.stack_end == StackEnd::complete) return;
  // In the shape of a frame, for the programs that read perf script's output.
  out_.put("\tffffffffffffffff [truncated]");
  out_.put(fields.has(Field::dso) ? " ([unknown])\n" : "\n");
}

void SamplePrinter::print_branches(const ResolvedSample& resolved, bool with_dso) {
  for (const Branch branch : resolved.sample.branches()) {
    out_.put(' ');
    for (const std::uint64_t address : {branch.from, branch.to}) {
      out_.address(address);
      if (with_dso) print_dso("(", profile_.locate(resolved, address));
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

void SamplePrinter::print_names(const Location& location, FieldSet fields) {
  if (fields.has(Field::sym)) {
    out_.put(' ');
    out_.put(location.symbol.empty() ? "[unknown]" : location.symbol);
    if (fields.has(Field::symoff) && !location.symbol.empty()) {
      out_.put('+');
      out_.address(location.symbol_offset);
    }
  }
  if (fields.has(Field::dso)) print_dso(" (", location);
}

void SamplePrinter::print_dso(std::string_view opening, const Location& location) {
  out_.put(opening);
  out_.put(location.object.empty() ? "[unknown]" : location.object);
  out_.put(')');
}

// Without a line, perf prints the file's name and the offset in it.
void SamplePrinter::print_source_line(const Location& location) {
  if (location.object.empty()) return;
  out_.put("  ");
  if (const std::string line = profile_.source_line(location); !line.empty()) return out_.put(line);
  out_.put(location.object.substr(location.object.rfind('/') + 1));
  out_.put('[');
  out_.hex(location.file_offset);
  out_.put(']');
}

}  // namespace pmu64::monitor
