#include "pmu64/profile.hpp"

#include "compression.hpp"
#include "resolver.hpp"
#include "text.hpp"

namespace pmu64 {

struct Profile::State {
  explicit State(PerfDataReader opened) : reader(std::move(opened)) {
    reader.set_decompressor(zstd_decompressor());
  }

  PerfDataReader reader;
  std::optional<Resolver> resolver;  // From read() on.
};

Result<Profile> Profile::open(const std::string& path) {
  auto reader = PerfDataReader::open(path);
  if (!reader) return reader.error();
  return Profile(std::make_unique<State>(std::move(*reader)));
}

Result<Profile> Profile::attach(std::int32_t descriptor) {
  auto reader = PerfDataReader::attach(descriptor);
  if (!reader) return reader.error();
  return Profile(std::make_unique<State>(std::move(*reader)));
}

Profile::Profile(std::unique_ptr<State> state) : state_(std::move(state)) {}
Profile::Profile(Profile&&) noexcept = default;
Profile& Profile::operator=(Profile&&) noexcept = default;
Profile::~Profile() = default;

const PerfDataReader& Profile::reader() const { return state_->reader; }

Result<void> Profile::read(const Visitor& visit, const ProfileOptions& options) {
  if (state_->resolver)
    return Error{Errc::invalid_argument, "a Profile reads once", "open the file again"};
  Resolver& resolver = state_->resolver.emplace(state_->reader, options);
  if (auto checked = resolver.check_options(); !checked) return checked;
  const auto outcome =
      state_->reader.read([&](const PerfDataEntry& entry) { resolver.add(entry, visit); },
                          {.sort_window = options.sort_window});
  return resolver.failure() ? *resolver.failure() : outcome;
}

// The address has no mode of its own, so the sample's is tried first.
Location Profile::locate(const ResolvedSample& sample, std::uint64_t address) {
  Resolver& resolver = state_->resolver.value();
  const CpuMode mode = sample.sample.cpu_mode();
  const Location first = resolver.locate(sample.sample.pid(), mode, address);
  if (first.handle != nullptr) return first;
  return resolver.locate(sample.sample.pid(),
                         mode == CpuMode::kernel ? CpuMode::user : CpuMode::kernel, address);
}

SourcePosition Profile::source_position(const Location& location) {
  return state_->resolver.value().source_position(location);
}

std::string Profile::source_line(const Location& location) {
  const auto [path, line] = source_position(location);
  if (path.empty()) return {};
  return std::string(path.substr(path.rfind('/') + 1)) + ':' + std::to_string(line);
}

std::string Profile::tracepoint_text(const ResolvedSample& sample) {
  return state_->resolver.value().tracepoint_text(sample);
}

std::uint64_t Profile::lost_samples() const {
  return state_->resolver ? state_->resolver->omissions().lost() : 0;
}

std::uint64_t Profile::throttles() const {
  return state_->resolver ? state_->resolver->omissions().throttling.times() : 0;
}

std::uint64_t Profile::throttled_time() const {
  return state_->resolver ? state_->resolver->omissions().throttling.nanoseconds() : 0;
}

std::vector<std::string> Profile::warnings() const {
  if (!state_->resolver) return {};
  std::vector<std::string> all;
  for (const std::string& warning : state_->resolver->objects().warnings())
    all.push_back(printable(warning));
  for (const std::string& sentence : state_->resolver->omissions().sentences())
    all.push_back(sentence);
  if (const std::uint64_t late = state_->reader.out_of_order(); late > 0) {
    all.push_back(counted(late, "record") + " came out of time order; raise --sort-window");
  }
  return all;
}

}  // namespace pmu64
