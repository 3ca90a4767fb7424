#include "script.hpp"

namespace pmu64::monitor {
namespace {

void print_header(const PerfDataReader& reader, TextOutput& out) {
  const auto line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) out.put("# " + std::string(label) + " : " + printable(value) + "\n");
  };
  const RecordingInfo& info = reader.info();
  std::string command_line;
  for (const std::string& argument : info.command_line) command_line += argument + " ";
  line("byte order", reader.order() == std::endian::big ? "big-endian" : "little-endian");
  line("hostname", info.hostname);
  line("os release", info.os_release);
  line("perf version", info.writer_version);
  line("arch", info.architecture);
  line("nrcpus online", info.cpus_online > 0 ? std::to_string(info.cpus_online) : "");
  line("cmdline", command_line);
  for (const RecordedEvent& event : reader.events()) line("event", event.name);
}

}  // namespace

int run_script(const ScriptOptions& options) {
  const FieldChoice choice(options.fields);
  RecordingInput input(options.input);
  TextOutput out;
  SamplePrinter printer(input.profile(), choice, options.layout, out);
  if (options.header) print_header(input.profile().reader(), out);
  input.read([&](const ResolvedSample& sample) { printer.print(sample); }, printer.detail(),
             printer.needs_stacks(), CodeFilter::at_sampled_place);
  out.flush();
  input.finish();
  return 0;
}

}  // namespace pmu64::monitor
