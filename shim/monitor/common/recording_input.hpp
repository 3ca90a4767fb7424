// Opens and reads the recording of script and report, and prints what the reading has to say.
#pragma once

#include <unistd.h>

#include "messages.hpp"
#include "sample_filter.hpp"

namespace pmu64::monitor {

struct InputOptions {
  std::string path = "perf.data";
  std::string symfs;
  std::string kallsyms;
  bool no_demangle = false;
  std::uint16_t sort_window_mib = 64;
  FilterOptions filter;
  bool inlines = true;
};

/// Where a sample must have one of the filter's objects and symbols.
enum class CodeFilter : std::uint8_t { in_any_frame, at_sampled_place, left_to_visitor };

/// Throws pmu64::Exception.
class RecordingInput {
 public:
  explicit RecordingInput(const InputOptions& options)
      : options_(options),
        name_(options.path == "-" ? "standard input" : options.path),
        profile_(value_about(
            name_, options.path == "-" ? Profile::attach(STDIN_FILENO) : Profile::open(name_))) {}

  Profile& profile() { return profile_; }

  /// Visits the samples that the filter lets pass, and gives `pass_over` those that are within its
  /// times and CPUs but of other threads. Damage is kept for finish(), so that all that could be
  /// read is printed first.
  void read(const Profile::Visitor& visit, ProfileOptions::Detail detail, bool stacks,
            CodeFilter where = CodeFilter::in_any_frame, const Profile::Visitor& pass_over = {}) {
    using Detail = ProfileOptions::Detail;
    constexpr std::uint32_t max_sort_window_mib = 1024;
    const FilterOptions& filter = options_.filter;
    if (!filter.objects.empty()) detail = std::max(detail, Detail::objects);
    if (!filter.symbols.empty()) detail = Detail::inlined;
    if (!options_.inlines) detail = std::min(detail, Detail::symbols);
    const SampleRange range(filter, profile_.reader(), options_.path);
    const auto takes_code = [&](const ResolvedSample& sample) {
      for (const Location& frame : sample.frames) {
        if (filter.takes(frame)) return true;
        if (where == CodeFilter::at_sampled_place && !frame.is_inlined) break;
      }
      return where == CodeFilter::left_to_visitor;
    };
    const Profile::Visitor sift = [&](const ResolvedSample& sample) {
      if (!range.holds(sample.sample)) return;
      if (filter.takes_thread(sample) && takes_code(sample)) return visit(sample);
      if (pass_over) pass_over(sample);
    };
    outcome_ = profile_.read(
        filter == FilterOptions{} ? visit : sift,
        {options_.symfs, options_.kallsyms, detail, stacks, !options_.no_demangle,
         std::min<std::uint32_t>(options_.sort_window_mib, max_sort_window_mib) << 20});
    if (!outcome_ && outcome_.error().code == Errc::invalid_argument) outcome_.value();
  }

  void finish() const {
    for (const std::string& warning : profile_.warnings()) warn(warning);
    if (!outcome_) raise_about(name_, outcome_.error());
  }

 private:
  InputOptions options_;
  std::string name_;
  Profile profile_;
  Result<void> outcome_;
};

}  // namespace pmu64::monitor
