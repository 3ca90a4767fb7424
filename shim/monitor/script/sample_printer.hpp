// Formats one sample as a line of `pmu64 script`.
#pragma once

#include <string>
#include <vector>

#include "pmu64/profile.hpp"
#include "script_fields.hpp"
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
  SamplePrinter(Profile& profile, const FieldChoice& choice, SampleLayout layout, TextOutput& out);

  void print(const ResolvedSample& resolved);

  // The least that the chosen fields need of the profile.
  ProfileOptions::Detail detail() const { return detail_; }
  bool needs_stacks() const { return needs_stacks_; }

 private:
  struct Columns {
    FieldSet fields;
    std::string name;
    bool addr_is_in_a_mapping = false;
  };

  void print_task(const ResolvedSample& resolved, FieldSet fields, bool as_graph);
  // Returns the length without the padding.
  std::size_t print_id(std::uint32_t id, std::size_t width);
  void print_mode(CpuMode mode);
  void print_time(std::uint64_t time);
  void print_callchain(const ResolvedSample& resolved);
  void print_call_graph(const ResolvedSample& resolved, FieldSet fields);
  void print_branches(const ResolvedSample& resolved, bool with_dso);
  void print_names(const Location& location, FieldSet fields);
  void print_dso(std::string_view opening, const Location& location);
  void print_source_line(const Location& location);

  Profile& profile_;
  std::vector<Columns> columns_;
  std::size_t name_width_ = 0;
  ProfileOptions::Detail detail_ = ProfileOptions::Detail::commands;
  bool needs_stacks_;
  SampleLayout layout_;
  TextOutput& out_;
};

}  // namespace pmu64::monitor
