// Turns records into values, with every length checked and without allocating.
#pragma once

#include <algorithm>
#include <optional>

#include "pmu64/record.hpp"
#include "pmu64/registers.hpp"
#include "pmu64/result.hpp"
#include "pmu64/sample_parts.hpp"
#include "pmu64/side_band.hpp"

namespace pmu64 {

class Sample;

/// Decodes the records of events that were opened with one attr's formats. Each function returns
/// nothing if the record has another type or is malformed; check() tells those two apart.
class PMU64_API Decoder {
 public:
  /// `attr` is in this machine's byte order; `order` is that of the records.
  explicit Decoder(const wire::EventAttr& attr, std::endian order = std::endian::native);

  const wire::EventAttr& attr() const { return attr_; }
  std::endian order() const { return order_; }

  /// Fails, naming the field, if the record is malformed. Unknown types pass: skip them.
  Result<void> check(Record record) const;

  /// The sample refers to this decoder.
  std::optional<Sample> sample(Record record) const;

  /// Of a sample, or the trailer that attr_flag::sample_id_all adds to the other known types.
  std::optional<SampleId> sample_id(Record record) const;

  std::optional<MappingRecord> mapping(Record record) const;  ///< mmap, mmap2
  std::optional<wire::LostBody> lost(Record record) const;    ///< lost; lost_samples, with id 0
  std::optional<CommRecord> comm(Record record) const;
  std::optional<wire::TaskBody> task(Record record) const;          ///< fork, exit
  std::optional<wire::ThrottleBody> throttle(Record record) const;  ///< throttle, unthrottle
  std::optional<ReadRecord> read(Record record) const;
  std::optional<wire::AuxBody> aux(Record record) const;
  std::optional<wire::ThreadIds> itrace_start(Record record) const;
  std::optional<SwitchRecord> context_switch(Record record) const;  ///< also switch_cpu_wide
  std::optional<NamespacesRecord> namespaces(Record record) const;
  std::optional<KsymbolRecord> ksymbol(Record record) const;
  std::optional<wire::BpfEventBody> bpf_event(Record record) const;
  std::optional<CgroupRecord> cgroup(Record record) const;
  std::optional<TextPokeRecord> text_poke(Record record) const;
  std::optional<std::uint64_t> aux_output_hw_id(Record record) const;
  std::optional<DeferredCallchainRecord> deferred_callchain(Record record) const;

 private:
  friend class Sample;

  // The leading fields lie at the same offset in every sample. An offset is 0 for a field that is
  // absent and negative for one to swap, so that the usual case costs a single test.
  struct Offsets {
    std::int32_t ip, pid, tid, time, addr, id, stream_id, cpu, period;
  };

  [[gnu::pure]] bool later_fields_fit(const std::byte* data, std::uint32_t size) const noexcept;
  Result<void> check_sample(Record record) const;

  wire::EventAttr attr_;
  std::endian order_;
  Offsets offsets_{};
  std::uint32_t leading_size_ = 0;
  // Samples of this size and up need no further check. Above any size if there are later fields.
  std::uint32_t sufficient_size_ = 0;
  // The usual profile: a callchain is the only later field, and is checked and found inline.
  bool only_callchain_ = false;
};

/// sample_field::weight_struct's three parts; their meaning is the PMU's.
struct Weights {
  std::uint32_t first = 0;
  std::uint16_t second = 0;
  std::uint16_t third = 0;
};

/// A view of one checked sample. A field that was not asked for reads as 0 or empty.
class PMU64_API Sample {
 public:
  Record record() const { return record_; }
  /// Whether the sample holds all these wire::sample_field values.
  bool has(std::uint64_t fields) const { return (decoder_->attr_.sample_type & fields) == fields; }
  CpuMode cpu_mode() const { return record_.cpu_mode(); }
  bool exact_ip() const { return (record_.misc() & wire::misc::exact_ip) != 0; }

  std::uint64_t ip() const { return leading<std::uint64_t>(decoder_->offsets_.ip); }
  std::uint32_t pid() const { return leading<std::uint32_t>(decoder_->offsets_.pid); }
  std::uint32_t tid() const { return leading<std::uint32_t>(decoder_->offsets_.tid); }
  std::uint64_t time() const { return leading<std::uint64_t>(decoder_->offsets_.time); }
  std::uint64_t addr() const { return leading<std::uint64_t>(decoder_->offsets_.addr); }
  /// From sample_field::id or sample_field::identifier.
  std::uint64_t id() const { return leading<std::uint64_t>(decoder_->offsets_.id); }
  std::uint64_t stream_id() const { return leading<std::uint64_t>(decoder_->offsets_.stream_id); }
  std::uint32_t cpu() const { return leading<std::uint32_t>(decoder_->offsets_.cpu); }
  /// Without sample_field::period, the attr's period if that is fixed.
  std::uint64_t period() const {
    const std::int32_t offset = decoder_->offsets_.period;
    if (offset != 0) [[likely]] {
      return leading<std::uint64_t>(offset);
    }
    const wire::EventAttr& attr = decoder_->attr_;
    return (attr.flags & wire::attr_flag::freq) != 0 ? 0 : attr.sample_period;
  }

  ReadValues read_values() const;
  Callchain callchain() const {
    if (!decoder_->only_callchain_) [[unlikely]] {
      // Made anew, or GCC would put every sample's record in memory for the sake of this call.
      const Record copy(record_.bytes().data(), {record_.type(), record_.misc(), record_.size()});
      return {later_entries(decoder_, copy), cpu_mode()};
    }
    const Bytes rest = record_.bytes().subspan(decoder_->leading_size_ + 8);
    const auto count =
        static_cast<std::uint32_t>(load<std::uint64_t>(rest.data() - 8, decoder_->order_));
    // Bounded again, since a write that began before an overwrite ring's pause may still land.
    return {Words(rest.first(std::min<std::size_t>(count * 8, rest.size())), decoder_->order_),
            cpu_mode()};
  }
  /// As the kernel wrote it, in the records' byte order, with its padding.
  Bytes raw() const;
  BranchStack branches() const;
  Registers user_registers() const;
  /// The part of the dump that the kernel could fill.
  Bytes user_stack() const;
  /// With sample_field::weight_struct, the first of its parts.
  std::uint64_t weight() const;
  Weights weights() const;
  std::uint64_t data_source() const;
  std::uint64_t transaction() const;
  /// Of the code that was running, which may be a 32-bit task's 64-bit kernel.
  Registers interrupt_registers() const;
  std::uint64_t physical_address() const;
  std::uint64_t cgroup() const;
  std::uint64_t data_page_size() const;
  std::uint64_t code_page_size() const;
  Bytes aux() const;

 private:
  friend class Decoder;
  Sample(const Decoder* decoder, Record record) : decoder_(decoder), record_(record) {}

  template <class T>
  T leading(std::int32_t offset) const {
    const std::byte* data = record_.bytes().data();
    if (offset > 0) [[likely]] {
      return load<T>(data + offset);
    }
    return offset == 0 ? 0 : byte_swapped(load<T>(data - offset));
  }

  // The bytes of one wire::sample_field that follows the leading ones.
  Bytes later(std::uint64_t field) const;
  std::uint64_t later_word(std::uint64_t field) const;
  // Static, so that a caller's Sample can stay in registers.
  [[gnu::pure]] static Words later_entries(const Decoder* decoder, Record record);

  const Decoder* decoder_;
  Record record_;
};

inline std::optional<Sample> Decoder::sample(Record record) const {
  if (record.type() != wire::record_type::sample) [[unlikely]] {
    return std::nullopt;
  }
  if (record.size() >= sufficient_size_) [[likely]] {
    return Sample(this, record);
  }
  const std::byte* data = record.bytes().data();
  const bool fits =
      only_callchain_ && record.size() >= leading_size_ + 8
          ? load<std::uint64_t>(data + leading_size_, order_) < (record.size() - leading_size_) / 8
          : later_fields_fit(data, record.size());
  if (!fits) return std::nullopt;
  return Sample(this, record);
}

}  // namespace pmu64
