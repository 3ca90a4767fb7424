#include "run/public_headers.hpp"

#include "read/debug/public_exports.hpp"
#include "read/read.hpp"
#include "read/snapshot/snapshot.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

/// Its headers must then be read as C++ to give the linked names that it has.
bool is_written_in_cxx(const Library& library) {
  return llvm::any_of(library.unit.symbols, [](const Symbol& it) {
    return it.link_name.starts_with("_Z") && !it.exported->is_weak;
  });
}

}  // namespace
Error add_public_headers(Interface& interface, Side side, const std::vector<std::string>& paths,
                         const ReadOptions& options) {
  if (!interface.library) return Error::success();
  std::get<HeaderFiles>(side.source).paths = paths;
  // First, so that the user's own choice of language overrules it.
  if (is_written_in_cxx(*interface.library)) side.flags.insert(side.flags.begin(), "-xc++");
  auto set = find_headers(side);
  if (!set) return set.takeError();
  auto read = read_sides({std::make_shared<const Side>(std::move(side))}, options);
  if (!read) return read.takeError();
  Interface& headers = read->front();
  Library& library = *interface.library;

  // Headers that could not be read prove nothing private.
  if (!headers.units.empty()) {
    if (mark_public_exports(library, headers, *set))
      std::erase_if(interface.unchecked, std::mem_fn(&Unchecked::is_partial));
    library.has_headers = true;
  }
  llvm::append_range(headers.unchecked, interface.unchecked);
  headers.side = interface.side;
  headers.library = std::move(library);
  interface = std::move(headers);
  return Error::success();
}

Expected<std::vector<Unchecked>> dump_library(InputSettings input,
                                              const std::vector<std::string>& headers,
                                              const Spec& spec, const std::string& output) {
  auto compiled = open_compiled(input.paths);
  if (!compiled) return compiled.takeError();
  if (compiled->size() != 1 || !is_shared_library(*compiled->front().bytes))
    return fail("--headers goes with one shared library");
  if (Error error = resolve_packages(input, /*needs_headers=*/false).takeError()) return error;
  if (input.abis.empty()) input.abis = {compiled->front().abi->name};
  input.read.with_symbols = true;
  auto sides = sides_for(input, spec);
  if (!sides) return sides.takeError();
  Side library = *sides->front();
  library.source = CompiledFiles{{compiled->front().bytes}, /*only_exports=*/true};
  auto read = read_sides({std::make_shared<const Side>(std::move(library))}, input.read);
  if (!read) return read.takeError();
  Interface& interface = read->front();
  if (Error error = add_public_headers(interface, *sides->front(), headers, input.read))
    return error;
  // A mistyped path must not replace what the last run wrote.
  if (interface.library && interface.library->has_headers) {
    if (Error error = write_output(output, [&](auto& out) { write_snapshot(*read, out); }))
      return error;
  }
  return std::move(interface.unchecked);
}

}  // namespace abiparity
