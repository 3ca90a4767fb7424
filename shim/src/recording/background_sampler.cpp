// One thread runs a Recorder into a pipe and another reads it with a Profile. So live samples are
// resolved exactly as recorded ones, and a slow visitor does not at once hold up the rings.
#include "pmu64/background_sampler.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "pmu64/vendor_events.hpp"
#include "quiet_thread.hpp"
#include "system.hpp"

namespace pmu64 {

struct BackgroundSampler::State {
  struct Pipe {
    Pipe() {
      std::array<int, 2> ends{};
      if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        Error::from_errno("cannot create a pipe", errno).raise();
      reading = sys::Descriptor(ends[0]);
      writing = sys::Descriptor(ends[1]);
    }

    sys::Descriptor reading;
    sys::Descriptor writing;
  };

  State() = default;
  State(const State&) = delete;
  ~State() { join(); }

  void run_recorder() {
    recording_thread_id = gettid();
    std::array<pollfd, 2> sources{
        {{stop_request.reading.get(), POLLIN}, {recorder->descriptor(), POLLIN}}};
    while (recorded && sources[0].revents == 0) {
      poll(sources.data(), sources.size(), Recorder::drain_interval_ms);
      const std::lock_guard alone(using_recorder);
      recorded = recorder->drain();
    }
    const std::lock_guard alone(using_recorder);
    if (recorded) recorded = recorder->finish();
  }

  // With the lock held.
  void update_status() {
    if (!recorder) return;
    status = {.lost = recorder->lost(), .throttles = recorder->throttles()};
    for (const RecordedEvent& event : recorder->events()) status.events.push_back(event.name);
  }

  void run_reader(const Profile::Visitor& visit, const ProfileOptions& options) {
    const std::int32_t own_id = gettid();
    try {
      profile = Profile::attach(records.reading.get()).value();
      resolved = profile->read(
          [&](const ResolvedSample& sample) {
            const auto thread = static_cast<std::int32_t>(sample.sample.tid());
            if (thread != own_id && (thread == 0 || thread != recording_thread_id)) visit(sample);
          },
          options);
    } catch (...) {
      thrown = std::current_exception();
    }
    // So that the recorder can end, whatever has happened here.
    for (std::array<char, 4096> unread;
         read(records.reading.get(), unread.data(), unread.size()) > 0;)
      continue;
  }

  void join() {
    if (recording_thread.joinable()) {
      TEMP_FAILURE_RETRY(write(stop_request.writing.get(), "", 1));
      recording_thread.join();
    }
    // A forked child may hold a copy of the descriptor, so closing it would not end the stream.
    shutdown(records.writing.get(), SHUT_WR);
    if (reading_thread.joinable()) reading_thread.join();
  }

  Pipe records;
  Pipe stop_request;
  std::mutex using_recorder;
  std::optional<Recorder> recorder;
  Status status;
  std::optional<Profile> profile;
  std::thread recording_thread;
  std::thread reading_thread;
  std::atomic<std::int32_t> recording_thread_id = 0;
  Result<void> recorded;
  Result<void> resolved;
  std::exception_ptr thrown;
  std::vector<std::string> warnings;
};

Result<BackgroundSampler> BackgroundSampler::start(std::string_view events, Profile::Visitor visit,
                                                   const Target& target,
                                                   const RecorderOptions& recording,
                                                   const ProfileOptions& resolving) try {
  const auto groups =
      events.empty() ? std::vector<EventGroup>{} : parse_events(events, {}, vendor_event).value();
  auto state = std::make_unique<State>();
  State* shared = state.get();
  // The reader comes first: what the recorder writes as it starts may not fit in the pipe.
  state->reading_thread = start_without_signals(
      [shared, visit = std::move(visit), resolving] { shared->run_reader(visit, resolving); });
  RecorderOptions live = recording;
  live.is_live = true;
  state->recorder =
      Recorder::start(groups, target, live, state->records.writing.get(), PerfDataLayout::pipe)
          .value();
  state->recording_thread = start_without_signals([shared] { shared->run_recorder(); });
  return BackgroundSampler(std::move(state));
} catch (const Exception& exception) {
  return exception.error();
} catch (const std::system_error& exception) {
  return Error::from_errno("cannot start a thread", exception.code().value());
}

BackgroundSampler::BackgroundSampler(std::unique_ptr<State> state) : state_(std::move(state)) {}
BackgroundSampler::BackgroundSampler(BackgroundSampler&&) noexcept = default;
BackgroundSampler& BackgroundSampler::operator=(BackgroundSampler&&) noexcept = default;
BackgroundSampler::~BackgroundSampler() = default;

BackgroundSampler::Status BackgroundSampler::status() const {
  const std::lock_guard alone(state_->using_recorder);
  state_->update_status();
  return state_->status;
}

Result<void> BackgroundSampler::stop() {
  State& state = *state_;
  if (!state.recorder) return {};
  state.join();
  const std::lock_guard alone(state.using_recorder);
  state.update_status();
  state.warnings = state.recorder->take_warnings();
  state.recorder.reset();
  for (const std::string& warning :
       state.profile ? state.profile->warnings() : std::vector<std::string>{}) {
    // Both tell of throttling.
    if (std::ranges::find(state.warnings, warning) == state.warnings.end())
      state.warnings.push_back(warning);
  }
  if (state.thrown) std::rethrow_exception(state.thrown);
  return state.recorded ? state.resolved : state.recorded;
}

const std::vector<std::string>& BackgroundSampler::warnings() const { return state_->warnings; }

}  // namespace pmu64
