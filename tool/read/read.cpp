#include "read/read.hpp"

#include <set>

#include "input/header_set.hpp"
#include "input/source_files.hpp"
#include "read/debug/compiled_reader.hpp"
#include "read/headers/header_reader.hpp"
#include "read/snapshot/snapshot.hpp"

namespace abiparity {
namespace {

bool is_all_skipped(const Interface& interface) {
  const Side& side = *interface.side;
  if (side.skip.empty() || interface.library || !interface.units.empty() ||
      !interface.unchecked.empty())
    return false;
  if (!std::holds_alternative<HeaderFiles>(side.source)) return true;
  // A shortcut may have had no need to read those that are left.
  const auto set = llvm::expectedToOptional(find_headers(side));
  return set && set->headers.empty();
}

}  // namespace

Expected<std::vector<Interface>> read_sides(const std::vector<SidePtr>& sides,
                                            const ReadOptions& options) {
  std::vector<Interface> interfaces(sides.size());
  // Headers are read together, so that all their sides share the workers.
  std::vector<Interface*> of_headers;
  std::vector<Interface*> compiled;
  for (auto [side, interface] : llvm::zip_equal(sides, interfaces)) {
    interface.side = side;
    if (std::holds_alternative<HeaderFiles>(side->source)) {
      of_headers.push_back(&interface);
    } else if (std::holds_alternative<CompiledFiles>(side->source)) {
      compiled.push_back(&interface);
    } else if (Error error = read_snapshot(interface)) {
      return error;
    }
  }
  if (Error error = read_compiled(compiled, options)) return error;
  if (Error error = read_headers(of_headers, options, interfaces)) return error;
  if (!interfaces.empty() && llvm::all_of(interfaces, is_all_skipped)) return fail_all_skipped();
  return interfaces;
}

void name_sides(Interface& left, Interface& right, const Both<std::string>& names) {
  const Both<std::set<Unchecked>> all{{left.unchecked.begin(), left.unchecked.end()},
                                      {right.unchecked.begin(), right.unchecked.end()}};
  for (const bool is_left : {true, false}) {
    for (Unchecked& entry : (is_left ? left : right).unchecked) {
      if (all.on(!is_left).contains(entry)) continue;
      entry.reason = text("on the {0} side: {1}", names.on(is_left), entry.reason);
    }
  }
}

}  // namespace abiparity
