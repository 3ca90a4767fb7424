#include <algorithm>
#include <deque>
#include <utility>

#include "event_index.hpp"
#include "features.hpp"
#include "file_io.hpp"
#include "format.hpp"
#include "pmu64/perf_data_writer.hpp"
#include "pmu64/sampler.hpp"

namespace pmu64 {

using perfdata::ByteBuilder;
using perfdata::Section;

namespace {

// Small enough to stay in the cache between the ring and the file.
constexpr std::size_t block_size = std::size_t{128} * 1024;
// The most that a compressed record carries, and more than any expands to.
constexpr std::size_t max_compressed_size = 0xff00;
constexpr std::uint32_t max_expanded_size = 4 * block_size;
constexpr std::size_t max_name_size = 4096;

// perf refuses an attr that is larger than its own, so use the oldest size that loses nothing.
std::uint32_t smallest_attr_size(const std::vector<RecordedEvent>& events) {
  std::size_t size = offsetof(wire::EventAttr, aux_sample_size);
  for (const RecordedEvent& event : events) {
    const Words words(std::as_bytes(std::span(&event.attr, 1)));
    for (std::uint32_t index = 0; index < words.size(); ++index) {
      if (words[index] != 0) size = std::max(size, std::size_t{8} * (index + 1));
    }
  }
  return static_cast<std::uint32_t>(size);
}

Bytes attr_bytes(const RecordedEvent& event) {
  return std::as_bytes(std::span(&event.attr, 1)).first(event.attr.size);
}

}  // namespace

struct PerfDataWriter::State {
  std::int32_t descriptor = -1;
  sys::Descriptor owned;
  bool is_file = true;
  std::size_t trailer_size = 0;
  std::map<std::uint32_t, ByteBuilder> features;
  std::uint64_t features_size = 0;  // With their table.
  perfdata::FileHeader header{};

  Compressor compressor;
  ByteBuilder to_compress;
  ByteBuilder pending;
  std::uint64_t written = 0;
  // The ends of recent blocks, back to one that leaves room for the features in what is written.
  std::deque<std::uint64_t> block_ends;
  bool round_has_records = false;
  std::optional<Error> failure;
  // perf takes a --time in percent only if the file says when its samples begin and end.
  std::size_t time_offset = 0;  // In a sample; 0 if it has no time.
  std::array<std::uint64_t, 2> sample_times{~std::uint64_t{0}, 0};

  // Where the kernel's records, and those made up like them, are collected.
  ByteBuilder& records() { return compressor ? to_compress : pending; }

  void compress() {
    if (to_compress.size() == 0) return;
    for (Bytes rest = compressor(to_compress.bytes()); !rest.empty();) {
      const Bytes piece = rest.first(std::min(rest.size(), max_compressed_size));
      const std::size_t start = pending.begin_record(file_record_type::compressed);
      pending.put_bytes(piece);
      pending.end_record(start);
      rest = rest.subspan(piece.size());
    }
    to_compress.clear();
  }

  void measure_features() {
    features_size = 0;
    for (const auto& entry : features) features_size += sizeof(Section) + entry.second.size();
  }

  Result<void> write_pending() {
    auto done = sys::write_all(descriptor, pending.bytes(),
                               is_file ? std::optional(written) : std::nullopt);
    if (!done) return done;
    written += pending.size();
    pending.clear();
    return {};
  }

  Result<void> start_file(const std::vector<RecordedEvent>& events) {
    std::uint64_t ids_size = 0;
    for (const RecordedEvent& event : events) ids_size += 8 * event.ids.size();
    header.signature = {perfdata::magic, sizeof header};
    header.attr_entry_size = events.front().attr.size + sizeof(Section);
    header.attrs = {sizeof header + ids_size, events.size() * header.attr_entry_size};
    header.data.offset = header.attrs.offset + header.attrs.size;
    measure_features();

    pending.put(header);
    for (const RecordedEvent& event : events) {
      pending.put_bytes(std::as_bytes(std::span(event.ids)));
    }
    Section ids{sizeof header, 0};
    for (const RecordedEvent& event : events) {
      ids = {ids.offset + ids.size, 8 * event.ids.size()};
      pending.put_bytes(attr_bytes(event));
      pending.put(ids);
    }
    return write_pending();
  }

  Result<void> start_pipe(const std::vector<RecordedEvent>& events) {
    pending.put(perfdata::Signature{perfdata::magic, sizeof(perfdata::Signature)});
    for (const RecordedEvent& event : events) {
      const std::size_t start = pending.begin_record(file_record_type::attr);
      pending.put_bytes(attr_bytes(event));
      // Before 6.6, perf looks for the ids after an attr of its own size. Later ones see ids of 0.
      pending.put_zeros(sizeof event.attr - event.attr.size);
      pending.put_bytes(std::as_bytes(std::span(event.ids)));
      if (pending.end_record(start)) continue;
      return Error{Errc::limit_reached, event.name + " is on too many threads and CPUs for a pipe",
                   "write to a file"};
    }
    for (const auto& [number, section] : features) put_pipe_feature(number, section.bytes());
    if (const auto ids = features.find(perfdata::feature::build_id); ids != features.end()) {
      pending.put_bytes(ids->second.bytes());
    }
    return write_pending();
  }

  void put_pipe_feature(std::uint32_t number, Bytes section) {
    const std::size_t padding = -section.size() % 8;
    // In a pipe, each entry of this section is a record of its own, which must follow the header.
    if (number == perfdata::feature::build_id) return;
    if (number == perfdata::feature::tracing_data) {
      const std::size_t start = pending.begin_record(file_record_type::tracing_data);
      pending.put(
          std::array<std::uint32_t, 2>{static_cast<std::uint32_t>(section.size() + padding)});
      pending.end_record(start);
      pending.put_bytes(section);
      return pending.put_zeros(padding);
    }
    // perf does not swap these records, so on a little-endian workstation it would refuse the pipe.
    if constexpr (std::endian::native == std::endian::big) return;
    const std::size_t start = pending.begin_record(file_record_type::feature);
    pending.put(std::uint64_t{number});
    pending.put_bytes(section);
    pending.put_zeros(padding);
    pending.end_record(start);  // One that is too large is left out; readers do without it.
  }

  // Appends the features to records that end at `data_end`, and points the header at both.
  Result<void> seal(std::uint64_t data_end) {
    // What stays of the pending records is written again: a failed write may have stored none.
    written = std::min(written, data_end);
    pending.keep_first(static_cast<std::size_t>(data_end - written));
    header.data.size = data_end - header.data.offset;
    if (const auto times = features.find(perfdata::feature::sample_times);
        times != features.end()) {
      times->second.clear();
      times->second.put(std::array{std::min(sample_times[0], sample_times[1]), sample_times[1]});
    }
    Section section{data_end + features.size() * sizeof(Section), 0};
    for (const auto& [number, content] : features) {
      // u64 words on every target: perf on a 64-bit big-endian machine reads no others.
      header.features[number / 64] |= std::uint64_t{1} << (number % 64);
      section = {section.offset + section.size, content.size()};
      pending.put(section);
    }
    for (const auto& entry : features) pending.put_bytes(entry.second.bytes());
    if (auto done = write_pending(); !done) return done;
    return sys::write_all(descriptor, std::as_bytes(std::span(&header, 1)), 0);
  }

  // The disk is full: the last records give way to the features, so that the file is whole.
  void salvage() {
    const auto size = sys::regular_file_size(descriptor);
    if (!size || !*size) return;
    features.erase(perfdata::feature::attachments);  // Samples are worth more.
    measure_features();
    header.features = {};
    std::uint64_t end = written;
    for (Bytes rest = pending.bytes(); const auto record = Record::parse(rest);) {
      block_ends.push_back(end += record->size());
      rest = rest.subspan(record->size());
    }
    const auto fits = [&](std::uint64_t data_end) { return data_end + features_size <= **size; };
    const auto last = std::find_if(block_ends.rbegin(), block_ends.rend(), fits);
    if (last != block_ends.rend() && seal(*last)) (void)sys::truncate(descriptor, written);
  }

  void fail(const Error& error) {
    failure = error;
    if (is_file) salvage();
    pending.clear();
  }

  void flush() {
    if (failure) return pending.clear();
    // So that salvage() can always keep something: a file without records looks unfinished.
    if (const auto first = Record::parse(pending.bytes()); first && block_ends.empty())
      block_ends.push_back(written + first->size());
    if (auto done = write_pending(); !done) return fail(done.error());
    block_ends.push_back(written);
    while (block_ends.size() > 1 && block_ends[1] + features_size <= written) {
      block_ends.pop_front();
    }
  }

  void added() {
    round_has_records = true;
    if (to_compress.size() >= block_size) compress();
    if (pending.size() >= block_size) flush();
  }

  void end_made_up_record(std::size_t start) {
    records().put_zeros(trailer_size);
    records().end_record(start);
    added();
  }

  Result<void> outcome() const { return failure ? *failure : Result<void>(); }
};

std::vector<RecordedEvent> recorded_events(const Sampler& sampler) {
  std::vector<RecordedEvent> events;
  for (std::uint32_t index = 0; index < sampler.size(); ++index) {
    const auto ids = sampler.ids(index);
    events.push_back(
        {sampler.spec(index).name, sampler.spec(index).attr, {ids.begin(), ids.end()}});
  }
  return events;
}

Result<PerfDataWriter> PerfDataWriter::create(const std::string& path,
                                              std::vector<RecordedEvent> events,
                                              RecordingInfo info) {
  auto file = sys::create_file(path);
  if (!file) return file.error();
  auto writer = attach(file->get(), PerfDataLayout::file, std::move(events), std::move(info));
  if (writer) writer->state_->owned = std::move(*file);
  return writer;
}

Result<PerfDataWriter> PerfDataWriter::attach(std::int32_t descriptor, PerfDataLayout layout,
                                              std::vector<RecordedEvent> events,
                                              RecordingInfo info) {
  if (events.empty()) return Error{Errc::invalid_argument, "a recording needs an event"};
  const std::uint32_t attr_size = smallest_attr_size(events);
  for (RecordedEvent& event : events) event.attr.size = attr_size;
  const perfdata::Metadata metadata{std::move(events), std::move(info)};

  auto state = std::make_unique<State>();
  state->descriptor = descriptor;
  state->is_file = layout == PerfDataLayout::file;
  state->trailer_size = perfdata::trailer_size(metadata.events.front().attr);
  state->features = encode_features(metadata);
  namespace field = wire::sample_field;
  if (const std::uint64_t fields = metadata.events.front().attr.sample_type;
      state->is_file && (fields & field::time) != 0) {
    state->time_offset =
        8 + 8 * std::popcount(fields & (field::identifier | field::ip | field::tid));
    state->features[perfdata::feature::sample_times].put(state->sample_times);
  }
  const auto started =
      state->is_file ? state->start_file(metadata.events) : state->start_pipe(metadata.events);
  if (!started) return started.error();
  return PerfDataWriter(std::move(state));
}

PerfDataWriter::PerfDataWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
PerfDataWriter::PerfDataWriter(PerfDataWriter&&) noexcept = default;
PerfDataWriter& PerfDataWriter::operator=(PerfDataWriter&&) noexcept = default;
PerfDataWriter::~PerfDataWriter() = default;

void PerfDataWriter::set_compressor(Compressor compressor, std::uint32_t level) {
  state_->compressor = std::move(compressor);
  // The version, 1 for zstd, the level, the ratio (unknown), and the buffer that a reader needs.
  ByteBuilder& section = state_->features[perfdata::feature::compression];
  section.put(std::array<std::uint32_t, 5>{0, 1, level, 0, max_expanded_size});
  state_->measure_features();
  if (!state_->is_file) state_->put_pipe_feature(perfdata::feature::compression, section.bytes());
}

void PerfDataWriter::add_file(const RecordedFile& file) {
  ByteBuilder& out =
      state_->is_file ? state_->features[perfdata::feature::build_id] : state_->pending;
  perfdata::put_build_id(out, file.path, file.build_id, CpuMode::user);
  state_->measure_features();
}

void PerfDataWriter::add_attachment(std::string_view name, Bytes contents) {
  if (!state_->is_file) return;
  perfdata::put_attachment(state_->features[perfdata::feature::attachments], name, contents);
  state_->measure_features();
}

void PerfDataWriter::add(Record record) {
  if (const std::size_t at = state_->time_offset;
      at != 0 && record.type() == wire::record_type::sample && record.size() >= at + 8) {
    auto& [first, last] = state_->sample_times;
    const auto time = load<std::uint64_t>(&record.bytes()[at]);
    first = std::min(first, time);
    last = std::max(last, time);
  }
  state_->records().put_bytes(record.bytes());
  state_->added();
}

void PerfDataWriter::add_comm(wire::ThreadIds thread, std::string_view name) {
  ByteBuilder& out = state_->records();
  const std::size_t start = out.begin_record(wire::record_type::comm);
  out.put(thread);
  out.put_text(name.substr(0, 15));
  state_->end_made_up_record(start);
}

void PerfDataWriter::add_fork(wire::ThreadIds parent, wire::ThreadIds child) {
  ByteBuilder& out = state_->records();
  const std::size_t start = out.begin_record(wire::record_type::fork, fork_without_mappings);
  out.put(
      wire::TaskBody{.pid = child.pid, .ppid = parent.pid, .tid = child.tid, .ptid = parent.tid});
  state_->end_made_up_record(start);
}

void PerfDataWriter::add_mapping(const MappingRecord& mapping, CpuMode mode) {
  ByteBuilder& out = state_->records();
  const bool is_user = mode == CpuMode::user;
  const bool has_id = is_user && !mapping.build_id.empty();
  const auto misc = static_cast<std::uint16_t>(static_cast<std::uint16_t>(mode) |
                                               (mapping.executable ? 0 : wire::misc::mmap_data) |
                                               (has_id ? wire::misc::mmap_build_id : 0));
  const std::size_t start =
      out.begin_record(is_user ? wire::record_type::mmap2 : wire::record_type::mmap, misc);
  out.put(mapping.range);
  if (has_id) {
    wire::MmapBuildId id{};
    id.build_id_size =
        static_cast<std::uint8_t>(std::min(mapping.build_id.size(), id.build_id.size()));
    std::memcpy(id.build_id.data(), mapping.build_id.data(), id.build_id_size);
    out.put(id);
  } else if (is_user) {
    out.put(mapping.inode);
  }
  if (is_user) out.put(mapping.access);
  out.put_text(mapping.filename.substr(0, max_name_size - 1));
  state_->end_made_up_record(start);
}

void PerfDataWriter::add_lost_samples(std::uint64_t count) {
  const std::size_t start = state_->records().begin_record(wire::record_type::lost_samples);
  state_->records().put(count);
  state_->end_made_up_record(start);
}

Result<void> PerfDataWriter::end_round() {
  State& state = *state_;
  if (std::exchange(state.round_has_records, false)) {
    state.compress();
    state.pending.end_record(state.pending.begin_record(file_record_type::finished_round));
    state.flush();
  }
  return state.outcome();
}

Result<void> PerfDataWriter::finish() {
  State& state = *state_;
  state.round_has_records = true;  // A file without any record would look unfinished.
  if (auto ended = end_round(); !ended) return ended;
  if (state.is_file) {
    if (auto sealed = state.seal(state.written); !sealed) {
      state.pending.clear();
      state.fail(sealed.error());
      return sealed;
    }
  }
  state.failure = Error{Errc::invalid_argument, "the recording is already finished"};
  return {};
}

std::uint64_t PerfDataWriter::size() const { return state_->written; }

}  // namespace pmu64
