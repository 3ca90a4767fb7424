#include "run/settings.hpp"

#include <map>

#include "abi/catalog.hpp"
#include "input/pkg_config.hpp"
#include "read/read.hpp"

namespace abiparity {
namespace {

using Names = std::vector<std::string>;

Names chosen_or(const Names& chosen, const Names& from_spec) {
  return chosen.empty() ? from_spec : chosen;
}

/// The user's side and the kernel's, still without an ABI.
Expected<Both<Side>> blank_sides(const InputSettings& input, const Spec& spec) {
  const Names& databases = input.compile_commands;
  if (databases.size() > 2) return fail("give -p once for both sides, or once for each");
  auto headers = header_files(input);
  if (!headers) return headers.takeError();
  const auto side = [&](bool is_user) {
    Side blank{.flags = spec.flags, .skip = input.skip};
    llvm::append_range(blank.skip, spec.skip);
    llvm::append_range(blank.flags, spec.side_flags.on(is_user));
    llvm::append_range(blank.flags, input.flags);
    for (const std::string& line : input.side_flags.on(is_user)) {
      llvm::append_range(blank.flags, split_flags(line));
    }
    const std::string& own = spec.side_compile_commands.on(is_user);
    headers->compile_commands = own.empty() ? spec.compile_commands : own;
    if (!databases.empty())
      headers->compile_commands = is_user ? databases.front() : databases.back();
    blank.source = *headers;
    return blank;
  };
  return Both<Side>{side(true), side(false)};
}

bool are_alike(const Both<Side>& sides) {
  const auto database = [](const Side& it) {
    return std::get<HeaderFiles>(it.source).compile_commands;
  };
  return sides.left.flags == sides.right.flags && database(sides.left) == database(sides.right);
}

/// Whether the pairs have the ABI on the user's side, and on the kernel's.
Both<bool> places_of(const Abi* abi, const std::vector<AbiPair>& pairs) {
  return {std::ranges::count(pairs, abi, &AbiPair::user) > 0,
          std::ranges::count(pairs, abi, &AbiPair::kernel) > 0};
}

SidePtr on_abi(Side blank, const Abi* abi, const char* suffix = "") {
  blank.label = abi->name + suffix;
  blank.abi = abi;
  return std::make_shared<const Side>(std::move(blank));
}

}  // namespace

Expected<Names> resolve_packages(InputSettings& input, bool needs_headers) {
  const Abi* abi = input.abis.size() == 1
                       ? llvm::expectedToStdOptional(find_abi(input.abis[0])).value_or(nullptr)
                       : nullptr;
  Names headers;
  for (const std::string& name : std::exchange(input.packages, {})) {
    auto package = find_package(name, abi);
    if (!package) return package.takeError();
    llvm::append_range(input.flags, package->flags);
    if (!needs_headers) continue;
    if (package->headers.empty())
      return fail("the headers of {0} lie among the system's; name them too", name);
    llvm::append_range(headers, package->headers);
  }
  return headers;
}

Expected<InputSettings> with_headers_of(const Spec& spec, InputSettings input) {
  auto installed = resolve_packages(input, input.paths.empty() && spec.headers.empty());
  if (!installed) return installed.takeError();
  llvm::append_range(input.paths, *installed);
  if (!input.paths.empty()) return input;
  input.paths = spec.headers;
  input.system |= spec.system;
  if (!input.paths.empty()) return input;
  if (spec.path.empty()) return fail("name a header, a folder of headers or a --spec");
  return fail("{0} has no 'headers'; list them there or on the command line", spec.path);
}

Expected<HeaderFiles> header_files(const InputSettings& input) {
  HeaderFiles headers{.paths = input.paths, .system = input.system};
  for (const llvm::StringRef sysroot : input.sysroots) {
    const auto [name, folder] = sysroot.split('=');
    if (folder.empty()) return fail("--sysroot takes ABI=DIR, not '{0}'", sysroot);
    auto abi = find_abi(name);
    if (!abi) return abi.takeError();
    headers.sysroots[(*abi)->name] = folder;
  }
  return headers;
}

Expected<std::vector<SidePair>> pairs_for(const InputSettings& input, const Spec& spec) {
  auto named = parse_pairs(chosen_or(input.pairs, spec.pairs));
  if (!named) return named.takeError();
  auto blanks = blank_sides(input, spec);
  if (!blanks) return blanks.takeError();

  std::map<const Abi*, Both<SidePtr>> by_abi;
  for (const Abi* abi : abis_of(*named)) {
    const auto [is_user, is_kernel] = places_of(abi, *named);
    if (is_user && is_kernel && !are_alike(*blanks)) {
      by_abi[abi] = {on_abi(blanks->left, abi, " (user)"), on_abi(blanks->right, abi, " (kernel)")};
    } else {
      const SidePtr only = on_abi(blanks->on(is_user), abi);
      by_abi[abi] = {only, only};
    }
  }
  std::vector<SidePair> pairs;
  for (const AbiPair& pair : *named)
    pairs.push_back({by_abi[pair.user].left, by_abi[pair.kernel].right});
  return pairs;
}

Expected<std::vector<SidePtr>> sides_for(const InputSettings& input, const Spec& spec) {
  const Names& pair_names = chosen_or(input.pairs, spec.pairs);
  auto pairs = parse_pairs(pair_names);
  if (!pairs) return pairs.takeError();
  auto abis = input.abis.empty() && !input.pairs.empty()
                  ? abis_of(*pairs)
                  : parse_abis(chosen_or(input.abis, spec.abis));
  if (!abis) return abis.takeError();
  auto blanks = blank_sides(input, spec);
  if (!blanks) return blanks.takeError();

  std::vector<SidePtr> sides;
  for (const Abi* abi : *abis) {
    auto [is_user, is_kernel] = places_of(abi, *pairs);
    if (!input.side.empty()) {
      is_user = input.side == "user";
    } else if (is_user && is_kernel && !are_alike(*blanks)) {
      return fail("{0} has other flags on each side; choose one with --side user or --side kernel",
                  abi->name);
    } else if (!is_user && !is_kernel) {
      is_user = abi->pointer_bits == 32;
    }
    sides.push_back(on_abi(blanks->on(is_user), abi));
  }
  return sides;
}

Expected<std::vector<Interface>> read_pairs(const std::vector<SidePair>& pairs,
                                            const ReadOptions& options) {
  auto interfaces = read_sides(sides_of(pairs), options);
  if (!interfaces) return interfaces;
  for (Interface& user : *interfaces) {
    for (Interface& kernel : *interfaces) {
      const bool is_split = user.side->abi == kernel.side->abi && user.side != kernel.side;
      if (is_split && std::ranges::count(pairs, user.side, &SidePair::user) > 0) {
        name_sides(user, kernel, {"user", "kernel"});
      }
    }
  }
  return interfaces;
}

}  // namespace abiparity
