#include "read/debug/compiled_reader.hpp"

#include <llvm/Support/Threading.h>

#include <set>

#include "model/layout.hpp"
#include "read/debug/btf.hpp"
#include "read/debug/debug_reader.hpp"
#include "support/glob.hpp"
#include "support/transfer.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

/// Two files may both describe a header. As `dump` would list its records twice, the later file
/// adds only those of a new name or size, or with a member that lies elsewhere.
void merge_unit(Unit& known, Unit more) {
  const auto same_member = [](const Field& a, const Field& b) {
    return a.path == b.path && a.range() == b.range() &&
           a.member->type.canonical == b.member->type.canonical;
  };
  std::multimap<std::string_view, const Record*> by_name;
  for (const RecordPtr& record : known.records) by_name.emplace(record->name, record.get());
  for (RecordPtr& record : more.records) {
    const auto [first, last] = by_name.equal_range(record->name);
    const bool is_known = std::any_of(first, last, [&](const auto& entry) {
      return entry.second->size == record->size &&
             std::ranges::equal(flatten(*entry.second), flatten(*record), same_member);
    });
    if (!is_known) known.records.push_back(std::move(record));
  }
  std::set<std::string> names;
  for (const Enumeration& it : known.enumerations) names.insert(it.name);
  for (Enumeration& it : more.enumerations) {
    if (!names.contains(it.name)) known.enumerations.push_back(std::move(it));
  }
  for (Constant& it : more.constants) {
    if (!names.contains(it.enumeration)) known.constants.push_back(std::move(it));
  }
}

/// One file of one side.
struct FileReading {
  const llvm::MemoryBuffer* file = nullptr;
  const Abi* abi = nullptr;
  /// Its exports, and not all its types.
  bool is_library = false;
  DebugTypes result;
};

Error read_all(std::vector<FileReading>& readings, const ReadOptions& options) {
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  IsolatedWork work{.jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count(),
                    .cpu_seconds = options.cpu_seconds};
  for (auto [number, reading] : llvm::enumerate(readings)) {
    // Every step through raw BTF is checked, and a worker would double the time for a kernel.
    if (is_raw_btf(reading.file->getBuffer())) {
      reading.result = read_debug_types(*reading.file, *reading.abi);
    } else {
      work.batches.push_back({number});
    }
  }
  work.run = [&](llvm::ArrayRef<std::size_t> numbers) {
    for (const std::size_t number : numbers) {
      begin_item(number);
      const FileReading& it = readings[number];
      deliver(number, encoder.encode(it.is_library ? read_shared_library(*it.file, *it.abi)
                                                   : read_debug_types(*it.file, *it.abi)));
    }
    return Error::success();
  };
  work.on_result = [&](std::size_t worker, std::size_t number, llvm::StringRef bytes) {
    readings[number].result = decoders[worker].decode<DebugTypes>(bytes);
  };
  work.on_loss = [&](std::size_t number, const std::string& reason) {
    FileReading& it = readings[number];
    it.result.unchecked = {
        {it.file->getBufferIdentifier().str(), it.abi->name, "it may be damaged: " + reason}};
  };
  return run_isolated(work);
}

void fill_in(Interface& interface, llvm::MutableArrayRef<FileReading> readings) {
  std::map<std::string, Unit> units;
  for (FileReading& reading : readings) {
    DebugTypes& result = reading.result;
    // Of a library, the reading of its exports says what is missing.
    if (!interface.library) llvm::append_range(interface.unchecked, result.unchecked);
    if (result.library) interface.library = std::move(result.library);
    for (Unit& unit : result.units) {
      const auto [known, is_new] = units.try_emplace(unit.header);
      if (is_new) {
        known->second = std::move(unit);
      } else {
        merge_unit(known->second, std::move(unit));
      }
    }
  }
  for (auto& [name, unit] : units) interface.units.push_back(std::move(unit));
  // A skipped name is that of an archive's member, which may well have no debug information.
  std::erase_if(interface.unchecked, [&](const Unchecked& entry) {
    const auto [archive, member] = llvm::StringRef(entry.file).rsplit('(');
    return !member.empty() && llvm::any_of(interface.side->skip, [&](const std::string& glob) {
      return matches(glob, member.drop_back());
    });
  });
}

}  // namespace

Error read_compiled(llvm::ArrayRef<Interface*> interfaces, const ReadOptions& options) {
  std::vector<FileReading> readings;
  std::vector<std::size_t> counts;
  for (const Interface* interface : interfaces) {
    const auto& source = std::get<CompiledFiles>(interface->side->source);
    const std::size_t first = readings.size();
    if (options.with_symbols && source.files.size() == 1 &&
        is_shared_library(*source.files.front()))
      readings.push_back({source.files.front().get(), &interface->abi(), /*is_library=*/true});
    if (readings.size() == first || !source.only_exports) {
      for (const auto& file : source.files) readings.push_back({file.get(), &interface->abi()});
    }
    counts.push_back(readings.size() - first);
  }
  if (Error error = read_all(readings, options)) return error;
  llvm::MutableArrayRef<FileReading> rest = readings;
  for (const auto& [interface, count] : llvm::zip_equal(interfaces, counts)) {
    fill_in(*interface, rest.take_front(count));
    rest = rest.drop_front(count);
  }
  return Error::success();
}

}  // namespace abiparity
