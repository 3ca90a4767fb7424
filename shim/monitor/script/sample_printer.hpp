// Formats one sample as a line of `pmu64 script`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "pmu64/decoder.hpp"
#include "script_fields.hpp"
#include "task_table.hpp"
#include "text_output.hpp"

namespace pmu64::monitor {

struct SampleLayout {
  bool nanoseconds = false;
  bool call_graph = false;
  bool hide_call_graph = false;
};

// Prints samples in the columns of perf script, space for space.
class SamplePrinter {
 public:
  SamplePrinter(std::span<const RecordedEvent> events, const FieldChoice& choice,
                SampleLayout layout, const TaskTable& tasks, TextOutput& out);

  // `event` and `period` are apart from the sample because one sample may stand for a whole group.
  void print(const Sample& sample, std::uint32_t event, std::uint64_t period);

  bool needs_mappings() const { return needs_mappings_; }

 private:
  struct Columns {
    FieldSet fields;
    std::string name;
    bool addr_has_dso = false;
  };

  void print_task(const Sample& sample, FieldSet fields, bool as_graph);
  // Returns the length without the padding.
  std::size_t print_id(std::uint32_t id, std::size_t width);
  void print_mode(CpuMode mode);
  void print_time(std::uint64_t time);
  void print_call_graph(const Sample& sample, bool with_dso);
  void print_branches(const Sample& sample, bool with_dso);
  void print_dso(std::string_view opening, const Mapping* mapping);
  const Mapping* find(const Sample& sample, CpuMode mode, std::uint64_t address) const;
  const Mapping* find_in_any_mode(const Sample& sample, std::uint64_t address) const;

  std::vector<Columns> columns_;
  std::size_t name_width_ = 0;
  bool needs_mappings_;
  SampleLayout layout_;
  const TaskTable& tasks_;
  TextOutput& out_;
};

// `text` with each control character as '?', so that no name can break a line.
std::string printable(std::string_view text);

}  // namespace pmu64::monitor
