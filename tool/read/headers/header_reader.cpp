#include "read/headers/header_reader.hpp"

#include <llvm/Support/Threading.h>

#include "compare/readings.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/library_folders.hpp"
#include "support/transfer.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

/// Below this, a batch spends more on starting its parser than a second core gains.
constexpr std::size_t least_batch = 16;

/// One header on one side, and what became of it.
struct Item {
  Interface* interface;
  const HeaderSet* set;
  const Header* header;
  std::vector<Choices> demanded;
  HeaderResult result;
};

void replace_headers(HeaderSet& set, const std::string& text) {
  const std::string folder = join_path(resource_folder, "builtin-for-generated");
  const Header header{"generated.h", join_path(folder, "generated.h")};
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFile(header.path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(set.files);
  files->pushOverlay(memory);
  set.files = files;
  set.roots.push_back({folder, Root::Kind::Folder});
  // The header's own flags, from a compile database, serve the code that includes it.
  const auto flags = set.headers.empty() ? header.flags : set.headers.front().flags;
  set.headers = {{header.name, header.path, flags}};
  set.unchecked.clear();
}

void disown_other_headers(HeaderSet& set) {
  llvm::StringSet<> own;
  for (const Header& header : set.headers) own.insert(header.name);
  set.is_skipped = [own = std::move(own), is_skipped = set.is_skipped](llvm::StringRef name) {
    return is_skipped(name) || (is_header_name(name) && !own.contains(name));
  };
}

Expected<HeaderSet> headers_of(Side side, const ReadOptions& options) {
  if (options.files) std::get<HeaderFiles>(side.source).files = options.files;
  auto set = find_headers(side);
  const auto is_a_folder = [&](const std::string& path) { return is_folder(*set->files, path); };
  if (set && options.only_named_folders &&
      llvm::all_of(std::get<HeaderFiles>(side.source).paths, is_a_folder))
    disown_other_headers(*set);
  if (set && !options.generated.empty()) replace_headers(*set, options.generated);
  return set;
}

/// Neighbours in a set share most includes, so each set is cut into as few runs as fill the jobs.
std::vector<Batch> split(llvm::ArrayRef<Item*> items, unsigned jobs) {
  std::vector<Batch> whole;
  for (const auto& [number, item] : llvm::enumerate(items)) {
    if (number == 0 || items[number - 1]->set != item->set) whole.emplace_back();
    whole.back().push_back(number);
  }
  std::vector<Batch> batches;
  for (llvm::ArrayRef rest : whole) {
    const std::size_t shares = llvm::divideCeil(jobs, whole.size());
    const std::size_t size = std::max(least_batch, llvm::divideCeil(rest.size(), shares));
    for (; !rest.empty(); rest = rest.drop_front(batches.back().size()))
      batches.emplace_back(rest.take_front(size));
  }
  return batches;
}

Error read_items(llvm::ArrayRef<Item*> items, const ReadOptions& options) {
  std::size_t done = 0;
  const auto settle = [&](std::size_t number, HeaderResult result) {
    items[number]->result = std::move(result);
    ++done;
    if (options.progress) options.progress(done, items.size());
  };
  // Each worker has a copy of its own.
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  const unsigned jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count();
  IsolatedWork work{
      .batches = split(items, jobs), .jobs = jobs, .cpu_seconds = options.cpu_seconds};
  work.run = [&](llvm::ArrayRef<std::size_t> numbers) -> Error {
    if (numbers.empty()) return Error::success();
    std::vector<BatchItem> batch;
    for (const std::size_t number : numbers)
      batch.push_back({number, items[number]->header, items[number]->demanded});
    read_batch(*items[numbers.front()]->set, batch, options,
               [&](std::size_t number, const HeaderResult& result) {
                 deliver(number, encoder.encode(result));
               });
    return Error::success();
  };
  work.on_result = [&](std::size_t worker, std::size_t number, llvm::StringRef bytes) {
    settle(number, decoders[worker].decode<HeaderResult>(bytes));
  };
  work.on_loss = [&](std::size_t number, std::string reason) {
    settle(number, {.failure = std::move(reason)});
  };
  if (Error error = run_isolated(work)) return error;
  assert(done == items.size() && "no header may go unmentioned");
  return Error::success();
}

/// Sides are compared reading by reading, but each has found its own: one tests `N > 2` and the
/// other `N > 5`. Gives the items that must be read again, with the readings that they lack.
std::vector<Item*> items_that_lack_readings(std::vector<Item>& items,
                                            llvm::ArrayRef<Interface> others) {
  // Single headers are compared whatever their names.
  const auto key_of = [](const Item& item) {
    return item.set->headers.size() == 1 ? llvm::StringRef() : llvm::StringRef(item.header->name);
  };
  std::map<llvm::StringRef, std::set<Choices>> readings;
  const auto add = [&](llvm::StringRef key, const Unit& unit) {
    for (const Variant& variant : unit.variants) {
      if (variant.unit) readings[key].insert(variant.reading);
    }
  };
  for (const Item& item : items) {
    if (item.result.unit) add(key_of(item), *item.result.unit);
  }
  for (const Interface& other : others) {
    for (const Unit& unit : other.units)
      add(other.units.size() == 1 ? llvm::StringRef() : unit.header, unit);
  }
  std::vector<Item*> lacking;
  for (Item& item : items) {
    if (!item.result.unit || item.result.unit->variants.empty()) continue;
    for (const Choices& reading : readings[key_of(item)]) {
      Choices own = part_that_matters(*item.result.unit, reading);
      if (!own.empty() && !find_variant(*item.result.unit, own))
        item.demanded.push_back(std::move(own));
    }
    if (!item.demanded.empty()) lacking.push_back(&item);
  }
  return lacking;
}

Error read_in_every_reading(std::vector<Item>& items, const ReadOptions& options,
                            llvm::ArrayRef<Interface> others) {
  auto open = llvm::to_vector(llvm::make_pointer_range(items));
  llvm::erase_if(open, [](const Item* it) { return !it->result.failure.empty(); });
  if (Error error = read_items(open, options)) return error;
  const std::vector<Item*> lacking = items_that_lack_readings(items, others);
  return lacking.empty() ? Error::success() : read_items(lacking, options);
}

Expected<std::vector<HeaderResult>> read_umbrellas(llvm::ArrayRef<HeaderSet> sets,
                                                   ReadOptions options) {
  std::vector<Item> items;
  items.reserve(sets.size());
  for (const HeaderSet& set : sets) items.push_back({nullptr, &set, &set.headers.front()});
  options.progress = nullptr;
  if (Error error = read_in_every_reading(items, options, {})) return error;
  std::vector<HeaderResult> results;
  results.reserve(items.size());
  for (Item& item : items) results.push_back(std::move(item.result));
  return results;
}

/// A part that does not compile alone has been read all the same if a header that does includes it.
/// `check` pairs units by name, so for it that must hold on every side.
void settle_parts(std::vector<Item>& items, const ReadOptions& options) {
  std::set<std::pair<const HeaderSet*, std::string>> included;
  llvm::StringSet<> read_alone;
  for (const Item& item : items) {
    if (!item.result.unit) continue;
    read_alone.insert(item.header->name);
    for (const auto& file : item.result.unit->files) included.emplace(item.set, file->name);
  }
  for (Item& item : items) {
    const std::string& name = item.header->name;
    if (!item.result.unit && included.contains({item.set, name}) &&
        (options.with_symbols || !read_alone.contains(name))) {
      item.result.unit = Unit{name};
    }
  }
}

}  // namespace

Error read_headers(llvm::ArrayRef<Interface*> interfaces, const ReadOptions& options,
                   llvm::ArrayRef<Interface> others) {
  std::vector<HeaderSet> sets(interfaces.size());
  for (auto [interface, set] : llvm::zip_equal(interfaces, sets)) {
    if (Error error = headers_of(*interface->side, options).moveInto(set)) return error;
    interface->unchecked = set.unchecked;
    interface->has_symbols = options.with_symbols;
    interface->has_variants = options.with_variants;
  }
  auto folders = read_library_folders(sets, options, [&](llvm::ArrayRef<HeaderSet> tries) {
    return read_umbrellas(tries, options);
  });
  if (!folders) return folders.takeError();

  std::vector<Item> items;
  for (auto [interface, set, folder] : llvm::zip_equal(interfaces, sets, *folders)) {
    llvm::StringSet<> done;
    for (const Unit& unit : folder.units) done.insert(unit.header);
    interface->units = std::move(folder.units);
    for (const Header& header : set.headers) {
      if (done.contains(header.name) ||
          (options.only_headers && !options.only_headers->contains(header.name)))
        continue;
      items.push_back(
          {interface, &set, &header, {}, {.failure = folder.failures.lookup(header.name)}});
    }
  }
  if (Error error = read_in_every_reading(items, options, others)) return error;
  settle_parts(items, options);

  for (Item& item : items) {
    const std::string& name = item.header->name;
    if (item.result.unit) {
      item.interface->units.push_back(std::move(*item.result.unit));
    } else if ((*folders)[item.set - sets.data()].unused_parts.contains(name)) {
      item.interface->units.push_back({name});
    } else {
      item.interface->unchecked.push_back({name, item.set->abi->name, item.result.failure});
    }
  }
  for (Interface* interface : interfaces) {
    std::ranges::stable_sort(interface->units, {}, &Unit::header);
    std::ranges::sort(interface->unchecked);
  }
  return Error::success();
}

}  // namespace abiparity
