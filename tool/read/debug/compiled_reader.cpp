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

}  // namespace

Error read_compiled(Interface& interface, const ReadOptions& options) {
  const auto& files = std::get<CompiledFiles>(interface.side->source).files;
  std::vector<DebugTypes> results(files.size());
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  IsolatedWork work{.jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count(),
                    .cpu_seconds = options.cpu_seconds};
  for (std::size_t number = 0; number < files.size(); ++number) {
    // Every step through raw BTF is checked, and a worker would double the time for a kernel.
    if (is_raw_btf(files[number]->getBuffer())) {
      results[number] = read_debug_types(*files[number], interface.abi());
    } else {
      work.batches.push_back({number});
    }
  }
  work.run = [&](llvm::ArrayRef<std::size_t> numbers) {
    for (const std::size_t number : numbers) {
      begin_item(number);
      deliver(number, encoder.encode(read_debug_types(*files[number], interface.abi())));
    }
    return Error::success();
  };
  work.on_result = [&](std::size_t worker, std::size_t number, llvm::StringRef bytes) {
    results[number] = decoders[worker].decode<DebugTypes>(bytes);
  };
  work.on_loss = [&](std::size_t number, const std::string& reason) {
    results[number].unchecked = {{files[number]->getBufferIdentifier().str(), interface.abi().name,
                                  "it may be damaged: " + reason}};
  };
  if (Error error = run_isolated(work)) return error;

  std::map<std::string, Unit> units;
  for (DebugTypes& result : results) {
    llvm::append_range(interface.unchecked, result.unchecked);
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
  return Error::success();
}

}  // namespace abiparity
