#include "probe/reach.hpp"

#include <sys/socket.h>

#include "abi/yaml_resource.hpp"
#include "model/program_input.hpp"
#include "support/error.hpp"

using abiparity::probe::Reach;

LLVM_YAML_IS_SEQUENCE_VECTOR(Reach)
LLVM_YAML_IS_STRING_MAP(std::string)
LLVM_YAML_IS_STRING_MAP(std::uint64_t)

template <>
struct llvm::yaml::MappingTraits<Reach> {
  static void mapping(IO& io, Reach& reach) {
    io.mapOptional("kind", reach.kind);
    io.mapOptional("name", reach.name);
    io.mapOptional("with", reach.with);
    io.mapOptional("call", reach.call);
    io.mapOptional("needs-socket", reach.needs_socket);
    io.mapOptional("file", reach.file);
    io.mapOptional("tables", reach.tables);
    io.mapOptional("path", reach.path);
    io.mapOptional("socket", reach.socket);
    io.mapOptional("open", reach.open);
    io.mapOptional("then", reach.then);
    io.mapOptional("before", reach.before);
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
  const ProgramInput* input = facts.witness ? facts.witness->whole_input.get() : nullptr;
  const auto place = llvm::find_if(all, [&](const Reach& it) {
    return it.file == call.driver &&
           (it.tables.empty() || llvm::is_contained(it.tables, facts.table));
  });
  const auto way = llvm::find_if(all, [&](const Reach& it) {
    return it.kind == call_kind_names[static_cast<int>(facts.kind)] &&
           (it.name.empty() || it.name == facts.name) &&
           (it.with.empty() || (input && std::ranges::count(input->registers, it.with,
                                                            &ProgramInput::Value::name) > 0));
  });
  Reach reach = place == all.end() ? Reach() : *place;
  if (way == all.end()) return reach;
  if (reach.before.contains(facts.name))
    reach.then += (reach.then.empty() ? "" : "\n\t") + reach.before[facts.name];
  reach.call = way->call;
  llvm::append_range(reach.headers, way->headers);
  if (!reach.socket.empty() || !reach.open.empty()) return reach;
  if (!way->socket.empty()) reach.socket = way->socket;
  // In the internet's families it takes the protocol too to find a handler.
  const std::int64_t family = input ? input->family : 0;
  if (family && family != AF_INET && family != AF_INET6) {
    reach.open = text("any_socket({0})", family);
  } else if (reach.socket.empty() && (family || way->needs_socket)) {
    reach.call.clear();
  }
  return reach;
}

}  // namespace abiparity::probe
