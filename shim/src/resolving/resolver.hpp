// Turns the records of a recording, in time order, into resolved samples. It joins the table of
// tasks, the store of programs and the unwinder; Profile is its public face.
#pragma once

#include <map>

#include "namer.hpp"
#include "omissions.hpp"
#include "tracepoint_formats.hpp"
#include "unwinder.hpp"

namespace pmu64 {

class Resolver {
 public:
  Resolver(const PerfDataReader& reader, ProfileOptions options);
  Resolver(const Resolver&) = delete;

  Result<void> check_options() { return objects_.check_options(); }
  void add(const PerfDataEntry& entry, const Profile::Visitor& visit);
  /// Once this is set, nothing more is visited.
  const std::optional<Error>& failure() const { return failure_; }

  Location locate(std::uint32_t pid, CpuMode mode, std::uint64_t address);
  SourcePosition source_position(const Location& location);
  std::string tracepoint_text(const ResolvedSample& sample);

  const Omissions& omissions() const { return omissions_; }
  const ObjectStore& objects() const { return objects_; }

 private:
  void follow(Record record, const Decoder& decoder);
  void add_sample(const Sample& sample, const PerfDataEntry& entry, const Profile::Visitor& visit);
  StackEnd build_stack(const Sample& sample, const wire::EventAttr& attr);
  std::span<const Location> build_frames(const ResolvedSample& resolved,
                                         const wire::EventAttr& attr);
  void name(Location& location);
  std::span<const SourceFrame> source_of(const Location& location);
  bool is_in_thumb_code(const Location& location);

  const PerfDataReader& reader_;
  const ProfileOptions options_;
  TaskTable tasks_;
  ObjectStore objects_;
  Namer namer_;
  Unwinder unwinder_;
  bool is_arm_;
  Omissions omissions_;
  std::optional<Error> failure_;
  std::optional<std::unique_ptr<TracepointFormats>> tracepoints_;  // Null if they cannot be read.
  // The last counts of a group that its leader's samples read, by id and thread.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> totals_;
  StackWalk walk_;
  std::vector<UnwoundFrame> unwound_;
  std::vector<Location> stack_;
  std::vector<Location> frames_;
};

}  // namespace pmu64
