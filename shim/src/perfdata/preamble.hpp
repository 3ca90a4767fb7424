// Reads what describes the records of a perf.data file or pipe: its byte order, its events and its
// header sections. The reader calls it once, before the first record.
#pragma once

#include <optional>

#include "features.hpp"
#include "input.hpp"

namespace pmu64::perfdata {

struct Preamble {
  Metadata metadata;
  std::endian order = std::endian::native;
  bool is_pipe_layout = false;
  // Where the header says that the records end. Empty in a pipe, and in an unfinished file.
  std::optional<std::uint64_t> data_end;
  // Damage that leaves the records readable, to report after them.
  std::optional<Error> damage;
};

// Leaves `input` at the first record.
Result<Preamble> read_preamble(Input& input);

}  // namespace pmu64::perfdata
