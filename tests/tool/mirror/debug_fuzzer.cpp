// Reads any bytes as a compiled file. Whatever records come of it are held against each other, so
// that the rules and their words meet odd layouts too.

#include <cstdint>

#include "abi/catalog.hpp"
#include "mirror/mirror.hpp"
#include "read/debug/debug_reader.hpp"
#include "report/words/words.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace abiparity;
  const auto file = llvm::MemoryBuffer::getMemBufferCopy(
      {reinterpret_cast<const char*>(data), size}, "/nonexistent/input");
  const std::optional<CompiledFor> traits = llvm::expectedToStdOptional(compiled_for(*file));
  if (!traits) return 0;
  const std::string fallback = traits->big_endian ? "ppc64" : "x86_64";
  const std::optional<const Abi*> abi =
      llvm::expectedToStdOptional(find_abi(traits->abi_name.empty() ? fallback : traits->abi_name));
  if (!abi) return 0;

  const Interface interface{
      std::make_shared<const Side>(Side{.label = "fuzzed", .abi = *abi, .source = CompiledFiles{}}),
      read_debug_types(*file, **abi).units};
  MirrorOptions options{.on_own_abi = [] { return nullptr; }, .c_library = [] { return nullptr; }};
  for (const Unit& unit : interface.units) {
    for (std::size_t i = 1; i < std::min<std::size_t>(unit.records.size(), 8); ++i) {
      options.names.push_back({unit.records[i - 1]->name, unit.records[i]->name});
    }
  }
  const auto found = llvm::expectedToStdOptional(mirror(interface, interface, options));
  if (!found) return 0;
  for (const Finding& finding : found->findings) words_for(finding);
  return 0;
}
