// Profiles a target while the program goes on: threads of its own drain the rings and resolve the
// samples. Link libpmu64-profile.
#pragma once

#include <memory>
#include <string_view>

#include "pmu64/profile.hpp"
#include "pmu64/recorder.hpp"

namespace pmu64 {

class PMU64_API BackgroundSampler {
 public:
  /// `visit` is called on a background thread, in time order, about a third of a second behind.
  /// Empty `events` mean cycles, or else cpu-clock. The background threads'
  /// own samples are left out.
  static Result<BackgroundSampler> start(std::string_view events, Profile::Visitor visit,
                                         const Target& target = Target::this_process(),
                                         const RecorderOptions& recording = {},
                                         const ProfileOptions& resolving = {});

  BackgroundSampler(BackgroundSampler&&) noexcept;
  BackgroundSampler& operator=(BackgroundSampler&&) noexcept;
  /// Stops, as stop() does.
  ~BackgroundSampler();

  struct Status {
    std::vector<std::string> events;  ///< Their names, by ResolvedSample::event.
    std::uint64_t lost = 0;           ///< So far, as is the next.
    std::uint64_t throttles = 0;
  };
  /// Not for the visitor to call.
  Status status() const;

  /// Returns once every sample has been visited. Not for the visitor to call. An exception that the
  /// visitor threw ended the visits, and is thrown again here.
  Result<void> stop();
  /// After stop(): those of the Recorder and of the Profile.
  const std::vector<std::string>& warnings() const;

 private:
  struct State;
  explicit BackgroundSampler(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
