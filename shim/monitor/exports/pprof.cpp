#include "pprof.hpp"

#include <set>

#include "utf8.hpp"

#ifdef PMU64_HAS_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

namespace pmu64::monitor {
namespace {

// The three kinds of protobuf field that the format has.
class Message {
 public:
  Message& number(int field, std::uint64_t value) {
    varint(field << 3);
    varint(value);
    return *this;
  }
  Message& bytes(int field, std::string_view value) {
    varint(field << 3 | 2);
    varint(value.size());
    encoded += value;
    return *this;
  }
  Message& numbers(int field, const std::vector<std::uint64_t>& values) {
    Message packed;
    for (const std::uint64_t value : values) packed.varint(value);
    return bytes(field, packed.encoded);
  }

  std::string encoded;

 private:
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) encoded += static_cast<char>(value | 0x80);
    encoded += static_cast<char>(value);
  }
};

// The fields' numbers in profile.proto.
namespace in_profile {
enum { sample_type = 1, sample, mapping, location, function, string_table };
enum { duration_nanos = 10, default_sample_type = 14 };
}  // namespace in_profile
namespace in_value_type {
enum { type = 1, unit };
}
namespace in_sample {
enum { location_id = 1, value, label };
}
namespace in_label {
enum { key = 1, text };
}
namespace in_mapping {
enum { id = 1, memory_limit = 3, filename = 5, has_functions = 7, has_inline_frames = 10 };
}
namespace in_location {
enum { id = 1, mapping_id, address, line };
}
namespace in_line {
enum { function_id = 1, line };
}
namespace in_function {
enum { id = 1, name, filename = 4 };
}

class Writer {
 public:
  Writer() { text(""); }

  // The number of a string. A repeated field's parts need not follow each other.
  std::uint64_t text(std::string_view string) {
    const auto [known, is_new] = strings_.try_emplace(std::string(string), strings_.size());
    if (is_new) profile.bytes(in_profile::string_table, valid_utf8(string));
    return known->second;
  }

  template <class Fill>
  void add(int field, Fill fill) {
    Message part;
    fill(part);
    profile.bytes(field, part.encoded);
  }

  void add_sample_type(const std::string& type, const char* unit) {
    add(in_profile::sample_type, [&](Message& message) {
      message.number(in_value_type::type, text(type));
      message.number(in_value_type::unit, text(unit));
    });
  }

  void add_location(std::uint64_t id, const SampleTable::Place& place) {
    add(in_profile::location, [&](Message& location) {
      location.number(in_location::id, id);
      if (!place.object.empty()) location.number(in_location::mapping_id, mapping(place.object));
      // A profile gets passed on, and must not tell where the kernel lies.
      if (!place.in_kernel) location.number(in_location::address, place.offset);
      for (const SampleTable::Line& line : place.lines) {
        Message entry;
        entry.number(in_line::function_id, function(line));
        entry.number(in_line::line, line.source.line);
        location.bytes(in_location::line, entry.encoded);
      }
    });
  }

  // Each starts at 0, so that an address is an offset in the file.
  std::uint64_t mapping(std::string_view object) {
    const auto [known, is_new] = mappings_.try_emplace(object, mappings_.size() + 1);
    const std::uint64_t id = known->second;
    if (!is_new) return id;
    add(in_profile::mapping, [&](Message& message) {
      message.number(in_mapping::id, id);
      message.number(in_mapping::memory_limit, UINT64_MAX);
      message.number(in_mapping::filename, text(object));
      // All is named already, so pprof need not look for the file.
      for (int has = in_mapping::has_functions; has <= in_mapping::has_inline_frames; ++has)
        message.number(has, 1);
    });
    return id;
  }

  Message profile;

 private:
  std::uint64_t function(const SampleTable::Line& line) {
    const std::pair key(text(line.function), text(line.source.path));
    const auto [known, is_new] = functions_.try_emplace(key, functions_.size() + 1);
    const std::uint64_t id = known->second;
    if (!is_new) return id;
    add(in_profile::function, [&](Message& message) {
      message.number(in_function::id, id);
      message.number(in_function::name, key.first);
      message.number(in_function::filename, key.second);
    });
    return id;
  }

  std::unordered_map<std::string, std::uint64_t> strings_;
  std::map<std::string_view, std::uint64_t> mappings_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> functions_;
};

std::string gzipped(const std::string& plain) {
#ifdef PMU64_HAS_ZLIB
  constexpr int gzip_window = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(plain.data()),
                  .avail_in = static_cast<uInt>(plain.size())};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const int outcome = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (outcome != Z_STREAM_END) Error{Errc::system, "cannot compress the profile"}.raise();
  return packed;
#else
  return plain;
#endif
}

}  // namespace

void PprofExport::add(const ResolvedSample& sample) {
  const SampleTable::Sample entry = table_.add(sample);
  std::vector<Sum>& sums = sums_[{entry.thread, entry.stack}];
  if (sums.size() <= entry.event) sums.resize(entry.event + 1);
  ++sums[entry.event].samples;
  sums[entry.event].period += entry.period;
  first_time_ = std::min(first_time_, entry.time);
  last_time_ = std::max(last_time_, entry.time);
}

std::string PprofExport::bytes() const {
  std::set<std::uint32_t> events;  // Those with samples.
  for (const auto& [where, sums] : sums_) {
    for (std::uint32_t event = 0; event < sums.size(); ++event) {
      if (sums[event].samples != 0) events.insert(event);
    }
  }
  if (events.empty()) events.insert(0);

  Writer out;
  for (const std::uint32_t event : events) {
    out.add_sample_type(events_[event].name + "_samples", "count");
    out.add_sample_type(events_[event].name, counts_time(events_[event]) ? "nanoseconds" : "count");
  }
  const std::uint64_t first_type = out.text(events_[*events.begin()].name);
  out.profile.number(in_profile::default_sample_type, first_type);
  if (!sums_.empty()) out.profile.number(in_profile::duration_nanos, last_time_ - first_time_);

  // pprof takes the first mapping for the program.
  const auto program = std::ranges::find_if(table_.places, [](const SampleTable::Place& place) {
    return place.object.starts_with('/') && place.object.find(".so") == std::string_view::npos;
  });
  if (program != table_.places.end()) out.mapping(program->object);
  for (std::size_t place = 0; place < table_.places.size(); ++place)
    out.add_location(place + 1, table_.places[place]);

  for (const auto& entry : sums_) {
    const SampleTable::Thread& thread = table_.threads[entry.first.first];
    std::vector<std::uint64_t> locations;
    for (auto at = entry.first.second; at != SampleTable::no_stack; at = table_.stacks[at].caller)
      locations.push_back(table_.stacks[at].place + 1);
    std::vector<std::uint64_t> values;
    for (const std::uint32_t event : events) {
      const Sum sum = event < entry.second.size() ? entry.second[event] : Sum{};
      values.insert(values.end(), {sum.samples, sum.period});
    }
    out.add(in_profile::sample, [&](Message& message) {
      message.numbers(in_sample::location_id, locations);
      message.numbers(in_sample::value, values);
      const auto add_label = [&](const char* key, std::string_view text) {
        Message label;
        label.number(in_label::key, out.text(key));
        label.number(in_label::text, out.text(text));
        message.bytes(in_sample::label, label.encoded);
      };
      add_label("comm", thread.command);
      add_label("pid", std::to_string(thread.pid));
      add_label("tid", std::to_string(thread.tid));
    });
  }
  return gzipped(out.profile.encoded);
}

}  // namespace pmu64::monitor
