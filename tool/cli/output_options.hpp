// The options that say where output goes and in which form, and the exit status that follows.

#pragma once

#include "cli/command.hpp"
#include "report/formats.hpp"
#include "support/output_file.hpp"

namespace abiparity {

/// An option that names a file to write. The file is held against the gate as soon as it is named.
CLI::Option* add_output_option(CLI::App& command, const char* name, std::string& path,
                               OutputKind kind, const char* help);
/// -o.
CLI::Option* add_output_option(CLI::App& command, std::string& path,
                               OutputKind kind = OutputKind::Report);

/// Names each header on standard error, for commands that have no report to do it.
ExitStatus list_unchecked(const std::vector<Unchecked>& unchecked);

/// The options of every command that ends in a report.
struct OutputOptions {
  std::string format = "text";
  std::string path = "-";
  std::string colour = "auto";
  std::string fail_on;
  ReportStyle style;

  void add_to(CLI::App& command, ReportKind kind);
  Expected<ExitStatus> emit(const Report& report) const;
};

}  // namespace abiparity
