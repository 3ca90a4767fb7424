#include "audit/code/knowledge.hpp"

#include <llvm/ADT/StringMap.h>

#include "abi/yaml_resource.hpp"

using abiparity::audit::CoreEntry;
using abiparity::audit::Effect;
using abiparity::audit::KnownFunction;
using abiparity::audit::NumberRange;
using abiparity::audit::TableKind;

LLVM_YAML_IS_SEQUENCE_VECTOR(KnownFunction)
LLVM_YAML_IS_SEQUENCE_VECTOR(NumberRange)
LLVM_YAML_IS_SEQUENCE_VECTOR(TableKind)

template <>
struct llvm::yaml::ScalarEnumerationTraits<Effect> {
  static void enumeration(IO& io, Effect& effect) {
    io.enumCase(effect, "copy-in", Effect::CopyIn);
    io.enumCase(effect, "copy-out", Effect::CopyOut);
    io.enumCase(effect, "duplicate-in", Effect::DuplicateIn);
    io.enumCase(effect, "string-in", Effect::StringIn);
    io.enumCase(effect, "clear-out", Effect::ClearOut);
    io.enumCase(effect, "user-address", Effect::UserAddress);
    io.enumCase(effect, "copy", Effect::Copy);
    io.enumCase(effect, "set", Effect::Set);
    io.enumCase(effect, "fill", Effect::Fill);
    io.enumCase(effect, "inspect", Effect::Inspect);
    io.enumCase(effect, "allocate", Effect::Allocate);
    io.enumCase(effect, "allocate-zeroed", Effect::AllocateZeroed);
    io.enumCase(effect, "duplicate", Effect::Duplicate);
    io.enumCase(effect, "identity", Effect::Identity);
    io.enumCase(effect, "sum", Effect::Sum);
    io.enumCase(effect, "product", Effect::Product);
    io.enumCase(effect, "zero", Effect::Zero);
    io.enumCase(effect, "one", Effect::One);
    io.enumCase(effect, "failure", Effect::Failure);
    io.enumCase(effect, "harmless", Effect::Harmless);
    io.enumCase(effect, "ignored", Effect::Ignored);
    io.enumCase(effect, "is-compat", Effect::IsCompat);
    io.enumCase(effect, "is-i386", Effect::IsI386);
    io.enumCase(effect, "is-x32", Effect::IsX32);
    io.enumCase(effect, "call-native", Effect::CallNative);
    io.enumCase(effect, "parsed", Effect::Parsed);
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
    io.mapOptional("user-size", function.user_size);
    io.mapOptional("returns-size", function.returns_size);
  }
};

template <>
struct llvm::yaml::MappingTraits<NumberRange> {
  static void mapping(IO& io, NumberRange& range) {
    io.mapRequired("from", range.from);
    io.mapOptional("to", range.to, range.from);
    io.mapOptional("mask", range.mask);
    io.mapOptional("becomes", range.becomes);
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
    io.mapOptional("core", kind.core);
    io.mapOptional("bound", kind.bound);
  }
};

namespace abiparity::audit {

bool KnownFunction::meets_user() const {
  return llvm::is_contained({Effect::CopyIn, Effect::CopyOut, Effect::DuplicateIn,
                             Effect::UserAddress, Effect::IsCompat, Effect::IsI386, Effect::IsX32},
                            effect);
}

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
  // Each tracepoint has functions of its own.
  if (name.starts_with("__SCT__tp_func_") || name.starts_with("__traceiter_")) name = "__traceiter";
  return by_name.lookup(name);
}

const std::vector<TableKind>& table_kinds() {
  static const auto kinds = read_yaml_resource<TableKind>("kernel/tables.yaml");
  return kinds;
}

}  // namespace abiparity::audit
