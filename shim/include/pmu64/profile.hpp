// Reads a recording as one stream of resolved samples: in time order, tied to their process,
// unwound and named. `pmu64 script` and `pmu64 report` are built on it. Link libpmu64-profile.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmu64/perf_data_reader.hpp"

namespace pmu64 {

struct ProfileOptions {
  /// Each level includes those before it, and costs more.
  enum class Detail : std::uint8_t { commands, objects, symbols, inlined };

  /// A folder that holds the recorded machine's files at their own paths.
  std::string symfs;
  /// A copy of the recorded machine's /proc/kallsyms.
  std::string kallsyms;
  Detail detail = Detail::symbols;
  /// Whether to fill ResolvedSample::stack, which takes Detail::objects or more.
  bool stacks = true;
  bool demangle = true;
  /// See PerfDataReadOptions.
  std::uint32_t sort_window = 64 * 1024 * 1024;
};

/// An address, and what is known of it. The names last as long as the Profile, are followed by a
/// NUL, and have '?' for each control character. One that is not known is empty.
struct Location {
  std::uint64_t address = 0;
  /// Within the object's file. For the kernel and for generated code, the address again.
  std::uint64_t file_offset = 0;
  std::uint64_t symbol_offset = 0;
  std::string_view object;  ///< A path, or a name such as "[kernel.kallsyms]" or "[vdso]".
  std::string_view symbol;
  CpuMode mode = CpuMode::unknown;
  /// Only in ResolvedSample::frames: `symbol` is a function that was inlined into the next frame's.
  bool is_inlined = false;
  // These three are for Profile::source_position().
  bool is_return_address = false;
  std::uint8_t inline_depth = 0;
  void* handle = nullptr;
};

struct SourcePosition {
  std::string_view path;  ///< Empty if it is not known. Lasts as a Location's names do.
  std::uint32_t line = 0;
};

/// Why a stack ends where it does. The numbers are those of the C API.
enum class StackEnd : std::uint8_t {
  /// At the thread's first function, or wherever the kernel's walk of frame pointers ended.
  complete = 0,
  stack_copy_too_small = 1,
  no_unwind_information = 2,  ///< Also if the file is missing or of another build.
  bad_return_address = 3,
  frames_not_recorded = 4,  ///< The kernel deferred them, and they never came.
};

/// Valid only during the visitor's call.
struct ResolvedSample {
  const Sample& sample;
  /// An index into the reader's events(). A sample that reads its whole group comes once for each
  /// member that has counted, with that member's `event` and `period`.
  std::uint32_t event = 0;
  std::uint64_t period = 0;
  std::string_view command;  ///< Lasts as a Location's names do.
  Location location;
  /// Innermost first; empty if the sample has none. An unwound caller's address is that of its
  /// call, one less than the return address, as in perf.
  std::span<const Location> stack;
  StackEnd stack_end = StackEnd::complete;
  /// The stack as the source has it, innermost first. It is never empty: it begins at the sampled
  /// place even without a callchain. With Detail::inlined it has a frame for each inlined call too.
  std::span<const Location> frames;
};

/// One thread at a time may use it.
class PMU64_API Profile {
 public:
  using Visitor = std::function<void(const ResolvedSample&)>;

  /// As PerfDataReader's, but compressed recordings open too.
  static Result<Profile> open(const std::string& path);
  static Result<Profile> attach(std::int32_t descriptor);

  Profile(Profile&&) noexcept;
  Profile& operator=(Profile&&) noexcept;
  ~Profile();

  const PerfDataReader& reader() const;

  /// Calls `visit` for each sample, once through the file. Damage is reported after all that can be
  /// read. A program that is missing or of another build is no failure: see warnings().
  Result<void> read(const Visitor& visit, const ProfileOptions& options = {});

  /// For the visitor: another address of the sample's process or of the kernel.
  Location locate(const ResolvedSample& sample, std::uint64_t address);
  /// For a frame that calls another, inlined or not, the place of that call.
  SourcePosition source_position(const Location& location);
  /// The same as "file.c:12", or empty.
  std::string source_line(const Location& location);
  /// A tracepoint's fields, as its recorded format prints them. Empty for other events.
  std::string tracepoint_text(const ResolvedSample& sample);

  std::uint64_t lost_samples() const;
  /// How often the kernel stopped the sampling for being too frequent, and for how many nanoseconds
  /// at most. No sample stands for that time, and none counts as lost.
  std::uint64_t throttles() const;
  std::uint64_t throttled_time() const;
  /// All that was lost, left out, refused or cut short so far, a sentence each.
  std::vector<std::string> warnings() const;

 private:
  struct State;
  explicit Profile(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// Whether this build has libelf, libdw, libzstd, libpfm4 and libtraceevent. Without them it names
/// only the kernel's and generated code, and says so wherever more is asked.
PMU64_API bool has_profile_libraries() noexcept;

}  // namespace pmu64
