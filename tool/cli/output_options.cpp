#include "cli/output_options.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include "report/summary.hpp"
#include "run/cure_diff.hpp"

namespace abiparity {

CLI::Option* add_output_option(CLI::App& command, const char* name, std::string& path,
                               OutputKind kind, const char* help) {
  return command.add_option(name, path, help)
      ->type_name("FILE")
      ->check([kind](const std::string& value) { return toString(announce_output(value, kind)); });
}

CLI::Option* add_output_option(CLI::App& command, std::string& path, OutputKind kind) {
  return add_output_option(command, "-o,--output", path, kind, "Write to this file");
}

ExitStatus list_unchecked(const std::vector<Unchecked>& unchecked) {
  write_text({.unchecked = unchecked}, {.quiet = true}, llvm::errs());
  return unchecked.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

void OutputOptions::add_to(CLI::App& command, ReportKind kind) {
  const auto choice = [&](const char* name, std::string& value, const char* help,
                          const std::vector<std::string>& choices) {
    command.add_option(name, value, help)
        ->check(CLI::IsMember(choices).description(""))
        ->type_name(llvm::join(choices, "|"));
  };
  std::vector<std::string> format_names;
  for (const Format& entry : formats()) format_names.emplace_back(entry.name);
  std::vector<std::string> levels;
  for (const Level level : {Level::Error, Level::Warning, Level::Note}) {
    levels.emplace_back(level_name(level, kind));
  }
  fail_on = levels.front();
  levels.emplace_back("never");

  // Options take effect in the order in which they are added, so --format has the last word.
  add_output_option(command, path)->each([this](const std::string& name) {
    format = format_for_file(name).name;
  });
  choice("--format", format, "The report's format (default: by the name after -o, else text)",
         format_names);
  choice("--fail-on", fail_on, "The lowest level that fails (default: the first)", levels);
  command.add_flag("--notes", style.show_notes,
                   kind == ReportKind::Check ? "Show notes too" : "Show compatible changes too");
  command.add_flag("-q,--quiet", style.quiet, "One line for each failure, and nothing else");
  choice("--color,--colour", colour, "Colour in text (default: auto)", {"auto", "always", "never"});
}

Expected<ExitStatus> OutputOptions::emit(const Report& report) const {
  ReportStyle chosen = style;
  chosen.diff_of = diff_of_cure;
  chosen.colour = colour == "always" ||
                  (colour == "auto" && path == "-" && llvm::sys::Process::StandardOutHasColors() &&
                   llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  bool fails = false;
  for (const Level level : {Level::Note, Level::Warning, Level::Error}) {
    if (fail_on != level_name(level, report.kind)) continue;
    chosen.failing_level = level;
    chosen.show_notes |= level == Level::Note;
    fails = llvm::any_of(report.findings, [&](const Finding& f) { return f.level >= level; });
  }
  const Format& writer = *std::ranges::find(formats(), format, &Format::name);
  if (Error error = write_output(path, [&](auto& out) { writer.write(report, chosen, out); })) {
    return error;
  }
  // A CI log should say why it failed, wherever the report went.
  if (path != "-" && !style.quiet) llvm::errs() << summarize(report) << "\n";
  if (!report.unchecked.empty()) return ExitStatus::Incomplete;
  return fails ? ExitStatus::Findings : ExitStatus::Clean;
}

}  // namespace abiparity
