#include "c_calls.hpp"
#include "pmu64/background_sampler.hpp"
#include "pmu64/profile.h"

struct pmu64_profile {
  pmu64::Profile profile;
  std::vector<std::string> warnings;
};

struct pmu64_background_sampler {
  pmu64::BackgroundSampler sampler;
};

namespace pmu64 {
namespace {

const char* c_text(std::string_view name) { return name.empty() ? "" : name.data(); }

const char* text_at(const std::vector<std::string>& texts, std::uint32_t index) {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

pmu64_location c_location(const Location& location) {
  return {location.address,        location.file_offset,
          location.symbol_offset,  c_text(location.object),
          c_text(location.symbol), static_cast<std::uint32_t>(location.mode)};
}

Profile::Visitor c_visitor(pmu64_resolved_visitor* visit, void* context) {
  return [visit, context,
          stack = std::vector<pmu64_location>()](const ResolvedSample& resolved) mutable {
    stack.clear();
    for (const Location& frame : resolved.stack) stack.push_back(c_location(frame));
    const Sample& sample = resolved.sample;
    const pmu64_resolved_sample flat{
        .sample = {.ip = sample.ip(),
                   .time = sample.time(),
                   .addr = sample.addr(),
                   .period = resolved.period,
                   .pid = sample.pid(),
                   .tid = sample.tid(),
                   .cpu = sample.cpu(),
                   .mode = static_cast<std::uint32_t>(sample.cpu_mode()),
                   .event = resolved.event,
                   .frame_count = static_cast<std::uint32_t>(stack.size())},
        .location = c_location(resolved.location),
        .command = c_text(resolved.command),
        .stack = stack.data(),
        .stack_end = static_cast<std::uint32_t>(resolved.stack_end)};
    visit(context, &flat);
  };
}

RecorderOptions recorder_options(const pmu64_background_options& given) {
  expect(given.call_graph <= PMU64_CALL_GRAPH_UNWOUND &&
             (given.reserved[0] | given.reserved[1] | given.reserved[2]) == 0,
         "the sampler's options set a call graph or a reserved member that this version does not "
         "know");
  RecorderOptions options{.period = given.period,
                          .frequency = given.frequency,
                          .call_graph = static_cast<CallGraph>(given.call_graph),
                          .cpu = true};
  if (given.stack_bytes != 0) options.stack_bytes = given.stack_bytes;
  return options;
}

}  // namespace
}  // namespace pmu64

using pmu64::guarded;
using pmu64::required;

pmu64_status pmu64_profile_open(const char* path, pmu64_profile** profile) {
  return pmu64::create(profile,
                       [&] { return pmu64_profile{pmu64::Profile::open(required(path)).value()}; });
}

const char* pmu64_profile_event_name(const pmu64_profile* profile, uint32_t index) {
  if (profile == nullptr) return nullptr;
  const auto events = profile->profile.reader().events();
  return index < events.size() ? events[index].name.c_str() : nullptr;
}

pmu64_status pmu64_profile_read(pmu64_profile* profile, const char* symfs, const char* kallsyms,
                                pmu64_resolved_visitor* visit, void* context) {
  return guarded([&] {
    const auto outcome = required(profile)->profile.read(
        pmu64::c_visitor(required(visit), context),
        {.symfs = symfs != nullptr ? symfs : "", .kallsyms = kallsyms != nullptr ? kallsyms : ""});
    profile->warnings = profile->profile.warnings();
    outcome.value();
  });
}

const char* pmu64_profile_warning(const pmu64_profile* profile, uint32_t index) {
  return profile != nullptr ? pmu64::text_at(profile->warnings, index) : nullptr;
}

void pmu64_profile_close(pmu64_profile* profile) { delete profile; }

pmu64_status pmu64_background_start(const char* events, const pmu64_target* target,
                                    const pmu64_background_options* options,
                                    pmu64_resolved_visitor* visit, void* context,
                                    pmu64_background_sampler** sampler) {
  return pmu64::create(sampler, [&] {
    return pmu64_background_sampler{
        pmu64::BackgroundSampler::start(
            events != nullptr ? events : "", pmu64::c_visitor(required(visit), context),
            pmu64::from_c(target),
            pmu64::recorder_options(options != nullptr ? *options : pmu64_background_options{}))
            .value()};
  });
}

pmu64_status pmu64_background_stop(pmu64_background_sampler* sampler) {
  return guarded([&] { required(sampler)->sampler.stop().value(); });
}

const char* pmu64_background_warning(const pmu64_background_sampler* sampler, uint32_t index) {
  return sampler != nullptr ? pmu64::text_at(sampler->sampler.warnings(), index) : nullptr;
}

void pmu64_background_close(pmu64_background_sampler* sampler) { delete sampler; }
