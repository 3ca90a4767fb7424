#include "trace.hpp"

#include <map>
#include <utility>

#include "coresight_decoder.hpp"
#include "messages.hpp"
#include "snapshot.hpp"
#include "text_output.hpp"

namespace pmu64::monitor {
namespace {

std::string_view transfer_name(Transfer transfer) {
  switch (transfer) {
    case Transfer::call:
      return "call";
    case Transfer::ret:
      return "return";
    case Transfer::exception:
      return "exception";
    default:
      return "jump";
  }
}

const char* missed_samples_text(MissedSamples::Cause cause) {
  switch (cause) {
    case MissedSamples::Cause::unreadable_code:
      return "samples left out, since no dump holds their T32 code";
    case MissedSamples::Cause::different_code:
      return "samples left out, since the dump's T32 code does not fit the trace";
    default:
      return "samples left out, since the trace does not give their path";
  }
}

class TracePrinter final : public TraceListener {
 public:
  TracePrinter(const TraceOptions& options, CodeReader read_code)
      : sampler_(options.branches ? 0 : options.period, std::move(read_code)),
        branches_([this, wanted = options.branches](const TracedBranch& branch) {
          if (wanted) print(branch);
        }) {}

  void executed(const InstructionRange& range) override {
    branches_.add(range);
    const auto missed = sampler_.add(range, [this](const InstructionSample& sample) {
      start_line(sample.source, sample.isa, sample.address);
      out_.put('\n');
    });
    if (!missed) return;
    tally(range.source, missed_samples_text(missed->cause), missed->address, missed->count);
  }

  void exception(std::uint32_t source, Isa isa,
                 std::optional<std::uint64_t> return_address) override {
    branches_.exception(source, isa, return_address);
  }

  void unreadable(std::uint32_t source, std::uint64_t address) override {
    branches_.arrive(source, address);
    tally(source, "stretches of trace left out, since no dump holds their code", address, 1);
  }

  void overflow(std::uint32_t source) override { ++overflows_[source]; }

  void gap(std::uint32_t source) override { branches_.gap(source); }

  void finish() {
    branches_.finish();
    out_.flush();
    for (const auto& [key, omission] : omissions_) {
      warn("source " + hex_text(key.first) + ": " + std::string(key.second) + ": " +
           std::to_string(omission.count) + ", the first at " + hex_text(omission.first_address));
    }
    for (const auto& [source, count] : overflows_) {
      warn("source " + hex_text(source) + ": the hardware dropped trace in " +
           counted(count, "overflow"));
    }
  }

 private:
  struct Omission {
    std::uint64_t first_address = 0;
    std::uint64_t count = 0;
  };

  void tally(std::uint32_t source, std::string_view what, std::uint64_t address,
             std::uint64_t count) {
    omissions_.try_emplace({source, what}, Omission{address}).first->second.count += count;
  }

  void put_address(std::optional<std::uint64_t> address) {
    out_.put(' ');
    if (!address) return out_.put('?');
    out_.address(*address);
  }

  void start_line(std::uint32_t source, Isa isa, std::optional<std::uint64_t> address) {
    out_.address(source);
    out_.put(' ');
    out_.put(isa_name(isa));
    put_address(address);
  }

  void print(const TracedBranch& branch) {
    start_line(branch.source, branch.isa, branch.from);
    put_address(branch.to);
    out_.put(' ');
    out_.put(transfer_name(branch.transfer));
    out_.put('\n');
  }

  TextOutput out_;
  InstructionSampler sampler_;
  BranchTracker branches_;
  std::map<std::pair<std::uint32_t, std::string_view>, Omission> omissions_;
  std::map<std::uint32_t, std::uint64_t> overflows_;
};

}  // namespace

int run_trace(const TraceOptions& options) {
  const Snapshot snapshot = read_snapshot(options.folder);
  int status = 0;
  for (const std::string& source : snapshot.sources_without_core) {
    warn("source " + source + " is left out, since [core_trace_sources] gives it no core");
    status = 1;
  }
  bool has_instruction_source = false;
  for (const TraceBuffer& buffer : snapshot.buffers) {
    CoreSightDecoder decoder(snapshot, buffer);
    has_instruction_source = has_instruction_source || decoder.has_sources();
    TracePrinter printer(options, decoder.code_reader());
    const std::vector<std::string> faults = decoder.decode(printer);
    printer.finish();
    for (const std::string& fault : faults) {
      warn("buffer " + buffer.name + ": " + fault);
      status = 1;
    }
  }
  if (!has_instruction_source) {
    raise_about(options.folder,
                {Errc::not_supported, "no buffer has an ETM, PTM or ETE source",
                 "check [source_buffers] and [core_trace_sources] in the trace metadata"});
  }
  return status;
}

}  // namespace pmu64::monitor
