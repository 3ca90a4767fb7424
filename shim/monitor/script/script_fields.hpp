// The columns of `pmu64 script`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pmu64/perf_data.hpp"

namespace pmu64::monitor {

enum class Field : std::uint8_t {
  comm,
  pid,
  tid,
  cpu,
  misc,
  time,
  period,
  event,
  addr,
  weight,
  ip,
  sym,
  symoff,
  dso,
  srcline,
  trace,
  brstack,
  phys_addr,
  callchain,
};

class FieldSet {
 public:
  bool has(Field field) const { return (bits_ & bit(field)) != 0; }
  bool empty() const { return bits_ == 0; }
  void set(Field field, bool wanted = true) {
    bits_ = wanted ? bits_ | bit(field) : bits_ & ~bit(field);
  }

 private:
  static std::uint32_t bit(Field field) { return 1U << static_cast<unsigned>(field); }

  std::uint32_t bits_ = 0;
};

// "comm,pid,...".
std::string field_names();

// The value of -F: a list of fields, or of +field and -field to change the default. Throws
// pmu64::Exception.
class FieldChoice {
 public:
  explicit FieldChoice(std::string_view list);

  // Fails if the event lacks a field that was named; one that is only a default is left out.
  FieldSet for_event(const RecordedEvent& event) const;

 private:
  FieldSet named_;
  FieldSet defaults_;
};

}  // namespace pmu64::monitor
