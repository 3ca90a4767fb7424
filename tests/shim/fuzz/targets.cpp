#include "fuzz/targets.hpp"

#include <algorithm>

#include "pmu64/reflect.hpp"
#include "pmu64/ring.hpp"
#include "support/describe.hpp"

namespace pmu64::test {
namespace {

struct RingChoices {
  std::uint32_t sample_type;
  std::uint32_t branch_sample_type;
  std::uint8_t read_format;
  std::uint8_t switches;  // Overwrite, sample_id_all, records of the other byte order.
  std::uint8_t user_registers;
  std::uint8_t interrupt_registers;
  std::uint32_t head_error;
  std::uint64_t start;
  std::uint64_t sample_period;
};

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

// On a copy, so that AddressSanitizer sees a read past the record's end.
void decode_alone(const Decoder& decoder, Record record) {
  const std::vector copy(record.bytes().begin(), record.bytes().end());
  const Record alone(copy.data(), {record.type(), record.misc(), record.size()});
  promise(describe(decoder, alone) == describe(decoder, record), "a record's place is no matter");
  promise(record.type() != wire::record_type::sample ||
              decoder.sample(alone).has_value() == static_cast<bool>(decoder.check(alone)),
          "sample() and check() agree");
}

}  // namespace

void fuzz_ring(Bytes input) {
  const auto choices = decode<RingChoices>(input, std::endian::little);
  if (!choices) return;
  constexpr std::size_t data_size = 512;
  const Bytes data =
      input.subspan(sizeof *choices, std::min(input.size() - sizeof *choices, data_size));
  const bool overwrite = (choices->switches & 1) != 0;
  const Decoder decoder({.sample_period = choices->sample_period,
                         .sample_type = choices->sample_type,
                         .read_format = choices->read_format,
                         .flags = (choices->switches & 2) != 0 ? wire::attr_flag::sample_id_all : 0,
                         .branch_sample_type = choices->branch_sample_type,
                         .sample_regs_user = choices->user_registers,
                         .sample_regs_intr = std::uint64_t{choices->interrupt_registers} << 56},
                        (choices->switches & 4) != 0 ? std::endian::big : std::endian::little);

  std::vector<std::uint64_t> words((sizeof(wire::MmapPage) + data_size) / 8);
  const auto memory = std::as_writable_bytes(std::span(words));
  const std::uint64_t tail = overwrite ? -std::uint64_t{data.size()} : choices->start;
  const wire::MmapPage page{.data_head = tail + (overwrite ? 0 : data.size()) + choices->head_error,
                            .data_tail = tail,
                            .data_offset = sizeof page,
                            .data_size = data_size};
  std::memcpy(memory.data(), &page, sizeof page);
  for (std::size_t i = 0; i < data.size(); ++i)
    memory[sizeof page + (tail + i) % data_size] = data[i];

  Ring ring = Ring::attach(memory, overwrite ? RingMode::overwrite : RingMode::forward).value();
  std::size_t delivered = 0;
  const auto visit = [&](Record record) {
    delivered += record.size();
    decode_alone(decoder, record);
  };
  const bool whole = static_cast<bool>(ring.drain(visit));
  promise(delivered <= data_size, "no byte comes twice");
  promise(!whole || choices->head_error != 0 || delivered == data.size(), "no loss is silent");
  delivered = 0;
  promise(ring.drain(visit) && delivered == 0, "a drained ring is empty");
}

void fuzz_event_names(Bytes input, const EventSources& sources) {
  const auto groups =
      parse_events({reinterpret_cast<const char*>(input.data()), input.size()}, sources);
  if (!groups) return promise(!groups.error().cause.empty(), "an error has a cause");
  promise(!groups->empty(), "a list has a group");
  for (const EventGroup& group : *groups) {
    promise(!group.empty(), "a group has an event");
    for (const EventSpec& spec : group) promise(!spec.name.empty(), "an event has a name");
  }
}

}  // namespace pmu64::test
