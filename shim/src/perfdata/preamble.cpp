#include "preamble.hpp"

#include <algorithm>
#include <bit>

#include "format.hpp"
#include "pmu64/event_spec.hpp"

namespace pmu64::perfdata {
namespace {

constexpr std::uint32_t first_attr_size = 64;
constexpr std::uint32_t max_attr_size = 4096;

using FeatureBits = std::array<std::uint64_t, 4>;

// A 32-bit big-endian perf stores the bits in 32-bit words, so that each u64 has its halves
// exchanged. Nothing marks such a file, but nearly every feature has a number below 32.
FeatureBits in_u64_words(FeatureBits bits, std::endian order) {
  const auto low = static_cast<std::uint32_t>(bits[0]);
  if (order == std::endian::big && std::popcount(bits[0] >> 32) > std::popcount(low)) {
    for (std::uint64_t& word : bits) word = std::rotl(word, 32);
  }
  return bits;
}

std::string name_from_attr(const wire::EventAttr& attr) {
  static const std::vector<EventSpec> generic = [] {
    std::vector<EventSpec> specs;
    for (const std::string& name : generic_event_names()) {
      if (auto spec = parse_event(name)) specs.push_back(*spec);
    }
    return specs;
  }();
  for (const EventSpec& spec : generic) {
    if (spec.attr.type == attr.type && spec.attr.config == attr.config) return spec.name;
  }
  return "type=" + std::to_string(attr.type) + "/config=" + std::to_string(attr.config);
}

class PreambleReader {
 public:
  explicit PreambleReader(Input& input) : input_(input) {}

  Result<Preamble> read() && {
    const auto size = read_signature();
    if (!size) return size.error();
    preamble_.is_pipe_layout = *size == sizeof(Signature);
    if (auto done = preamble_.is_pipe_layout ? read_pipe() : read_file(*size); !done) {
      return done.error();
    }
    if (events().empty()) return malformed("describes no event");
    for (const auto& [number, section] : pipe_features_) apply_feature(number, section);
    for (RecordedEvent& event : events()) {
      if (event.name.empty()) event.name = name_from_attr(event.attr);
    }
    return std::move(preamble_);
  }

 private:
  std::vector<RecordedEvent>& events() { return preamble_.metadata.events; }
  std::endian order() const { return preamble_.order; }

  Error cut_off(const std::string& part) const {
    const std::uint64_t end =
        input_.file_size().value_or(input_.position() + input_.available().size());
    return malformed("is cut off at byte " + std::to_string(end) + ", before the end of " + part);
  }

  // Valid until the input is next used.
  Result<Bytes> take(std::uint64_t size, const std::string& part) {
    if (size > max_feature_bytes) return malformed("claims over 64 MiB for " + part);
    const auto length = static_cast<std::size_t>(size);
    if (auto filled = input_.fill(length); !filled) return filled.error();
    if (input_.available().size() < length) return cut_off(part);
    const Bytes bytes = input_.available().first(length);
    input_.consume(length);
    return bytes;
  }

  Result<Bytes> take(Section section, const std::string& part) {
    if (section.offset > *input_.file_size()) return cut_off(part);
    input_.seek(section.offset,
                section.offset + std::min<std::uint64_t>(section.size, max_feature_bytes));
    return take(section.size, part);
  }

  Result<std::uint64_t> read_signature() {
    if (auto filled = input_.fill(sizeof(Signature)); !filled) return filled.error();
    const Bytes start = input_.available();
    if (start.empty()) return malformed("is empty");
    const std::string_view text(reinterpret_cast<const char*>(start.data()),
                                std::min<std::size_t>(start.size(), sizeof magic));
    if (text == "PERFFILE" || text == "ELIFFREP") {
      return Error{Errc::not_supported, "version 1 of perf.data (PERFFILE) is not supported"};
    }
    const bool big = std::string_view("2ELIFREP").starts_with(text);
    if (!big && !std::string_view("PERFILE2").starts_with(text)) {
      return malformed("is not a perf.data file: it does not start with PERFILE2");
    }
    preamble_.order = big ? std::endian::big : std::endian::little;
    const auto bytes = take(sizeof(Signature), "the header");
    if (!bytes) return bytes.error();
    return decode<Signature>(*bytes, order())->size;
  }

  // Of any perf version: a shorter attr is extended with zeros, and a longer one is cut.
  Result<void> add_event(Bytes attr, Bytes ids) {
    total_ids_ += ids.size() / 8;
    if (events().size() == max_events || total_ids_ > max_ids) {
      return malformed("has over " + std::to_string(max_events) + " events or " +
                       std::to_string(max_ids) + " event ids");
    }
    std::array<std::byte, sizeof(wire::EventAttr)> whole{};
    std::copy_n(attr.begin(), std::min(attr.size(), whole.size()), whole.begin());
    RecordedEvent event{.attr = *decode<wire::EventAttr>(whole, order())};
    for (const std::uint64_t id : Words(ids, order())) event.ids.push_back(id);
    std::erase(event.ids, 0);  // Padding: the kernel counts from 1.
    events().push_back(std::move(event));
    return {};
  }

  void apply_feature(std::uint32_t number, Bytes section) {
    if (decode_feature(number, section, order(), preamble_.metadata) || preamble_.damage) return;
    preamble_.damage = malformed("has a damaged section for feature " + std::to_string(number));
  }

  Result<void> read_file(std::uint64_t header_size) {
    if (header_size < sizeof(FileHeader)) {
      return malformed("has a header of " + std::to_string(header_size) + " bytes instead of 104");
    }
    if (!input_.file_size()) {
      return Error{Errc::not_supported, "was recorded to a file, so it cannot be read from a pipe",
                   "name the file, or record with -o -"};
    }
    const auto bytes = take({0, sizeof(FileHeader)}, "the header");
    if (!bytes) return bytes.error();
    const FileHeader header = *decode<FileHeader>(*bytes, order());
    if (header.data.offset < sizeof header ||
        header.data.size > Input::unbounded - header.data.offset) {
      return malformed("has a header that puts the records in an impossible place");
    }

    std::vector<std::uint32_t> features;
    const FeatureBits bits = in_u64_words(header.features, order());
    for (std::uint32_t number = 0; number < 64 * bits.size(); ++number) {
      if ((bits[number / 64] >> (number % 64) & 1) == 0) continue;
      if (auto supported = check_supported(number); !supported) return supported;
      features.push_back(number);
    }
    if (auto attrs = read_attrs(header); !attrs) return attrs;
    if (header.data.size > 0) {
      preamble_.data_end = header.data.offset + header.data.size;
      if (auto done = read_features(features); !done) preamble_.damage = done.error();
    }
    input_.seek(header.data.offset, preamble_.data_end.value_or(Input::unbounded));
    return {};
  }

  Result<void> read_attrs(const FileHeader& header) {
    const std::uint64_t entry_size = header.attr_entry_size;
    if (entry_size < first_attr_size + sizeof(Section) || entry_size > max_attr_size) {
      return malformed("has events of an impossible size, " + std::to_string(entry_size) +
                       " bytes");
    }
    const auto bytes = take(header.attrs, "the events");
    if (!bytes) return bytes.error();
    const std::vector<std::byte> table(bytes->begin(), bytes->end());
    const auto step = static_cast<std::size_t>(entry_size);
    for (Bytes rest = table; rest.size() >= step; rest = rest.subspan(step)) {
      const Bytes attr = rest.first(step - sizeof(Section));
      const auto ids = take(*decode<Section>(rest.subspan(attr.size()), order()), "the event ids");
      if (!ids) return ids.error();
      if (auto added = add_event(attr, *ids); !added) return added;
    }
    return {};
  }

  Result<void> read_features(const std::vector<std::uint32_t>& numbers) {
    const std::string part = "the sections that follow the records";
    std::uint64_t entry = *preamble_.data_end;
    for (const std::uint32_t number : numbers) {
      const auto place = take({entry, sizeof(Section)}, part);
      if (!place) return place.error();
      entry += sizeof(Section);
      const Section section = *decode<Section>(*place, order());
      const std::uint64_t size = *input_.file_size();
      if (section.offset > size || section.size > size - section.offset) return cut_off(part);
      if (!is_decoded(number)) continue;
      const auto bytes = take(section, part);
      if (!bytes) return bytes.error();
      apply_feature(number, *bytes);
    }
    return {};
  }

  // Here the events and features come as the first records.
  Result<void> read_pipe() {
    while (true) {
      const auto next = input_.peek_record(order());
      if (!next) return next.error();
      if (!*next) return events().empty() ? cut_off("the events") : Result<void>();
      const Record record = **next;
      const Bytes body = record.body();
      const std::uint32_t type = record.type();
      if (type != file_record_type::attr && type != file_record_type::feature &&
          type != file_record_type::tracing_data) {
        return {};
      }
      if (body.size() < (type == file_record_type::tracing_data ? 4 : 8)) {
        return malformed("has a damaged header record at byte " +
                         std::to_string(input_.position()));
      }
      input_.consume(record.size());
      if (auto applied = apply_header_record(type, body); !applied) return applied;
    }
  }

  Result<void> apply_header_record(std::uint32_t type, Bytes body) {
    if (type == file_record_type::attr) {
      const auto size = load<std::uint32_t>(&body[offsetof(wire::EventAttr, size)], order());
      if (size < first_attr_size || size > body.size()) {
        return malformed("has an event of an impossible size, " + std::to_string(size) + " bytes");
      }
      return add_event(body.first(size), body.subspan(size));
    }
    if (type == file_record_type::tracing_data) {
      const auto bytes = take(load<std::uint32_t>(body.data(), order()), "the tracepoint formats");
      if (!bytes) return bytes.error();
      apply_feature(feature::tracing_data, *bytes);
      return {};
    }
    const auto number = static_cast<std::uint32_t>(load<std::uint64_t>(body.data(), order()));
    if (is_decoded(number)) pipe_features_[number].assign(body.begin() + 8, body.end());
    return check_supported(number);
  }

  Input& input_;
  Preamble preamble_;
  // Applied last, since perf 4.x sends the names of the events before the events.
  std::map<std::uint32_t, std::vector<std::byte>> pipe_features_;
  std::uint64_t total_ids_ = 0;
};

}  // namespace

Result<Preamble> read_preamble(Input& input) { return PreambleReader(input).read(); }

}  // namespace pmu64::perfdata
