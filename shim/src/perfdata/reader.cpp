#include <algorithm>
#include <utility>

#include "bookmarks.hpp"
#include "deferred_callchains.hpp"
#include "event_index.hpp"
#include "file_io.hpp"
#include "format.hpp"
#include "pmu64/perf_data_reader.hpp"
#include "preamble.hpp"
#include "time_order.hpp"

namespace pmu64 {

using perfdata::Bookmarks;
using perfdata::Input;
using perfdata::malformed;
using perfdata::TimeOrder;

struct PerfDataReader::State {
  State(Input source, perfdata::Preamble header)
      : input(std::move(source)),
        preamble(std::move(header)),
        index(preamble.metadata.events, preamble.order),
        bookmarks(input.descriptor(), preamble.order) {
    for (const RecordedEvent& event : preamble.metadata.events) {
      decoders.emplace_back(event.attr, preamble.order);
    }
  }

  Input input;
  perfdata::Preamble preamble;
  perfdata::EventIndex index;
  Bookmarks bookmarks;
  std::vector<Decoder> decoders;
  sys::Descriptor owned;
  bool started = false;
  std::uint64_t out_of_order = 0;
  std::uint64_t skipped = 0;
  std::string first_skipped;
  Decompressor decompressor;
  std::vector<std::byte> expanded;  // The start of a record whose rest is still compressed.

  static std::string byte(std::uint64_t position) { return "byte " + std::to_string(position); }

  void skip_record(std::uint64_t position, const std::string& reason) {
    if (skipped++ == 0) first_skipped = byte(position) + ": " + reason;
  }

  // A null `sorter` keeps the file's order.
  void on_kernel_record(Record record, std::uint64_t position, bool can_be_read_again,
                        TimeOrder* sorter, const Visitor& visit) {
    const bool is_sample = record.type() == wire::record_type::sample;
    const auto known = index.of_record(record);
    if (!known && is_sample) return skip_record(position, "a sample of no event in the header");
    const std::uint32_t event = known.value_or(0);
    const Decoder& decoder = decoders[event];

    std::uint64_t time = 0;
    if (const auto sample = decoder.sample(record)) [[likely]] {
      time = sample->time();
    } else if (const auto checked = decoder.check(record); !checked) {
      return skip_record(position, checked.error().cause);
    } else if (const auto id = decoder.sample_id(record); id && known) {
      time = id->time;
    }
    if (sorter == nullptr || time == 0 || time == ~std::uint64_t{0}) {
      return visit({record, event, decoder});
    }
    if (can_be_read_again && record.size() >= Bookmarks::least_record_size)
      record = bookmarks.mark(record, position);
    sorter->add(record, event, time);
  }

  Result<void> on_compressed(Record record, std::uint64_t position, TimeOrder* sorter,
                             const Visitor& visit) {
    if (!decompressor) {
      return Error{Errc::not_supported, "compressed records (perf record -z) need a decompressor",
                   "read the file with pmu64::Profile"};
    }
    const auto damaged = [&](const std::string& how) {
      return malformed("is damaged: the compressed record at " + byte(position) + " " + how);
    };
    Bytes payload = record.body();
    if (record.type() == file_record_type::compressed2) {
      // This kind is padded, and so starts with its true size.
      const Words words(payload, preamble.order);
      if (words.empty() || words[0] > payload.size() - 8) return damaged("has an impossible size");
      payload = payload.subspan(8, static_cast<std::size_t>(words[0]));
    }
    bool is_garbled = false;
    const auto done = decompressor(payload, [&](Bytes piece) {
      is_garbled = is_garbled || !on_expanded(piece, position, sorter, visit);
    });
    if (!done && done.error().code == Errc::malformed_data) return damaged(done.error().cause);
    return is_garbled ? damaged("holds a record of an impossible size") : done;
  }

  // Records may span pieces. False if one has an impossible size.
  bool on_expanded(Bytes piece, std::uint64_t position, TimeOrder* sorter, const Visitor& visit) {
    expanded.insert(expanded.end(), piece.begin(), piece.end());
    Bytes rest = expanded;
    while (const auto record = Record::parse(rest, preamble.order)) {
      rest = rest.subspan(record->size());
      if (record->type() < file_record_type::first) {
        on_kernel_record(*record, position, false, sorter, visit);
      } else {
        if (record->type() == file_record_type::finished_round && sorter) sorter->end_round();
        visit({*record, 0, decoders.front()});
      }
    }
    const auto header = decode<wire::EventHeader>(rest, preamble.order);
    expanded.erase(expanded.begin(), expanded.end() - std::ssize(rest));
    return !header || header->size >= sizeof *header;
  }

  Result<void> on_file_record(Record record, std::uint64_t position, TimeOrder* sorter,
                              const Visitor& visit) {
    const Bytes body = record.body();
    std::uint64_t payload = 0;  // Bytes that follow the record without counting in its size.
    switch (record.type()) {
      case file_record_type::compressed:
      case file_record_type::compressed2:
        return on_compressed(record, position, sorter, visit);
      case file_record_type::build_id:
        if (!decode_feature(perfdata::feature::build_id, record.bytes(), preamble.order,
                            preamble.metadata)) {
          skip_record(position, "a build id that is cut short");
        }
        break;
      case file_record_type::attr:
        return Error{
            Errc::not_supported,
            "an event that joins after the first records is not supported, at " + byte(position)};
      case file_record_type::finished_round:
        if (sorter != nullptr) sorter->end_round();
        break;
      case file_record_type::auxtrace:
        if (body.size() >= 8) payload = load<std::uint64_t>(body.data(), preamble.order);
        break;
      case file_record_type::tracing_data:
        if (body.size() >= 4) payload = load<std::uint32_t>(body.data(), preamble.order);
        break;
      default:
        break;
    }
    visit({record, 0, decoders.front()});
    const auto passed = input.skip(payload);
    if (!passed) return passed.error();
    if (!*passed) return ends_inside_record(position);
    return {};
  }

  Error ends_inside_record(std::uint64_t start) const {
    const std::uint64_t end = input.position() + input.available().size();
    if (end == preamble.data_end) {
      return malformed("is damaged: the record at " + byte(start) +
                       " runs past the last one's end");
    }
    return malformed("is cut off at " + byte(end) + ", inside the record that starts at " +
                     byte(start));
  }

  // Says why there is no next record, unless that is because the file is whole.
  Result<void> check_end() const {
    const std::uint64_t position = input.position();
    if (const auto header = decode<wire::EventHeader>(input.available(), preamble.order);
        header && header->size < sizeof *header) {
      return malformed("is damaged: the record at " + byte(position) + " claims a size of " +
                       std::to_string(header->size) + ", so the rest cannot be read");
    }
    if (!input.available().empty()) return ends_inside_record(position);
    if (!expanded.empty()) {
      return malformed("is cut off at " + byte(position) + ", inside a record that is compressed");
    }
    if (preamble.is_pipe_layout || position == preamble.data_end) return {};
    return malformed("is cut off at " + byte(position) + ": " +
                     (preamble.data_end ? "the records should go on to " + byte(*preamble.data_end)
                                        : "the recording was never finished"));
  }

  Result<void> read_records(TimeOrder* sorter, const Visitor& visit) {
    while (true) {
      auto record = Record::parse(input.available(), preamble.order);
      if (!record) [[unlikely]] {
        const auto next = input.peek_record(preamble.order);
        if (!next) return next.error();
        if (!*next) return check_end();
        record = *next;
      }
      const std::uint64_t position = input.position();
      input.consume(record->size());
      if (record->type() < file_record_type::first) [[likely]] {
        on_kernel_record(*record, position, input.file_size().has_value(), sorter, visit);
      } else if (auto handled = on_file_record(*record, position, sorter, visit); !handled) {
        return handled;
      }
    }
  }
};

Result<PerfDataReader> PerfDataReader::open(const std::string& path) {
  auto file = sys::open_file(path);
  if (!file) return file.error();
  auto reader = attach(file->get());
  if (reader) reader->state_->owned = std::move(*file);
  return reader;
}

Result<PerfDataReader> PerfDataReader::attach(std::int32_t descriptor) {
  auto input = Input::attach(descriptor);
  if (!input) return input.error();
  auto preamble = read_preamble(*input);
  if (!preamble) return preamble.error();
  return PerfDataReader(std::make_unique<State>(std::move(*input), std::move(*preamble)));
}

PerfDataReader::PerfDataReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
PerfDataReader::PerfDataReader(PerfDataReader&&) noexcept = default;
PerfDataReader& PerfDataReader::operator=(PerfDataReader&&) noexcept = default;
PerfDataReader::~PerfDataReader() = default;

std::endian PerfDataReader::order() const { return state_->preamble.order; }
const RecordingInfo& PerfDataReader::info() const { return state_->preamble.metadata.info; }
std::uint64_t PerfDataReader::out_of_order() const { return state_->out_of_order; }

std::span<const RecordedFile> PerfDataReader::files() const {
  return state_->preamble.metadata.files;
}

Bytes PerfDataReader::attachment(std::string_view name) const {
  const auto& all = state_->preamble.metadata.attachments;
  const auto found = all.find(name);
  return found == all.end() ? Bytes{} : found->second;
}

void PerfDataReader::set_decompressor(Decompressor decompressor) {
  state_->decompressor = std::move(decompressor);
}

std::span<const RecordedEvent> PerfDataReader::events() const {
  return state_->preamble.metadata.events;
}

std::optional<std::uint32_t> PerfDataReader::index_of(std::uint64_t id) const {
  return state_->index.of_id(id);
}

Result<void> PerfDataReader::read(const Visitor& visit, const PerfDataReadOptions& options) {
  State& state = *state_;
  if (std::exchange(state.started, true)) {
    return Error{Errc::invalid_argument, "a PerfDataReader reads once", "open the file again"};
  }
  perfdata::DeferredCallchains deferred(visit);
  const Visitor joining = [&](const PerfDataEntry& entry) { deferred.add(entry); };
  const bool defers = std::ranges::any_of(events(), [](const RecordedEvent& event) {
    return (event.attr.flags & wire::attr_flag::defer_callchain) != 0;
  });
  const Visitor& deliver = defers ? joining : visit;
  std::optional<Error> reread_failure;
  TimeOrder sorter(options.sort_window, order(), [&](Record record, std::uint32_t event) {
    if (Bookmarks::is_bookmark(record)) {
      const auto marked = state.bookmarks.follow(record);
      if (!marked) {
        reread_failure = marked.error();
        return;
      }
      record = *marked;
    }
    deliver({record, event, state.decoders[event]});
  });
  auto outcome = state.read_records(options.sort_window > 0 ? &sorter : nullptr, deliver);
  sorter.finish();
  deferred.finish();
  state.out_of_order = sorter.out_of_order();

  if (reread_failure) outcome = *reread_failure;
  if (outcome && state.preamble.damage) outcome = *state.preamble.damage;
  if (state.skipped == 0) return outcome;
  const std::string skipped = "has damaged records, which were left out (" +
                              std::to_string(state.skipped) + ", the first at " +
                              state.first_skipped + ")";
  if (outcome) return malformed(skipped);
  Error both = outcome.error();
  both.cause += "; it also " + skipped;
  return both;
}

}  // namespace pmu64
