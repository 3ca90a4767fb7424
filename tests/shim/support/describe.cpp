#include "support/describe.hpp"

#include <sstream>
#include <utility>
#include <vector>

namespace pmu64::test {
namespace {

class Line {
 public:
  explicit Line(std::string_view start) { out_ << std::hex << start; }
  std::string str() const { return out_.str(); }

  /// name=first,second,...
  Line& numbers(const char* name, std::initializer_list<std::uint64_t> values) {
    std::uint64_t any = 0;
    for (const std::uint64_t value : values) any |= value;
    return any == 0 ? *this : list(name, values);
  }

  template <class Values>
  Line& list(const char* name, const Values& values) {
    bool first = true;
    for (const std::uint64_t value : values) {
      out_ << (std::exchange(first, false) ? std::string(" ") + name + '=' : ",") << value;
    }
    return *this;
  }

  Line& text(const char* name, std::string_view value) {
    if (!value.empty()) out_ << ' ' << name << '=' << value;
    return *this;
  }

  Line& bytes(const char* name, Bytes value) {
    std::string digits;
    for (const std::byte byte : value) {
      digits += "0123456789abcdef"[static_cast<unsigned>(byte) >> 4];
      digits += "0123456789abcdef"[static_cast<unsigned>(byte) & 15];
    }
    return text(name, digits);
  }

 private:
  std::ostringstream out_;
};

void add_values(Line& line, const ReadValues& values) {
  line.numbers("times", {values.time_enabled(), values.time_running()});
  for (const ReadValue value : values) line.numbers("value", {value.value, value.id, value.lost});
}

void add_registers(Line& line, const char* name, const Registers& registers) {
  if (registers.abi() == RegisterAbi::none) return;
  std::vector<std::uint64_t> values;
  for (std::uint32_t index = 0; index < 64; ++index) {
    if (const auto value = registers.get(index)) values.push_back(*value);
  }
  line.numbers("abi", {static_cast<std::uint64_t>(registers.abi())}).list(name, values);
}

void add_sample(Line& line, const Sample& sample) {
  line.numbers("mode", {static_cast<std::uint64_t>(sample.cpu_mode())});
  line.numbers("ip", {sample.ip()}).numbers("addr", {sample.addr()});
  line.numbers("period", {sample.period()});
  add_values(line, sample.read_values());
  for (const Frame frame : sample.callchain()) {
    line.numbers("frame", {frame.address, static_cast<std::uint64_t>(frame.mode)});
  }
  line.bytes("raw", sample.raw());
  const BranchStack branches = sample.branches();
  line.numbers("hw_index", {branches.hardware_index().value_or(0)});
  for (const Branch branch : branches) {
    line.numbers("branch", {branch.from, branch.to, branch.counters});
  }
  add_registers(line, "user", sample.user_registers());
  line.bytes("stack", sample.user_stack()).numbers("weight", {sample.weight()});
  line.numbers("weights", {sample.weights().second, sample.weights().third});
  line.numbers("source", {sample.data_source()}).numbers("transaction", {sample.transaction()});
  add_registers(line, "intr", sample.interrupt_registers());
  line.numbers("physical", {sample.physical_address()}).numbers("cgroup", {sample.cgroup()});
  line.numbers("pages", {sample.data_page_size(), sample.code_page_size()});
  line.bytes("aux", sample.aux());
}

void add_task_records(Line& line, const Decoder& decoder, Record record) {
  if (const auto map = decoder.mapping(record)) {
    line.numbers("of", {map->range.pid, map->range.tid});
    line.numbers("range", {map->range.addr, map->range.len, map->range.pgoff});
    line.numbers("inode",
                 {map->inode.maj, map->inode.min, map->inode.ino, map->inode.ino_generation});
    line.bytes("build_id", map->build_id).numbers("access", {map->access.prot, map->access.flags});
    line.numbers("executable", {map->executable}).text("file", map->filename);
  }
  if (const auto comm = decoder.comm(record)) {
    line.numbers("of", {comm->thread.pid, comm->thread.tid}).text("name", comm->name);
    line.numbers("exec", {comm->by_exec});
  }
  if (const auto task = decoder.task(record)) {
    line.numbers("of", {task->pid, task->tid}).numbers("parent", {task->ppid, task->ptid});
    line.numbers("at", {task->time});
  }
  if (const auto read = decoder.read(record)) {
    add_values(line.numbers("of", {read->thread.pid, read->thread.tid}), read->values);
  }
  if (const auto thread = decoder.itrace_start(record))
    line.numbers("of", {thread->pid, thread->tid});
  if (const auto change = decoder.context_switch(record)) {
    line.numbers("out", {change->out}).numbers("preempted", {change->preempted});
    if (change->other) line.numbers("other", {change->other->pid, change->other->tid});
  }
  if (const auto spaces = decoder.namespaces(record)) {
    line.numbers("of", {spaces->thread.pid, spaces->thread.tid});
    for (std::uint32_t i = 0; i < spaces->size(); ++i) {
      line.numbers("link", {(*spaces)[i].dev, (*spaces)[i].ino});
    }
  }
}

void add_kernel_records(Line& line, const Decoder& decoder, Record record) {
  if (const auto lost = decoder.lost(record)) line.numbers("lost", {lost->lost, lost->id});
  if (const auto throttle = decoder.throttle(record)) {
    line.numbers("at", {throttle->time}).numbers("event", {throttle->id, throttle->stream_id});
  }
  if (const auto aux = decoder.aux(record)) {
    line.numbers("area", {aux->aux_offset, aux->aux_size, aux->flags});
  }
  if (const auto symbol = decoder.ksymbol(record)) {
    const wire::KsymbolBody& body = symbol->symbol;
    line.numbers("symbol", {body.addr, body.len, body.ksym_type, body.flags});
    line.text("name", symbol->name);
  }
  if (const auto program = decoder.bpf_event(record)) {
    line.numbers("program", {program->type, program->flags, program->id});
    line.bytes("tag", std::as_bytes(std::span(program->tag)));
  }
  if (const auto group = decoder.cgroup(record)) {
    line.numbers("cgroup", {group->id}).text("path", group->path);
  }
  if (const auto poke = decoder.text_poke(record)) {
    line.numbers("addr", {poke->address})
        .bytes("old", poke->old_bytes)
        .bytes("new", poke->new_bytes);
  }
  if (const auto id = decoder.aux_output_hw_id(record)) line.numbers("hw_id", {*id});
}

}  // namespace

std::string describe(const Decoder& decoder, Record record) {
  const std::string_view name = record_type_name(record.type());
  Line line(!decoder.check(record) ? "malformed" : name.empty() ? "unknown" : name);
  if (const auto sample = decoder.sample(record)) add_sample(line, *sample);
  add_task_records(line, decoder, record);
  add_kernel_records(line, decoder, record);
  if (const auto id = decoder.sample_id(record)) {
    line.numbers("thread", {id->pid, id->tid}).numbers("time", {id->time}).numbers("id", {id->id});
    line.numbers("stream", {id->stream_id}).numbers("cpu", {id->cpu});
  }
  return line.str();
}

}  // namespace pmu64::test
