#include <cstdint>
#include <cstdlib>

#include "drift/drift.hpp"
#include "read/snapshot/snapshot.hpp"

namespace {

std::string written(const std::vector<abiparity::Interface>& interfaces) {
  std::string json;
  llvm::raw_string_ostream out(json);
  abiparity::write_snapshot(interfaces, out);
  return json;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace abiparity;
  const auto read =
      llvm::expectedToStdOptional(parse_snapshot({reinterpret_cast<const char*>(data), size}, ""));
  if (!read) return 0;

  // Whatever is accepted can be written and read again.
  if (llvm::errorToBool(parse_snapshot(written(*read), "").takeError())) std::abort();

  // The ABIs of one snapshot stand in for versions, so that the verdicts meet odd layouts too.
  std::vector<Interface> rotated = *read;
  for (std::size_t i = 0; i < rotated.size(); ++i) {
    rotated[i].units = (*read)[(i + 1) % rotated.size()].units;
  }
  fold_changes(drift(*read, rotated));
  return 0;
}
