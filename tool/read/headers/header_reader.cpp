#include "read/headers/header_reader.hpp"

#include <llvm/Support/Threading.h>

#include <numeric>

#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "read/headers/batch.hpp"
#include "support/transfer.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

/// Below this, a batch spends more on starting its parser than a second core gains.
constexpr std::size_t least_batch = 16;

/// One header on one side.
struct Item {
  Interface* interface;
  const HeaderSet* set;
  const Header* header;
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

Expected<HeaderSet> headers_of(Side side, const ReadOptions& options) {
  if (options.files) std::get<HeaderFiles>(side.source).files = options.files;
  auto set = find_headers(side);
  if (set && !options.generated.empty()) replace_headers(*set, options.generated);
  if (set && options.only_headers) {
    std::erase_if(set->headers,
                  [&](const Header& it) { return !options.only_headers->contains(it.name); });
  }
  return set;
}

/// Neighbours in a set share most includes, so each set is cut into as few runs as fill the jobs.
std::vector<Batch> split(const std::vector<HeaderSet>& sets, unsigned jobs) {
  std::vector<Batch> batches;
  std::size_t first = 0;
  for (const HeaderSet& set : sets) {
    const std::size_t shares = llvm::divideCeil(jobs, sets.size());
    const std::size_t size = std::max(least_batch, llvm::divideCeil(set.headers.size(), shares));
    for (const std::size_t end = first + set.headers.size(); first < end;) {
      Batch& batch = batches.emplace_back(std::min(size, end - first));
      std::iota(batch.begin(), batch.end(), first);
      first += batch.size();
    }
  }
  return batches;
}

}  // namespace

Error read_headers(llvm::ArrayRef<Interface*> interfaces, const ReadOptions& options) {
  std::vector<HeaderSet> sets(interfaces.size());
  std::vector<Item> items;
  for (auto [interface, set] : llvm::zip_equal(interfaces, sets)) {
    if (Error error = headers_of(*interface->side, options).moveInto(set)) return error;
    interface->unchecked = set.unchecked;
    interface->has_symbols = options.with_symbols;
    for (const Header& header : set.headers) items.push_back({interface, &set, &header});
  }

  std::size_t done = 0;
  const auto settle = [&](std::size_t number, HeaderResult result) {
    const Item& item = items[number];
    if (result.unit) {
      item.interface->units.push_back(std::move(*result.unit));
    } else {
      item.interface->unchecked.push_back({item.header->name, item.set->abi->name, result.failure});
    }
    ++done;
    if (options.progress) options.progress(done, items.size());
  };
  // Each worker has a copy of its own.
  Encoder encoder;
  std::map<std::size_t, Decoder> decoders;
  const unsigned jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count();
  IsolatedWork work{.batches = split(sets, jobs), .jobs = jobs, .cpu_seconds = options.cpu_seconds};
  work.run = [&](llvm::ArrayRef<std::size_t> numbers) -> Error {
    if (numbers.empty()) return Error::success();
    std::vector<BatchItem> batch;
    for (const std::size_t number : numbers) batch.push_back({number, items[number].header});
    return read_batch(*items[numbers.front()].set, batch, options,
                      [&](std::size_t number, const HeaderResult& result) {
                        deliver(number, encoder.encode(result));
                      });
  };
  work.on_result = [&](std::size_t worker, std::size_t number, llvm::StringRef bytes) {
    settle(number, decoders[worker].decode<HeaderResult>(bytes));
  };
  work.on_loss = [&](std::size_t number, std::string reason) {
    settle(number, {.failure = std::move(reason)});
  };
  if (Error error = run_isolated(work)) return error;
  assert(done == items.size() && "no header may go unmentioned");

  for (Interface* interface : interfaces) {
    std::ranges::sort(interface->units, {}, &Unit::header);
    std::ranges::sort(interface->unchecked);
  }
  return Error::success();
}

}  // namespace abiparity
