// The records other than samples.
#include <algorithm>
#include <initializer_list>

#include "pmu64/decoder.hpp"
#include "pmu64/reflect.hpp"

namespace pmu64 {
namespace {

namespace type = wire::record_type;

std::uint32_t trailer_size(const wire::EventAttr& attr) {
  namespace field = wire::sample_field;
  if ((attr.flags & wire::attr_flag::sample_id_all) == 0) return 0;
  return 8 * std::popcount(attr.sample_type & (field::tid | field::time | field::id |
                                               field::stream_id | field::cpu | field::identifier));
}

// Reads a record's body from the front. After a read that does not fit, done() gives nothing.
class BodyReader {
 public:
  BodyReader(const Decoder& decoder, Record record, std::initializer_list<std::uint32_t> types)
      : order_(decoder.order()), rest_(record.body()) {
    const std::uint32_t trailer = trailer_size(decoder.attr());
    good_ = std::ranges::find(types, record.type()) != types.end() && trailer <= rest_.size();
    rest_ = rest_.first(good_ ? rest_.size() - trailer : 0);
  }

  Bytes rest() const { return rest_; }
  void require(bool condition) { good_ = good_ && condition; }

  Bytes bytes(std::uint64_t size) {
    require(size <= rest_.size());
    const Bytes taken = rest_.first(good_ ? static_cast<std::size_t>(size) : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  template <class T>
  T take() {
    const Bytes taken = bytes(sizeof(T));
    if constexpr (std::is_integral_v<T>) {
      return good_ ? load<T>(taken.data(), order_) : 0;
    } else {
      return decode<T>(taken, order_).value_or(T{});
    }
  }

  std::string_view text() {
    const auto end = std::ranges::find(rest_, std::byte{0});
    require(end != rest_.end());
    return {reinterpret_cast<const char*>(rest_.data()),
            static_cast<std::size_t>(end - rest_.begin())};
  }

  template <class T>
  std::optional<T> done(const T& value) const {
    return good_ ? std::optional(value) : std::nullopt;
  }

 private:
  std::endian order_;
  Bytes rest_;
  bool good_;
};

template <class T>
std::optional<T> fixed_body(const Decoder& decoder, Record record,
                            std::initializer_list<std::uint32_t> types) {
  BodyReader body(decoder, record, types);
  return body.done(body.take<T>());
}

bool is_well_formed(const Decoder& decoder, Record record) {
  return record_type_name(record.type()).empty() || decoder.mapping(record) ||
         decoder.lost(record) || decoder.comm(record) || decoder.task(record) ||
         decoder.throttle(record) || decoder.read(record) || decoder.aux(record) ||
         decoder.itrace_start(record) || decoder.context_switch(record) ||
         decoder.namespaces(record) || decoder.ksymbol(record) || decoder.bpf_event(record) ||
         decoder.cgroup(record) || decoder.text_poke(record) || decoder.aux_output_hw_id(record) ||
         decoder.deferred_callchain(record);
}

}  // namespace

Result<void> Decoder::check(Record record) const {
  if (record.type() == type::sample) return check_sample(record);
  if (is_well_formed(*this, record)) return {};
  return Error{.code = Errc::malformed_data,
               .cause = "a PERF_RECORD_" + std::string(record_type_name(record.type())) + " of " +
                        std::to_string(record.size()) + " bytes is too short for its fields"};
}

std::optional<SampleId> Decoder::sample_id(Record record) const {
  if (const auto own = sample(record)) {
    return SampleId{own->pid(), own->tid(), own->time(), own->id(), own->stream_id(), own->cpu()};
  }
  const std::uint32_t size = trailer_size(attr_);
  if (record.type() == type::sample || record_type_name(record.type()).empty() ||
      (attr_.flags & wire::attr_flag::sample_id_all) == 0 || size > record.body().size()) {
    return std::nullopt;
  }
  const std::byte* next = record.body().last(size).data();
  const auto take = [&](std::uint64_t which, auto&... values) {
    if ((attr_.sample_type & which) == 0) return;
    ((values = load<std::remove_reference_t<decltype(values)>>(next, order_),
      next += sizeof values),
     ...);
  };
  SampleId result;
  std::uint32_t reserved = 0;
  take(wire::sample_field::tid, result.pid, result.tid);
  take(wire::sample_field::time, result.time);
  take(wire::sample_field::id, result.id);
  take(wire::sample_field::stream_id, result.stream_id);
  take(wire::sample_field::cpu, result.cpu, reserved);
  take(wire::sample_field::identifier, result.id);
  return result;
}

std::optional<MappingRecord> Decoder::mapping(Record record) const {
  BodyReader body(*this, record, {type::mmap, type::mmap2});
  MappingRecord result{.range = body.take<wire::MmapBody>(),
                       .executable = (record.misc() & wire::misc::mmap_data) == 0};
  if (record.type() == type::mmap2) {
    if ((record.misc() & wire::misc::mmap_build_id) != 0) {
      const Bytes whole = body.rest();
      const auto id = body.take<wire::MmapBuildId>();
      body.require(id.build_id_size <= id.build_id.size());
      if (!body.done(id)) return std::nullopt;
      result.build_id = whole.subspan(offsetof(wire::MmapBuildId, build_id), id.build_id_size);
    } else {
      result.inode = body.take<wire::MmapInode>();
    }
    result.access = body.take<wire::MmapAccess>();
  }
  result.filename = body.text();
  return body.done(result);
}

std::optional<wire::LostBody> Decoder::lost(Record record) const {
  if (const auto samples = fixed_body<std::uint64_t>(*this, record, {type::lost_samples})) {
    return wire::LostBody{.id = 0, .lost = *samples};
  }
  return fixed_body<wire::LostBody>(*this, record, {type::lost});
}

std::optional<CommRecord> Decoder::comm(Record record) const {
  BodyReader body(*this, record, {type::comm});
  return body.done(CommRecord{body.take<wire::ThreadIds>(), body.text(),
                              (record.misc() & wire::misc::comm_exec) != 0});
}

std::optional<wire::TaskBody> Decoder::task(Record record) const {
  return fixed_body<wire::TaskBody>(*this, record, {type::fork, type::exit});
}

std::optional<wire::ThrottleBody> Decoder::throttle(Record record) const {
  return fixed_body<wire::ThrottleBody>(*this, record, {type::throttle, type::unthrottle});
}

std::optional<ReadRecord> Decoder::read(Record record) const {
  BodyReader body(*this, record, {type::read});
  const auto thread = body.take<wire::ThreadIds>();
  const auto values = ReadValues::parse(body.rest(), attr_.read_format, order_);
  return values ? body.done(ReadRecord{thread, *values}) : std::nullopt;
}

std::optional<wire::AuxBody> Decoder::aux(Record record) const {
  return fixed_body<wire::AuxBody>(*this, record, {type::aux});
}

std::optional<wire::ThreadIds> Decoder::itrace_start(Record record) const {
  return fixed_body<wire::ThreadIds>(*this, record, {type::itrace_start});
}

std::optional<SwitchRecord> Decoder::context_switch(Record record) const {
  BodyReader body(*this, record, {type::context_switch, type::switch_cpu_wide});
  SwitchRecord result{.out = (record.misc() & wire::misc::switch_out) != 0,
                      .preempted = (record.misc() & wire::misc::switch_out_preempt) != 0};
  if (record.type() == type::switch_cpu_wide) result.other = body.take<wire::ThreadIds>();
  return body.done(result);
}

std::optional<NamespacesRecord> Decoder::namespaces(Record record) const {
  BodyReader body(*this, record, {type::namespaces});
  const auto thread = body.take<wire::ThreadIds>();
  const auto count = body.take<std::uint64_t>();
  body.require(count <= record.size());
  return body.done(
      NamespacesRecord{thread, Words(body.bytes(count * sizeof(wire::NamespaceLink)), order_)});
}

std::optional<KsymbolRecord> Decoder::ksymbol(Record record) const {
  BodyReader body(*this, record, {type::ksymbol});
  return body.done(KsymbolRecord{body.take<wire::KsymbolBody>(), body.text()});
}

std::optional<wire::BpfEventBody> Decoder::bpf_event(Record record) const {
  return fixed_body<wire::BpfEventBody>(*this, record, {type::bpf_event});
}

std::optional<CgroupRecord> Decoder::cgroup(Record record) const {
  BodyReader body(*this, record, {type::cgroup});
  return body.done(CgroupRecord{body.take<std::uint64_t>(), body.text()});
}

std::optional<TextPokeRecord> Decoder::text_poke(Record record) const {
  BodyReader body(*this, record, {type::text_poke});
  const auto address = body.take<std::uint64_t>();
  const auto old_size = body.take<std::uint16_t>();
  const auto new_size = body.take<std::uint16_t>();
  return body.done(TextPokeRecord{address, body.bytes(old_size), body.bytes(new_size)});
}

std::optional<std::uint64_t> Decoder::aux_output_hw_id(Record record) const {
  return fixed_body<std::uint64_t>(*this, record, {type::aux_output_hw_id});
}

std::optional<DeferredCallchainRecord> Decoder::deferred_callchain(Record record) const {
  BodyReader body(*this, record, {type::callchain_deferred});
  const auto cookie = body.take<std::uint64_t>();
  const auto count = body.take<std::uint64_t>();
  body.require(count <= record.size());
  return body.done(DeferredCallchainRecord{cookie, Words(body.bytes(count * 8), order_)});
}

}  // namespace pmu64
