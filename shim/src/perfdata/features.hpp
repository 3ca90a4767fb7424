// The optional sections of a file: host, command line, event names and so on.
#pragma once

#include <map>
#include <vector>

#include "byte_builder.hpp"
#include "pmu64/perf_data.hpp"
#include "pmu64/record.hpp"
#include "pmu64/result.hpp"

namespace pmu64::perfdata {

struct Metadata {
  std::vector<RecordedEvent> events;
  RecordingInfo info;
  std::vector<RecordedFile> files;
  std::map<std::string, std::vector<std::byte>, std::less<>> attachments;
};

// The sections that `metadata` needs, by feature number. Each attr is cut to its `size`.
std::map<std::uint32_t, ByteBuilder> encode_features(const Metadata& metadata);

// These add one entry to their feature's section. A build id's entry is also a record of a pipe.
void put_build_id(ByteBuilder& out, std::string_view path, Bytes id, CpuMode mode);
void put_attachment(ByteBuilder& out, std::string_view name, Bytes contents);

bool is_decoded(std::uint32_t feature);

// Adds one section to `metadata`, whose events are already there. False if it is malformed.
bool decode_feature(std::uint32_t feature, Bytes section, std::endian order, Metadata& metadata);

// Fails for a feature that changes where or how records are stored.
Result<void> check_supported(std::uint32_t feature);

}  // namespace pmu64::perfdata
