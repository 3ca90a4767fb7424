#include <algorithm>

#include "c_calls.hpp"
#include "pmu64/pmu64.hpp"
#include "self_reader.hpp"

struct pmu64_counters {
  pmu64::Counters counters;
  std::vector<pmu64::Count> counts;
};

struct pmu64_self_counter {
  pmu64::SelfReader reader;
};

struct pmu64_sampler {
  std::optional<pmu64::Sampler> plain;
  std::optional<pmu64::OverflowSampler> recording;
  std::vector<pmu64_frame> frames;

  pmu64::Sampler& sampler() { return plain ? *plain : recording->sampler(); }
};

namespace pmu64 {
namespace {

static_assert(sizeof(pmu64_shared_counter) == sizeof(SharedCounter));

thread_local std::string last_message;

SamplerOptions options_from_c(const pmu64_sampler_options& given) {
  constexpr std::uint32_t known =
      PMU64_SAMPLE_CALLCHAINS | PMU64_SAMPLE_ADDRESSES | PMU64_SAMPLE_OVERWRITE;
  expect((given.flags & ~known) == 0 &&
             (given.reserved[0] | given.reserved[1] | given.reserved[2]) == 0,
         "the sampler's options set a flag or a reserved member that this version does not know");
  SamplerOptions options{.period = given.period, .frequency = given.frequency};
  options.fields |= wire::sample_field::cpu;
  if (given.pages != 0) options.pages = given.pages;
  if ((given.flags & PMU64_SAMPLE_CALLCHAINS) != 0) options.fields |= wire::sample_field::callchain;
  if ((given.flags & PMU64_SAMPLE_ADDRESSES) != 0) options.fields |= wire::sample_field::addr;
  if ((given.flags & PMU64_SAMPLE_OVERWRITE) != 0) options.mode = RingMode::overwrite;
  return options;
}

pmu64_count to_c(const Count& count) {
  return {count.value, count.raw, count.time_enabled, count.time_running};
}

pmu64_sampler start_sampler(const char* events, const Target& target,
                            const pmu64_sampler_options& given) {
  pmu64_sampler handle;
  // A record's size is a u16, so no callchain is longer.
  if ((given.flags & PMU64_SAMPLE_CALLCHAINS) != 0) handle.frames.reserve(0x10000 / 8);
  if ((given.recorded | given.since_last) == 0) {
    handle.plain = Sampler::start(events, target, options_from_c(given)).value();
    return handle;
  }
  EventGroup all;
  for (const EventGroup& group : parse_events(events).value())
    all.insert(all.end(), group.begin(), group.end());
  const OverflowOptions options{.recorded = {{given.recorded}},
                                .since_last = {{given.since_last}},
                                .sampling = options_from_c(given)};
  handle.recording = OverflowSampler::open(all, options, target).value();
  handle.sampler().enable().value();
  return handle;
}

void drain_to_c(pmu64_sampler& handle, pmu64_sample_visitor* visit, void* context) {
  const auto deliver = [&](const Sample& sample, std::span<const std::uint64_t> values = {}) {
    handle.frames.clear();
    for (const Frame frame : sample.callchain()) {
      handle.frames.push_back({frame.address, static_cast<std::uint32_t>(frame.mode)});
    }
    const pmu64_sample flat{.ip = sample.ip(),
                            .time = sample.time(),
                            .addr = sample.addr(),
                            .period = sample.period(),
                            .pid = sample.pid(),
                            .tid = sample.tid(),
                            .cpu = sample.cpu(),
                            .mode = static_cast<std::uint32_t>(sample.cpu_mode()),
                            .event = handle.sampler().index_of(sample.id()).value_or(0),
                            .frame_count = static_cast<std::uint32_t>(handle.frames.size()),
                            .value_count = static_cast<std::uint32_t>(values.size())};
    visit(context, &flat, handle.frames.data(), values.data());
  };
  (handle.plain ? handle.plain->drain_samples(deliver)
                : handle.recording->drain(std::cref(deliver)))
      .value();
}

}  // namespace

void set_c_error_message(std::string message) { last_message = std::move(message); }

}  // namespace pmu64

using pmu64::guarded;
using pmu64::required;

const char* pmu64_error_message() { return pmu64::last_message.c_str(); }
const char* pmu64_version() { return pmu64::version(); }

pmu64_status pmu64_kernel_bits(uint32_t* bits) {
  return guarded([&] { *required(bits) = pmu64::kernel_bits().value(); });
}

uint64_t pmu64_scale(uint64_t value, uint64_t numerator, uint64_t denominator) {
  return pmu64::scale(value, numerator, denominator);
}

uint64_t pmu64_address_of(const volatile void* pointer) { return pmu64::address_of(pointer); }

pmu64_status pmu64_counters_start(const char* events, const pmu64_target* target,
                                  pmu64_counters** counters) {
  return pmu64::create(counters, [&] {
    auto started = pmu64::Counters::start(required(events), pmu64::from_c(target)).value();
    std::vector<pmu64::Count> counts(started.size());
    return pmu64_counters{std::move(started), std::move(counts)};
  });
}

pmu64_status pmu64_counters_enable(pmu64_counters* counters) {
  return guarded([&] { required(counters)->counters.enable().value(); });
}

pmu64_status pmu64_counters_disable(pmu64_counters* counters) {
  return guarded([&] { required(counters)->counters.disable().value(); });
}

pmu64_status pmu64_counters_reset(pmu64_counters* counters) {
  return guarded([&] { required(counters)->counters.reset().value(); });
}

uint32_t pmu64_counters_size(const pmu64_counters* counters) {
  return counters != nullptr ? counters->counters.size() : 0;
}

const char* pmu64_counters_name(const pmu64_counters* counters, uint32_t index) {
  return index < pmu64_counters_size(counters) ? counters->counters.spec(index).name.c_str()
                                               : nullptr;
}

pmu64_status pmu64_counters_read(pmu64_counters* counters, pmu64_count* counts, uint32_t capacity) {
  return guarded([&] {
    pmu64::expect(capacity >= required(counters)->counts.size(),
                  "there are more events than counts");
    counters->counters.read(counters->counts).value();
    std::ranges::transform(counters->counts, required(counts), pmu64::to_c);
  });
}

void pmu64_counters_close(pmu64_counters* counters) { delete counters; }

pmu64_status pmu64_self_counter_open(const char* event, pmu64_self_counter** counter) {
  return pmu64::create(counter, [&] {
    return pmu64_self_counter{
        pmu64::SelfReader::open(pmu64::parse_event(required(event)).value()).value()};
  });
}

[[gnu::flatten]] pmu64_status pmu64_self_counter_read(const pmu64_self_counter* counter,
                                                      pmu64_count* count, uint32_t* method) {
  return guarded([&] {
    const pmu64::Reading reading = required(counter)->reader.read().value();
    *required(count) = pmu64::to_c(reading.count);
    if (method != nullptr) *method = static_cast<uint32_t>(reading.method);
  });
}

const char* pmu64_read_method_name(uint32_t method) {
  return method <= PMU64_BY_MRC ? read_method_name(static_cast<pmu64::ReadMethod>(method)) : "";
}

void pmu64_self_counter_close(pmu64_self_counter* counter) { delete counter; }

pmu64_status pmu64_sampler_start(const char* events, const pmu64_target* target,
                                 const pmu64_sampler_options* options, pmu64_sampler** sampler) {
  return pmu64::create(sampler, [&] {
    return pmu64::start_sampler(required(events), pmu64::from_c(target),
                                options != nullptr ? *options : pmu64_sampler_options{});
  });
}

pmu64_status pmu64_sampler_enable(pmu64_sampler* sampler) {
  return guarded([&] { required(sampler)->sampler().enable().value(); });
}

pmu64_status pmu64_sampler_disable(pmu64_sampler* sampler) {
  return guarded([&] { required(sampler)->sampler().disable().value(); });
}

pmu64_status pmu64_sampler_wait(pmu64_sampler* sampler, int32_t timeout_ms, uint32_t* running) {
  return guarded([&] {
    const bool alive = required(sampler)->sampler().wait(timeout_ms).value();
    if (running != nullptr) *running = alive ? 1 : 0;
  });
}

pmu64_status pmu64_sampler_drain(pmu64_sampler* sampler, pmu64_sample_visitor* visit,
                                 void* context) {
  return guarded([&] { pmu64::drain_to_c(*required(sampler), required(visit), context); });
}

uint64_t pmu64_sampler_lost(const pmu64_sampler* sampler) {
  uint64_t lost = 0;
  guarded([&] { lost = const_cast<pmu64_sampler*>(required(sampler))->sampler().lost(); });
  return lost;
}

void pmu64_sampler_close(pmu64_sampler* sampler) { delete sampler; }

uint64_t pmu64_shared_counter_add(pmu64_shared_counter* counter, uint64_t amount) {
  return reinterpret_cast<pmu64::SharedCounter*>(counter)->add(amount);
}

uint64_t pmu64_shared_counter_load(const pmu64_shared_counter* counter) {
  return reinterpret_cast<const pmu64::SharedCounter*>(counter)->load();
}
