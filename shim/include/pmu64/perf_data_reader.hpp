// Reads perf.data from perf or pmu64, of either word size and byte order, in bounded memory.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "pmu64/decoder.hpp"
#include "pmu64/perf_data.hpp"

namespace pmu64 {

struct PerfDataEntry {
  Record record;
  std::uint32_t event;     ///< An index into events(); 0 if the record names no event.
  const Decoder& decoder;  ///< That event's.
};

struct PerfDataReadOptions {
  /// How many bytes of records may wait to be sorted by time, up to 1 GiB. With 0, records come in
  /// the file's order.
  std::uint32_t sort_window = 64 * 1024 * 1024;
};

class PMU64_API PerfDataReader {
 public:
  using Visitor = std::function<void(const PerfDataEntry&)>;
  /// Takes the next piece of one zstd stream, and passes all that it expands to on to the sink.
  using Decompressor = std::function<Result<void>(Bytes, const std::function<void(Bytes)>& sink)>;

  /// Reads the header. Errors do not repeat the path.
  static Result<PerfDataReader> open(const std::string& path);
  /// Borrows a descriptor that is at the start of its file. From a pipe, only perf's pipe layout
  /// (`record -o -`) can be read.
  static Result<PerfDataReader> attach(std::int32_t descriptor);

  PerfDataReader(PerfDataReader&&) noexcept;
  PerfDataReader& operator=(PerfDataReader&&) noexcept;
  ~PerfDataReader();

  /// Of the machine that wrote the records.
  std::endian order() const;
  /// Never empty. A cut-off file has lost the names, which are then made from the attrs.
  std::span<const RecordedEvent> events() const;
  /// The index of the event that has this id.
  std::optional<std::uint32_t> index_of(std::uint64_t id) const;
  const RecordingInfo& info() const;
  /// The files whose build ids are known. In a pipe, more arrive during read().
  std::span<const RecordedFile> files() const;
  /// What PerfDataWriter::add_attachment() stored under that name; empty if nothing.
  Bytes attachment(std::string_view name) const;

  /// Without one, read() fails at a compressed record. Profile sets it; libpmu64 links no zstd.
  void set_decompressor(Decompressor decompressor);

  /// Calls `visit` for each record after the header, once through the file; an entry is valid only
  /// during its call. Records come by time, as in perf script, and those without one as they are
  /// read. The hardware trace that follows a file_record_type::auxtrace record is passed over.
  /// A sample whose user frames the kernel deferred comes when they do, and holds them.
  ///
  /// If the file is cut off or damaged, every record that can be read is visited first, and the
  /// error then says at which byte the trouble is.
  Result<void> read(const Visitor& visit, const PerfDataReadOptions& options = {});

  /// Records that came after a later one because the sort window was too small.
  std::uint64_t out_of_order() const;

 private:
  struct State;
  explicit PerfDataReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace pmu64
