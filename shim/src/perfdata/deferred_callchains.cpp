#include "deferred_callchains.hpp"

#include <algorithm>

namespace pmu64::perfdata {
namespace {

// A thread that exits inside the kernel never gets its record, so waiting must have a bound.
constexpr std::size_t most_held_bytes = std::size_t{16} << 20;

template <class T>
void store(std::byte* to, T value, std::endian order) {
  if (order != std::endian::native) value = byte_swapped(value);
  std::memcpy(to, &value, sizeof value);
}

// Replaces the marker and the cookie by a user marker and as many frames as a record can hold.
void join(std::vector<std::byte>& bytes, const Decoder& decoder, Words frames) {
  const std::endian order = decoder.order();
  const Words entries = decoder.sample(*Record::parse(bytes, order))->callchain().entries();
  const auto start = entries.bytes().data() - bytes.data();
  const auto cookie = start + static_cast<std::ptrdiff_t>(entries.bytes().size()) - 8;
  const std::size_t count = std::min<std::size_t>(frames.size(), (0xffff - bytes.size()) / 8);
  const Bytes added = frames.bytes().first(count * 8);

  store<std::uint64_t>(bytes.data() + start - 8, entries.size() - 1 + count, order);
  store(bytes.data() + cookie - 8, wire::context::user, order);
  bytes.insert(bytes.erase(bytes.begin() + cookie, bytes.begin() + cookie + 8), added.begin(),
               added.end());
  store(bytes.data() + offsetof(wire::EventHeader, size), static_cast<std::uint16_t>(bytes.size()),
        order);
}

}  // namespace

void DeferredCallchains::add(const PerfDataEntry& entry) {
  const auto sample = entry.decoder.sample(entry.record);
  if (const auto cookie = sample ? sample->callchain().deferred_cookie() : std::nullopt) {
    const Key key{sample->tid(), *cookie};
    const Bytes bytes = entry.record.bytes();
    oldest_first_.push_back({key, {bytes.begin(), bytes.end()}, entry.event, &entry.decoder});
    index_.emplace(key, std::prev(oldest_first_.end()));
    held_bytes_ += bytes.size();
    while (held_bytes_ > most_held_bytes) {
      release(index_.lower_bound(oldest_first_.front().key), nullptr);
    }
    return;
  }
  if (const auto deferred = entry.decoder.deferred_callchain(entry.record)) {
    const Key key{entry.decoder.sample_id(entry.record).value_or(SampleId{}).tid, deferred->cookie};
    while (index_.contains(key)) release(index_.lower_bound(key), &deferred->frames);
  }
  visit_(entry);
}

void DeferredCallchains::finish() {
  while (!oldest_first_.empty()) release(index_.lower_bound(oldest_first_.front().key), nullptr);
}

void DeferredCallchains::release(Index::iterator place, const Words* frames) {
  Waiting waiting = std::move(*place->second);
  oldest_first_.erase(place->second);
  index_.erase(place);
  held_bytes_ -= waiting.bytes.size();
  const Decoder& decoder = *waiting.decoder;
  if (frames != nullptr) join(waiting.bytes, decoder, *frames);
  const Record record = *Record::parse(waiting.bytes, decoder.order());
  visit_({record, waiting.event, decoder});
}

}  // namespace pmu64::perfdata
