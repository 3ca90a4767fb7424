#include "abi/catalog.hpp"

#include "abi/yaml_resource.hpp"

LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Abi)

template <>
struct llvm::yaml::MappingTraits<abiparity::Abi> {
  static void mapping(IO& io, abiparity::Abi& abi) {
    io.mapRequired("name", abi.name);
    io.mapOptional("aliases", abi.aliases);
    io.mapRequired("arch", abi.arch);
    io.mapOptional("runs_on", abi.runs_on, abi.name);
    io.mapRequired("long_bits", abi.long_bits);
    io.mapOptional("pointer_bits", abi.pointer_bits, abi.long_bits);
    io.mapOptional("linux", abi.is_linux, true);
    io.mapOptional("own_headers", abi.own_headers);
    io.mapOptional("big_endian", abi.big_endian);
    io.mapOptional("two_times", abi.two_times, abi.is_linux && abi.long_bits == 32);
    io.mapRequired("target", abi.target);
    io.mapOptional("flags", abi.flags);
    io.mapOptional("long_double_size", abi.long_double_size);
    io.mapOptional("long_double_align", abi.long_double_align);
    io.mapOptional("biggest_align", abi.biggest_align);
    io.mapOptional("vector_align", abi.vector_align);
    io.mapOptional("atomic_align", abi.atomic_align, 16U);
    io.mapOptional("asm_guard", abi.asm_guard);
    io.mapOptional("cross_triple", abi.cross_triple);
    io.mapOptional("multiarch", abi.multiarch);
    io.mapOptional("multilib", abi.multilib);
    io.mapOptional("cxx_triple", abi.cxx_triple, abi.cross_triple);
    io.mapOptional("c_package", abi.c_package);
    io.mapOptional("cxx_package", abi.cxx_package);
    io.mapRequired("gcc", abi.gcc);
    io.mapRequired("predicate", abi.predicate);
  }
};

namespace abiparity {
namespace {

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (!llvm::is_contained(items, item)) items.push_back(item);
}

Expected<AbiPair> parse_pair(llvm::StringRef name) {
  const auto [user_name, kernel_name] = name.split(':');
  if (user_name.empty() || kernel_name.empty()) {
    return fail("'{0}' is not a pair; write USER:KERNEL, as in i386:x86_64", name);
  }
  auto user = find_abi(user_name);
  if (!user) return user.takeError();
  auto kernel = find_abi(kernel_name);
  if (!kernel) return kernel.takeError();

  if ((*user)->big_endian != (*kernel)->big_endian) {
    return fail("{0} and {1} differ in byte order, so every number between them is misread",
                (*user)->name, (*kernel)->name);
  }
  return AbiPair{*user, *kernel};
}

}  // namespace

const std::vector<Abi>& all_abis() {
  static const std::vector<Abi> abis = read_yaml_resource<Abi>("abis.yaml");
  return abis;
}

Expected<const Abi*> find_abi(llvm::StringRef name) {
  const std::string wanted = name.trim().lower();
  std::string known;
  for (const Abi& abi : all_abis()) {
    if (abi.name == wanted || llvm::is_contained(abi.aliases, wanted)) return &abi;
    known += " " + abi.name;
  }
  return fail("unknown ABI '{0}'; choose from:{1}", name, known);
}

Expected<std::vector<const Abi*>> parse_abis(const std::vector<std::string>& names) {
  if (names.empty()) return abis_of(llvm::cantFail(parse_pairs({})));
  std::vector<const Abi*> abis;
  for (const std::string& name : names) {
    auto abi = find_abi(name);
    if (!abi) return abi.takeError();
    add_once(abis, *abi);
  }
  return abis;
}

Expected<std::vector<AbiPair>> parse_pairs(const std::vector<std::string>& names) {
  if (names.empty()) return parse_pairs({"i386:x86_64", "arm:aarch64", "ppc:ppc64"});
  std::vector<AbiPair> pairs;
  for (const std::string& name : names) {
    auto pair = parse_pair(name);
    if (!pair) return pair.takeError();
    add_once(pairs, *pair);
  }
  return pairs;
}

std::vector<const Abi*> abis_of(const std::vector<AbiPair>& pairs) {
  std::vector<const Abi*> abis;
  for (const AbiPair& pair : pairs) {
    add_once(abis, pair.user);
    add_once(abis, pair.kernel);
  }
  return abis;
}

}  // namespace abiparity
