#include "probe/reach.hpp"

#include "abi/yaml_resource.hpp"

using abiparity::probe::Reach;

LLVM_YAML_IS_SEQUENCE_VECTOR(Reach)
LLVM_YAML_IS_STRING_MAP(std::uint64_t)

template <>
struct llvm::yaml::MappingTraits<Reach> {
  static void mapping(IO& io, Reach& reach) {
    io.mapOptional("kind", reach.kind);
    io.mapOptional("name", reach.name);
    io.mapOptional("call", reach.call);
    io.mapOptional("file", reach.file);
    io.mapOptional("tables", reach.tables);
    io.mapOptional("path", reach.path);
    io.mapOptional("socket", reach.socket);
    io.mapOptional("open", reach.open);
    io.mapOptional("then", reach.then);
    io.mapOptional("headers", reach.headers);
    io.mapOptional("values", reach.values);
    io.mapOptional("modules", reach.modules);
    io.mapOptional("prepare", reach.prepare);
  }
};

namespace abiparity::probe {

Reach reach_of(const AuditedCall& call) {
  static const auto all = read_yaml_resource<Reach>("kernel/probes.yaml");
  const CallFacts& facts = call.facts;
  const auto place = llvm::find_if(all, [&](const Reach& it) {
    return it.file == call.driver &&
           (it.tables.empty() || llvm::is_contained(it.tables, facts.table));
  });
  const auto way = llvm::find_if(all, [&](const Reach& it) {
    return it.kind == call_kind_names[static_cast<int>(facts.kind)] &&
           (it.name.empty() || it.name == facts.name);
  });
  Reach reach = place == all.end() ? Reach() : *place;
  if (way != all.end()) reach.call = way->call;
  return reach;
}

}  // namespace abiparity::probe
