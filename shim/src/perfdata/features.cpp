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

std::string_view text_of(Bytes bytes) {
  const std::string_view padded(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return padded.substr(0, padded.find('\0'));
}

// Yields zeros once the section has run out.
class SectionReader {
 public:
  SectionReader(Bytes bytes, std::endian order) : rest_(bytes), order_(order) {}

  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }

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

bool read_build_ids(Bytes section, std::endian order, Metadata& metadata) {
  while (const auto record = Record::parse(section, order)) {
    const auto body = decode<BuildIdBody>(record->body(), order);
    if (!body) return false;
    const std::string_view path = text_of(record->body().subspan(sizeof *body));
    const Bytes all = std::as_bytes(std::span(body->id));
    const std::size_t size = (record->misc() & build_id_has_size) != 0 ? body->size : all.size();
    const Bytes id = all.first(std::min(size, all.size()));
    if (path == kernel_file) {
      metadata.info.kernel_build_id.assign(id.begin(), id.end());
    } else {
      metadata.files.push_back({std::string(path), {id.begin(), id.end()}});
    }
    section = section.subspan(record->size());
  }
  return section.empty();
}

bool read_attachments(SectionReader in, Metadata& metadata) {
  while (in.ok() && !in.at_end()) {
    const std::string name(in.string());
    const Bytes contents = in.take(in.u32());
    metadata.attachments[name].assign(contents.begin(), contents.end());
  }
  return in.ok();
}

}  // namespace

void put_build_id(ByteBuilder& out, std::string_view path, Bytes id, CpuMode mode) {
  BuildIdBody body{.pid = -1};
  body.size = static_cast<std::uint8_t>(std::min(id.size(), body.id.size()));
  std::ranges::copy(id.first(body.size), std::as_writable_bytes(std::span(body.id)).begin());
  const std::size_t start = out.begin_record(file_record_type::build_id,
                                             build_id_has_size | static_cast<std::uint16_t>(mode));
  out.put(body);
  out.put_text(path);
  out.put_zeros(4);  // Records are a multiple of 8 bytes long.
  out.end_record(start);
}

void put_attachment(ByteBuilder& out, std::string_view name, Bytes contents) {
  put_string(out, name);
  out.put_u32(contents.size());
  out.put_bytes(contents);
}

std::map<std::uint32_t, ByteBuilder> encode_features(const Metadata& metadata) {
  const std::vector<RecordedEvent>& events = metadata.events;
  const RecordingInfo& info = metadata.info;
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
    put_build_id(sections[feature::build_id], kernel_file, info.kernel_build_id, CpuMode::kernel);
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
         number == feature::groups || number == feature::attachments;
}

bool decode_feature(std::uint32_t number, Bytes section, std::endian order, Metadata& metadata) {
  std::vector<RecordedEvent>& events = metadata.events;
  RecordingInfo& info = metadata.info;
  SectionReader in(section, order);
  switch (number) {
    case feature::event_names:
      return read_event_names(in, events);
    case feature::groups:
      return read_groups(in, events);
    case feature::command_line:
      return read_command_line(in, info.command_line);
    case feature::build_id:
      return read_build_ids(section, order, metadata);
    case feature::attachments:
      return read_attachments(in, metadata);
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
