// Creates the file that `pmu64 record` writes, without endangering an earlier recording.
#pragma once

#include <string>

#include "pmu64/perf_data_writer.hpp"

namespace pmu64::monitor {

// Where a recording goes. It is written under a temporary name until replace_previous(), so a run
// that fails to start leaves earlier recordings alone. Throws pmu64::Exception.
class OutputFile {
 public:
  // For "-", whatever else is sent to standard output from now on goes to standard error.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  PerfDataLayout layout() const { return layout_; }

  // Takes the final name. A file that has it is kept with ".old" added.
  void replace_previous();

 private:
  void take_standard_output();

  std::string name_;
  std::string final_path_;
  std::string temporary_path_;
  int descriptor_ = -1;
  PerfDataLayout layout_ = PerfDataLayout::pipe;
};

}  // namespace pmu64::monitor
