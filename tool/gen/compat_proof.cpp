#include "gen/compat_proof.hpp"

#include "read/read.hpp"

namespace abiparity {

Expected<CompatCode> generate_proven_compat(const std::vector<Interface>& interfaces,
                                            const std::vector<SidePair>& pairs,
                                            CompatOptions options, ReadOptions reading) {
  std::vector<SidePtr> kernels;
  for (const SidePair& pair : pairs) {
    if (!llvm::is_contained(kernels, pair.kernel)) kernels.push_back(pair.kernel);
  }
  reading.with_code = true;
  reading.with_variants = false;
  reading.progress = nullptr;
  // Each pass drops at least one converter, or is the last.
  for (;;) {
    auto code = generate_compat(interfaces, pairs, options);
    if (!code) return code;
    reading.generated = code->header;
    auto compiled = read_sides(kernels, reading);
    if (!compiled) return compiled.takeError();
    const std::size_t known = options.broken_converters.size();
    for (const Interface& side : *compiled) {
      if (!side.unchecked.empty()) {
        return fail(
            "the code would not compile on {0}, so none was written: {1}; name fewer headers, or "
            "fewer records with --record",
            side.side->label, side.unchecked.front().reason);
      }
      for (const Code& function : side.units.front().code) {
        if (function.error.empty() || function.location.file() != side.units.front().header)
          continue;
        if (!options.broken_converters.try_emplace(function.name, function.error).second &&
            known == options.broken_converters.size()) {
          return fail("the code would not compile on {0}, so none was written: {1}",
                      side.side->label, function.error);
        }
      }
    }
    if (options.broken_converters.size() == known) return code;
  }
}

}  // namespace abiparity
