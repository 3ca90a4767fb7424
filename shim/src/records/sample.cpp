// Where each field of a sample lies.
#include <algorithm>
#include <limits>

#include "pmu64/decoder.hpp"
#include "wire_names.hpp"

namespace pmu64 {
namespace {

namespace field = wire::sample_field;

// In the order that the kernel writes them. Its header's comment puts aux earlier and omits cgroup.
constexpr std::array<std::uint32_t, 15> later_fields = {
    field::read,           field::callchain,      field::raw,       field::branch_stack,
    field::regs_user,      field::stack_user,     field::weight,    field::data_src,
    field::transaction,    field::regs_intr,      field::phys_addr, field::cgroup,
    field::data_page_size, field::code_page_size, field::aux};

constexpr std::uint64_t leading_fields = field::identifier | field::ip | field::tid | field::time |
                                         field::addr | field::id | field::stream_id | field::cpu |
                                         field::period;

// The two kinds of weight share one word.
std::uint32_t later_fields_of(const wire::EventAttr& attr) {
  const std::uint64_t weight = (attr.sample_type & field::weight_struct) != 0 ? field::weight : 0;
  return static_cast<std::uint32_t>((attr.sample_type | weight) & ~leading_fields &
                                    (field::weight_struct - 1));
}

struct Walk {
  Bytes found;               // The wanted field or, if none was wanted, what is left over.
  std::uint32_t broken = 0;  // The field that does not fit.
};

Walk walk(const Decoder& decoder, std::uint32_t fields, Bytes rest, std::uint64_t wanted);

// Sizes above any record's stand for "does not fit". `following` are the fields after this one.
std::uint32_t size_of(const Decoder& decoder, std::uint32_t which, std::uint32_t following,
                      Bytes rest) {
  constexpr std::uint32_t too_large = 1U << 16;
  if (rest.size() < 8) return too_large;
  const wire::EventAttr& attr = decoder.attr();
  // Clamped, so that no arithmetic on a length from the record can wrap.
  const auto length = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(load<std::uint64_t>(rest.data(), decoder.order()), too_large));
  const auto registers = [&](std::uint64_t mask) -> std::uint32_t {
    return length == 0 ? 8 : 8 + 8 * std::popcount(mask);
  };
  switch (which) {
    case field::read: {
      const auto values = ReadValues::parse(rest, attr.read_format, decoder.order());
      return values ? values->size_bytes() : too_large;
    }
    case field::callchain:
      return 8 + 8 * length;
    case field::raw:
      return 4 + std::min(load<std::uint32_t>(rest.data(), decoder.order()), too_large);
    case field::branch_stack: {
      const bool counters = (attr.branch_sample_type & wire::branch_sample::counters) != 0;
      const std::uint32_t size = 8 + length * (counters ? 32 : 24);
      if ((attr.branch_sample_type & wire::branch_sample::hw_index) == 0) return size;
      if (length != 0) return size + 8;
      // When the PMU gave no stack at all, the kernel leaves the index out. Only the size tells.
      const Walk without_index = walk(decoder, following, rest.subspan(8), 0);
      return without_index.broken == 0 && without_index.found.empty() ? 8 : 16;
    }
    case field::regs_user:
      return registers(attr.sample_regs_user);
    case field::regs_intr:
      return registers(attr.sample_regs_intr);
    case field::stack_user:
      if (length == 0) return 8;
      if (length + 16 > rest.size()) return too_large;
      return load<std::uint64_t>(rest.data() + 8 + length, decoder.order()) > length ? too_large
                                                                                     : length + 16;
    case field::aux:
      return 8 + length;
    default:
      return 8;
  }
}

Walk walk(const Decoder& decoder, std::uint32_t fields, Bytes rest, std::uint64_t wanted) {
  for (const std::uint32_t which : later_fields) {
    if (fields == 0) break;
    if ((fields & which) == 0) continue;
    fields &= ~which;
    const std::uint32_t size = size_of(decoder, which, fields, rest);
    if (size > rest.size()) return {.broken = which};
    if (which == wanted) return {.found = rest.first(size)};
    rest = rest.subspan(size);
  }
  return {.found = wanted == 0 ? rest : Bytes{}};
}

Bytes after(Bytes bytes, std::uint32_t prefix) {
  return bytes.size() < prefix ? Bytes{} : bytes.subspan(prefix);
}

Registers registers_in(Bytes bytes, std::uint64_t mask, std::endian order) {
  if (bytes.size() <= 8) return {};
  const auto abi = static_cast<RegisterAbi>(load<std::uint64_t>(bytes.data(), order));
  return {abi, mask, Words(bytes.subspan(8), order)};
}

}  // namespace

Decoder::Decoder(const wire::EventAttr& attr, std::endian order) : attr_(attr), order_(order) {
  std::int32_t next = sizeof(wire::EventHeader);
  const std::int32_t sign = order == std::endian::native ? 1 : -1;
  const auto place = [&](std::uint64_t which, std::int32_t& offset) {
    if ((attr.sample_type & which) == 0) return;
    offset = sign * next;
    next += 8;
  };
  place(field::identifier, offsets_.id);
  place(field::ip, offsets_.ip);
  place(field::tid, offsets_.pid);
  place(field::time, offsets_.time);
  place(field::addr, offsets_.addr);
  place(field::id, offsets_.id);
  place(field::stream_id, offsets_.stream_id);
  place(field::cpu, offsets_.cpu);
  place(field::period, offsets_.period);
  if (offsets_.pid != 0) offsets_.tid = offsets_.pid + sign * 4;
  leading_size_ = next;
  only_callchain_ = later_fields_of(attr) == field::callchain;
  sufficient_size_ =
      later_fields_of(attr) == 0 ? leading_size_ : std::numeric_limits<std::uint32_t>::max();
}

bool Decoder::later_fields_fit(const std::byte* data, std::uint32_t size) const noexcept {
  return size >= leading_size_ &&
         walk(*this, later_fields_of(attr_), Bytes(data, size).subspan(leading_size_), 0).broken ==
             0;
}

Result<void> Decoder::check_sample(Record record) const {
  const auto malformed = [&](const std::string& what) {
    return Error{.code = Errc::malformed_data,
                 .cause = "a sample of " + std::to_string(record.size()) + " bytes " + what};
  };
  if (record.size() < leading_size_) {
    return malformed("is too short for its fields, which take " + std::to_string(leading_size_));
  }
  const Walk walked = walk(*this, later_fields_of(attr_), after(record.bytes(), leading_size_), 0);
  if (walked.broken == 0) return {};
  return malformed(std::string("is too short for its PERF_SAMPLE_") +
                   sample_field_names[std::countr_zero(walked.broken)]);
}

Bytes Sample::later(std::uint64_t which) const {
  const Bytes rest = record_.bytes().subspan(decoder_->leading_size_);
  return walk(*decoder_, later_fields_of(decoder_->attr_), rest, which).found;
}

std::uint64_t Sample::later_word(std::uint64_t which) const {
  const Words words(later(which), decoder_->order_);
  return words.empty() ? 0 : words[0];
}

ReadValues Sample::read_values() const {
  return ReadValues::parse(later(field::read), decoder_->attr_.read_format, decoder_->order_)
      .value_or(ReadValues{});
}

Words Sample::later_entries(const Decoder* decoder, Record record) {
  return Words(after(Sample(decoder, record).later(field::callchain), 8), decoder->order_);
}

Bytes Sample::raw() const { return after(later(field::raw), 4); }

BranchStack Sample::branches() const {
  const std::endian order = decoder_->order_;
  const std::uint64_t format = decoder_->attr_.branch_sample_type;
  Bytes rest = after(later(field::branch_stack), 8);
  std::optional<std::uint64_t> index;
  if ((format & wire::branch_sample::hw_index) != 0 && !rest.empty()) {
    index = load<std::uint64_t>(rest.data(), order);
    rest = rest.subspan(8);
  }
  const std::size_t count = rest.size() / ((format & wire::branch_sample::counters) != 0 ? 32 : 24);
  return {Words(rest.first(count * 24), order), Words(rest.subspan(count * 24), order), index};
}

Registers Sample::user_registers() const {
  return registers_in(later(field::regs_user), decoder_->attr_.sample_regs_user, decoder_->order_);
}

Registers Sample::interrupt_registers() const {
  const Registers tagged =
      registers_in(later(field::regs_intr), decoder_->attr_.sample_regs_intr, decoder_->order_);
  // The tag is the task's even when the registers are those of its 64-bit kernel.
  const bool of_wide_kernel =
      cpu_mode() == CpuMode::kernel &&
      std::ranges::any_of(tagged.values(), [](std::uint64_t value) { return value >> 32 != 0; });
  return of_wide_kernel ? Registers(RegisterAbi::bits64, tagged.mask(), tagged.values()) : tagged;
}

Bytes Sample::user_stack() const {
  const Bytes bytes = later(field::stack_user);
  if (bytes.size() < 16) return {};
  const auto filled = load<std::uint64_t>(bytes.last(8).data(), decoder_->order_);
  return bytes.subspan(8, std::min<std::uint64_t>(filled, bytes.size() - 16));
}

std::uint64_t Sample::weight() const {
  return has(field::weight_struct) ? weights().first : later_word(field::weight);
}

Weights Sample::weights() const {
  // The kernel orders the parts by byte order, so that each has one place in the word.
  const std::uint64_t word = has(field::weight_struct) ? later_word(field::weight) : 0;
  return {static_cast<std::uint32_t>(word), static_cast<std::uint16_t>(word >> 32),
          static_cast<std::uint16_t>(word >> 48)};
}

std::uint64_t Sample::data_source() const { return later_word(field::data_src); }
std::uint64_t Sample::transaction() const { return later_word(field::transaction); }
std::uint64_t Sample::physical_address() const { return later_word(field::phys_addr); }
std::uint64_t Sample::cgroup() const { return later_word(field::cgroup); }
std::uint64_t Sample::data_page_size() const { return later_word(field::data_page_size); }
std::uint64_t Sample::code_page_size() const { return later_word(field::code_page_size); }
Bytes Sample::aux() const { return after(later(field::aux), 8); }

}  // namespace pmu64
