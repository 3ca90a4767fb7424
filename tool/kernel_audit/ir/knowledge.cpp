#include "kernel_audit/ir/knowledge.hpp"

#include <llvm/ADT/StringMap.h>

#include "abi/yaml_resource.hpp"

using abiparity::audit::Carrier;
using abiparity::audit::CoreEntry;
using abiparity::audit::Effect;
using abiparity::audit::KnownFunction;
using abiparity::audit::NumberRange;
using abiparity::audit::StreamKind;
using abiparity::audit::TableKind;

LLVM_YAML_IS_SEQUENCE_VECTOR(Carrier)
LLVM_YAML_IS_SEQUENCE_VECTOR(KnownFunction)
LLVM_YAML_IS_SEQUENCE_VECTOR(NumberRange)
LLVM_YAML_IS_SEQUENCE_VECTOR(StreamKind)
LLVM_YAML_IS_SEQUENCE_VECTOR(TableKind)

template <>
struct llvm::yaml::ScalarEnumerationTraits<Effect> {
  static void enumeration(IO& io, Effect& effect) {
    io.enumCase(effect, "model", Effect::Model);
    io.enumCase(effect, "user-address", Effect::UserAddress);
    io.enumCase(effect, "copy", Effect::Copy);
    io.enumCase(effect, "set", Effect::Set);
    io.enumCase(effect, "is-zero", Effect::IsZero);
    io.enumCase(effect, "allocate", Effect::Allocate);
    io.enumCase(effect, "allocate-zeroed", Effect::AllocateZeroed);
    io.enumCase(effect, "identity", Effect::Identity);
    io.enumCase(effect, "failure", Effect::Failure);
    io.enumCase(effect, "zero", Effect::Zero);
    io.enumCase(effect, "one", Effect::One);
    io.enumCase(effect, "pure", Effect::Pure);
    io.enumCase(effect, "reads", Effect::Reads);
    io.enumCase(effect, "writes", Effect::Writes);
    io.enumCase(effect, "ignored", Effect::Ignored);
    io.enumCase(effect, "is-compat", Effect::IsCompat);
    io.enumCase(effect, "call-native", Effect::CallNative);
  }
};

template <>
struct llvm::yaml::MappingTraits<KnownFunction> {
  static void mapping(IO& io, KnownFunction& function) {
    io.mapRequired("effect", function.effect);
    io.mapRequired("names", function.names);
    io.mapOptional("to", function.to);
    io.mapOptional("from", function.from);
    io.mapOptional("size", function.size);
    io.mapOptional("count", function.count);
    io.mapOptional("as", function.as);
    io.mapOptional("abi", function.abi);
    io.mapOptional("meets-user", function.meets_user);
  }
};

template <>
struct llvm::yaml::MappingTraits<Carrier> {
  static void mapping(IO& io, Carrier& carrier) {
    io.mapRequired("kind", carrier.kind);
    io.mapRequired("names", carrier.names);
    io.mapOptional("converts", carrier.converts);
    io.mapOptional("converts-with", carrier.converts_with);
    io.mapOptional("translates", carrier.translates);
    io.mapOptional("in", carrier.in);
    io.mapOptional("is-outward", carrier.is_outward);
    io.mapOptional("only-names", carrier.only_names);
    io.mapOptional("name", carrier.name);
    io.mapOptional("size", carrier.size);
    io.mapOptional("data", carrier.data);
    io.mapOptional("header", carrier.header);
  }
};

template <>
struct llvm::yaml::MappingTraits<NumberRange> {
  static void mapping(IO& io, NumberRange& range) {
    io.mapRequired("from", range.from);
    io.mapOptional("to", range.to, range.from);
    io.mapOptional("mask", range.mask);
    io.mapOptional("becomes", range.becomes);
    io.mapOptional("abi", range.abi);
    io.mapOptional("with", range.with);
  }
};

template <>
struct llvm::yaml::MappingTraits<CoreEntry> {
  static void mapping(IO& io, CoreEntry& core) {
    io.mapRequired("file", core.file);
    io.mapRequired("native", core.native);
    io.mapRequired("compat", core.compat);
  }
};

template <>
struct llvm::yaml::MappingTraits<StreamKind> {
  static void mapping(IO& io, StreamKind& stream) {
    io.mapRequired("member", stream.member);
    io.mapRequired("name", stream.name);
    io.mapOptional("through", stream.through);
  }
};

template <>
struct llvm::yaml::MappingTraits<TableKind> {
  static void mapping(IO& io, TableKind& kind) {
    io.mapRequired("record", kind.record);
    io.mapOptional("native", kind.native);
    io.mapOptional("compat", kind.compat);
    io.mapOptional("pass-through", kind.pass_through);
    io.mapOptional("streams", kind.streams);
    io.mapOptional("falls-back", kind.falls_back);
    io.mapOptional("needs-core", kind.needs_core);
    io.mapOptional("to-native", kind.to_native);
    io.mapOptional("renumbered", kind.renumbered);
    io.mapOptional("served", kind.served);
    io.mapOptional("taken", kind.taken);
    io.mapOptional("core", kind.core);
    io.mapOptional("bound", kind.bound);
    io.mapOptional("behind", kind.behind);
  }
};

namespace abiparity::audit {

const KnownFunction* known_function(llvm::StringRef name) {
  static const auto functions = read_yaml_resource<KnownFunction>("kernel/functions.yaml");
  static const auto by_name = [] {
    llvm::StringMap<const KnownFunction*> index;
    for (const KnownFunction& function : functions) {
      for (const std::string& known : function.names) index[known] = &function;
    }
    return index;
  }();
  // The kernel's macros often end in a builtin, or in a variant for allocation profiling.
  name.consume_front("__builtin_");
  name.consume_back("_noprof");
  return by_name.lookup(name);
}

const std::vector<Carrier>& carriers() {
  static const auto all = read_yaml_resource<Carrier>("kernel/carriers.yaml");
  return all;
}

const Carrier* known_carrier(llvm::StringRef name) {
  static const auto by_name = [] {
    llvm::StringMap<const Carrier*> index;
    for (const Carrier& carrier : carriers()) {
      for (const std::string& known : carrier.names) index[known] = &carrier;
    }
    return index;
  }();
  name.consume_back("_noprof");
  return by_name.lookup(name);
}

const std::vector<TableKind>& table_kinds() {
  static const auto kinds = read_yaml_resource<TableKind>("kernel/tables.yaml");
  return kinds;
}

}  // namespace abiparity::audit
