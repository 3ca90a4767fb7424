#include "features.hpp"

#include <algorithm>

#include "format.hpp"
#include "pmu64/record.hpp"

namespace pmu64::perfdata {
namespace {

constexpr std::string_view kernel_file = "[kernel.kallsyms]";
constexpr std::size_t max_arguments = 1 << 20;

struct TextFeature {
  std::uint32_t number;
  std::string RecordingInfo::* member;
};
constexpr TextFeature text_features[] = {{feature::hostname, &RecordingInfo::hostname},
                                         {feature::os_release, &RecordingInfo::os_release},
                                         {feature::version, &RecordingInfo::writer_version},
                                         {feature::architecture, &RecordingInfo::architecture}};

void put_string(ByteBuilder& out, std::string_view text) {
  out.put_u32(ByteBuilder::padded_size(text));
  out.put_text(text);
}

void put_event_names(ByteBuilder& out, const std::vector<RecordedEvent>& events) {
  out.put_u32(events.size());
  out.put_u32(events.front().attr.size);
  for (const RecordedEvent& event : events) {
    out.put_bytes(std::as_bytes(std::span(&event.attr, 1)).first(event.attr.size));
    out.put_u32(event.ids.size());
    put_string(out, event.name);
    out.put_bytes(std::as_bytes(std::span(event.ids)));
  }
}

void put_kernel_build_id(ByteBuilder& out, Bytes id) {
  BuildIdBody body{.pid = -1};
  body.size = static_cast<std::uint8_t>(std::min(id.size(), body.id.size()));
  std::memcpy(body.id.data(), id.data(), body.size);
  const std::size_t start = out.begin_record(
      file_record_type::build_id, build_id_has_size | static_cast<std::uint16_t>(CpuMode::kernel));
  out.put(body);
  out.put_text(kernel_file);
  out.end_record(start);
}

std::string_view text_of(Bytes bytes) {
  const std::string_view padded(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return padded.substr(0, padded.find('\0'));
}

// Yields zeros once the section has run out.
class SectionReader {
 public:
  SectionReader(Bytes bytes, std::endian order) : rest_(bytes), order_(order) {}

  bool ok() const { return ok_; }

  Bytes take(std::uint64_t size) {
    ok_ = ok_ && size <= rest_.size();
    const Bytes taken = rest_.first(ok_ ? static_cast<std::size_t>(size) : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  std::uint32_t u32() {
    const Bytes bytes = take(4);
    return ok_ ? load<std::uint32_t>(bytes.data(), order_) : 0;
  }
  std::string_view string() { return text_of(take(u32())); }

 private:
  Bytes rest_;
  std::endian order_;
  bool ok_ = true;
};

bool read_event_names(SectionReader in, std::vector<RecordedEvent>& events) {
  if (in.u32() != events.size()) return false;
  const std::uint32_t attr_size = in.u32();
  for (RecordedEvent& event : events) {
    in.take(attr_size);
    const std::uint64_t ids = in.u32();
    event.name = in.string();
    in.take(ids * 8);
  }
  return in.ok();
}

bool read_groups(SectionReader in, std::vector<RecordedEvent>& events) {
  for (std::uint32_t groups = in.u32(); groups > 0; --groups) {
    in.string();
    const std::uint32_t leader = in.u32();
    const std::uint32_t members = in.u32();
    if (leader >= events.size() || members == 0 || members > events.size() - leader) return false;
    events[leader].followers = members - 1;
  }
  return in.ok();
}

bool read_command_line(SectionReader in, std::vector<std::string>& arguments) {
  const std::uint32_t count = in.u32();
  if (count > max_arguments) return false;
  arguments.clear();
  while (in.ok() && arguments.size() < count) arguments.emplace_back(in.string());
  return in.ok();
}

bool read_kernel_build_id(Bytes section, std::endian order, std::vector<std::byte>& id) {
  while (const auto record = Record::parse(section, order)) {
    const auto body = decode<BuildIdBody>(record->body(), order);
    if (!body) return false;
    if (text_of(record->body().subspan(sizeof *body)) == kernel_file) {
      const Bytes all = std::as_bytes(std::span(body->id));
      const std::size_t size = (record->misc() & build_id_has_size) != 0 ? body->size : all.size();
      const Bytes used = all.first(std::min(size, all.size()));
      id.assign(used.begin(), used.end());
    }
    section = section.subspan(record->size());
  }
  return section.empty();
}

}  // namespace

std::map<std::uint32_t, ByteBuilder> encode_features(const Metadata& metadata) {
  const auto& [events, info] = metadata;
  std::map<std::uint32_t, ByteBuilder> sections;
  // Even an empty host name: by that bit perf tells the word size of a foreign feature bitmap.
  for (const auto& [number, member] : text_features) put_string(sections[number], info.*member);
  put_event_names(sections[feature::event_names], events);

  sections[feature::command_line].put_u32(info.command_line.size());
  for (const auto& argument : info.command_line) {
    put_string(sections[feature::command_line], argument);
  }
  if (info.cpus_online > 0) {
    sections[feature::cpu_counts].put(std::array{info.cpus_available, info.cpus_online});
  }
  if (!info.tracing_data.empty()) sections[feature::tracing_data].put_bytes(info.tracing_data);
  if (!info.kernel_build_id.empty()) {
    put_kernel_build_id(sections[feature::build_id], info.kernel_build_id);
  }

  const auto leads = [](const RecordedEvent& event) { return event.followers > 0; };
  if (const auto count = std::ranges::count_if(events, leads); count > 0) {
    ByteBuilder& groups = sections[feature::groups];
    groups.put_u32(static_cast<std::size_t>(count));
    for (std::size_t index = 0; index < events.size(); ++index) {
      if (!leads(events[index])) continue;
      put_string(groups, "{anon_group}");
      groups.put_u32(index);
      groups.put_u32(events[index].followers + 1);
    }
  }
  return sections;
}

bool is_decoded(std::uint32_t number) {
  return (number >= feature::tracing_data && number <= feature::cpu_counts) ||
         number == feature::command_line || number == feature::event_names ||
         number == feature::groups;
}

bool decode_feature(std::uint32_t number, Bytes section, std::endian order, Metadata& metadata) {
  auto& [events, info] = metadata;
  SectionReader in(section, order);
  switch (number) {
    case feature::event_names:
      return read_event_names(in, events);
    case feature::groups:
      return read_groups(in, events);
    case feature::command_line:
      return read_command_line(in, info.command_line);
    case feature::build_id:
      return read_kernel_build_id(section, order, info.kernel_build_id);
    case feature::tracing_data:
      info.tracing_data.assign(section.begin(), section.end());
      break;
    case feature::cpu_counts:
      info.cpus_available = in.u32();
      info.cpus_online = in.u32();
      break;
    default:
      for (const TextFeature& text : text_features) {
        if (text.number == number) info.*text.member = in.string();
      }
  }
  return in.ok();
}

Result<void> check_supported(std::uint32_t number) {
  // Not feature 27, compression: perf stat record sets it in files that are not compressed.
  if (number == feature::directory) {
    return Error{Errc::not_supported,
                 "a recording in several files (perf record --threads) is not supported",
                 "record without --threads"};
  }
  return {};
}

}  // namespace pmu64::perfdata
