#include "script_fields.hpp"

#include <algorithm>
#include <sstream>

#include "pmu64/result.hpp"

namespace pmu64::monitor {
namespace {

namespace sampled = wire::sample_field;

struct FieldInfo {
  Field field;
  std::string_view name;
  std::uint64_t needs_any = 0;
  bool by_default = false;
  std::string_view record_option;
};

constexpr FieldInfo fields[] = {
    {Field::comm, "comm", 0, true},
    {Field::pid, "pid", sampled::tid},
    {Field::tid, "tid", sampled::tid, true},
    {Field::cpu, "cpu", sampled::cpu, true, "--sample-cpu"},
    {Field::misc, "misc"},
    {Field::time, "time", sampled::time, true},
    {Field::period, "period", 0, true},
    {Field::event, "event", 0, true},
    {Field::addr, "addr", sampled::addr, false, "-d"},
    {Field::weight, "weight", sampled::weight | sampled::weight_struct},
    {Field::ip, "ip", sampled::ip, true},
    {Field::sym, "sym", sampled::ip | sampled::addr},
    {Field::symoff, "symoff", sampled::ip | sampled::addr},
    {Field::dso, "dso", sampled::ip | sampled::addr, true},
    {Field::srcline, "srcline", sampled::ip},
    {Field::trace, "trace"},
    {Field::brstack, "brstack", sampled::branch_stack, false, "-b"},
    {Field::phys_addr, "phys_addr", sampled::phys_addr},
    {Field::callchain, "callchain", sampled::callchain, true, "-g"},
};

Field field_named(const std::string& name) {
  const auto* found = std::ranges::find(fields, name, &FieldInfo::name);
  if (found != std::end(fields)) return found->field;
  Error{Errc::invalid_argument, "the field '" + name + "' is not supported",
        "the fields are " + field_names()}
      .raise();
}

// perf adds this event to carry the records other than samples.
bool is_dummy(const wire::EventAttr& attr) {
  return attr.type == wire::event_type::software && attr.config == 9;
}

}  // namespace

std::string field_names() {
  std::string names;
  for (const FieldInfo& info : fields) (names += names.empty() ? "" : ",") += info.name;
  return names;
}

FieldChoice::FieldChoice(std::string_view list) {
  for (const FieldInfo& info : fields) defaults_.set(info.field, info.by_default);
  std::istringstream items{std::string(list)};
  for (std::string item; std::getline(items, item, ',');) {
    const bool removes = item.starts_with('-');
    const bool is_change = removes || item.starts_with('+');
    const Field field = field_named(item.substr(is_change ? 1 : 0));
    if (!is_change) defaults_ = {};
    defaults_.set(field, false);
    named_.set(field, !removes);
  }
}

FieldSet FieldChoice::for_event(const RecordedEvent& event) const {
  FieldSet chosen;
  for (const FieldInfo& info : fields) {
    const bool recorded = info.needs_any == 0 || (event.attr.sample_type & info.needs_any) != 0;
    if (!recorded && named_.has(info.field) && !is_dummy(event.attr)) {
      Error{Errc::invalid_argument,
            "the samples of " + event.name + " do not have the field '" + std::string(info.name) +
                "'",
            info.record_option.empty() ? "" : "record with " + std::string(info.record_option)}
          .raise();
    }
    chosen.set(info.field, recorded && (named_.has(info.field) || defaults_.has(info.field)));
  }
  if (chosen.has(Field::symoff)) chosen.set(Field::sym);
  return chosen;
}

}  // namespace pmu64::monitor
