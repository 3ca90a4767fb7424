// Runs one trace buffer through OpenCSD, whose types go no further than this class's source file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pmu64/trace.hpp"
#include "snapshot.hpp"

namespace pmu64::monitor {

// Each `source` is a CoreSight trace id.
class TraceListener {
 public:
  virtual ~TraceListener() = default;
  virtual void executed(const InstructionRange& range) = 0;
  virtual void exception(std::uint32_t source, Isa isa,
                         std::optional<std::uint64_t> return_address) = 0;
  // The source went on at `address`, which no dump covers, so what it ran there is unknown.
  virtual void unreadable(std::uint32_t source, std::uint64_t address) = 0;
  // The hardware dropped trace. A gap() follows.
  virtual void overflow(std::uint32_t source) = 0;
  virtual void gap(std::uint32_t source) = 0;
};

// Throws pmu64::Exception. The snapshot must outlive it.
class CoreSightDecoder {
 public:
  CoreSightDecoder(const Snapshot& snapshot, const TraceBuffer& buffer);
  ~CoreSightDecoder();

  bool has_sources() const;
  CodeReader code_reader() const;

  // Goes on past bytes that cannot be decoded, and returns a description of them.
  std::vector<std::string> decode(TraceListener& listener);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmu64::monitor
