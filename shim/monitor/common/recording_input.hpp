// Opens and reads the recording of script and report, and prints what the reading has to say.
#pragma once

#include <unistd.h>

#include "messages.hpp"
#include "pmu64/profile.hpp"

namespace pmu64::monitor {

struct InputOptions {
  std::string path = "perf.data";
  std::string symfs;
  std::string kallsyms;
  bool no_demangle = false;
  std::uint16_t sort_window_mib = 64;
};

/// Throws pmu64::Exception.
class RecordingInput {
 public:
  explicit RecordingInput(const InputOptions& options)
      : options_(options),
        name_(options.path == "-" ? "standard input" : options.path),
        profile_(value_about(
            name_, options.path == "-" ? Profile::attach(STDIN_FILENO) : Profile::open(name_))) {}

  Profile& profile() { return profile_; }

  /// Damage is kept for finish(), so that all that could be read is printed first.
  void read(const Profile::Visitor& visit, ProfileOptions::Detail detail, bool stacks) {
    constexpr std::uint32_t max_sort_window_mib = 1024;
    outcome_ = profile_.read(
        visit, {options_.symfs, options_.kallsyms, detail, stacks, !options_.no_demangle,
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
