#include "read/debug/part_builder.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "read/headers/limits.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

constexpr unsigned deepest_part = 200;

/// With an array's extents, which Type::canonical leaves out.
std::string in_full(const Type& type, std::string Type::* words) {
  std::string result = type.*words;
  if (words == &Type::canonical) {
    for (const std::uint64_t extent : type.extents) result += text("[{0}]", extent);
  }
  return result;
}

std::string spell_function(const Type& function, std::string Type::* words, const char* middle) {
  std::vector<std::string> parameters;
  for (const TypePtr& part : llvm::drop_begin(function.parts)) {
    if (part->spelling != "this") parameters.push_back(in_full(*part, words));
  }
  if (llvm::StringRef(function.signature).contains("...")) parameters.emplace_back("...");
  return text("{0} {1}({2})", in_full(*function.parts.front(), words), middle,
              llvm::join(parameters, ", "));
}

/// As Type::signature has it.
std::string passed_as(const Type& type) {
  if (type.kind == TypeKind::Pointer) return "ptr";
  if (type.is_aggregate()) return "record";
  if (type.kind == TypeKind::Other) return type.canonical;
  return text("{0}{1}", type.kind == TypeKind::Float ? "f" : "i", type.element_bits);
}

}  // namespace

TypeId PartBuilder::take_named() {
  if (named_.empty()) return void_type;
  const TypeId id = named_.back();
  named_.pop_back();
  return id;
}

void PartBuilder::complete(Type& type, TypeId id, const TypeEntry& entry) {
  if (entry.is_function) {
    complete_function(type, id);
  } else if (entry.kind == TypeEntry::Kind::Pointer) {
    const TypePtr target = part_of(entry.target);
    type.parts = {target};
    type.signature = target->is_function() ? target->signature : "";
    for (const auto words : {&Type::spelling, &Type::canonical}) {
      if (!entry.name.empty()) break;
      const std::string pointee = in_full(*target, words);
      type.*words = target->is_function() ? spell_function(*target, words, "(*)")
                                          : pointee + (pointee.ends_with('*') ? "" : " ") +
                                                (entry.is_reference ? "&" : "*");
    }
  } else if (entry.name.ends_with('>')) {
    type.parts.clear();
    for (const TypeId argument : table_.parts(id).types) type.parts.push_back(part_of(argument));
  }
  if (type.canonical.size() > limits::name_length) {
    table_.note_damage("a type's name is past the limit on length");
    type = {};
  }
}

void PartBuilder::complete_function(Type& type, TypeId id) {
  const PartEntries entries = table_.parts(id);
  for (const TypeId part : entries.types) type.parts.push_back(part_of(part));
  if (entries.has_this) {
    Type self = *type.parts[1];
    self.spelling = "this";
    type.parts[1] = std::make_shared<const Type>(std::move(self));
  }
  std::vector<std::string> arguments;
  for (const TypePtr& part : llvm::drop_begin(type.parts)) arguments.push_back(passed_as(*part));
  if (entries.is_variadic) arguments.emplace_back("...");
  type.signature = text("{0}({1}){2}", passed_as(*type.parts.front()), llvm::join(arguments, ","),
                        entries.convention);
  for (const auto words : {&Type::spelling, &Type::canonical})
    type.*words = spell_function(type, words, "");
}

Type PartBuilder::name_only(TypeId id, const TypeEntry& entry) {
  const std::string name = entry.name_with_tag();
  Type type{.spelling = name,
            .canonical = name,
            .kind = entry.kind == TypeEntry::Kind::Union ? TypeKind::Union : TypeKind::Struct};
  complete(type, id, entry);
  // What the standard library makes of a template's arguments follows from those.
  const auto is_standard_instance = [&] {
    return name.starts_with("std::") && name.ends_with('>') && table_.location(id).source->foreign;
  };
  if (entry.size && !is_standard_instance()) named_.push_back(id);
  return type;
}

TypePtr PartBuilder::part_of(TypeId id) {
  using Kind = TypeEntry::Kind;
  if (TypePtr known = parts_.lookup(id)) return known;
  if (depth_ > deepest_part) table_.note_damage("a type leads to itself, or nests without end");
  if (id == void_type || !table_.damage().empty())
    return std::make_shared<const Type>(whole_(void_type));
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);

  const TypeEntry entry = table_.entry(id);
  Type type;
  if (entry.kind == Kind::Typedef || entry.kind == Kind::Qualifier) {
    type = *part_of(entry.target);
    if (entry.kind == Kind::Typedef) {
      type.spelling = entry.name;
    } else if (type.kind != TypeKind::Pointer && !entry.name.empty()) {
      type.spelling.insert(0, entry.name + " ");
      type.is_const |= entry.name == "const";
    }
  } else if (entry.kind == Kind::Array) {
    type = *part_of(entry.target);
    type.extents.insert(type.extents.begin(), entry.extents.begin(), entry.extents.end());
    for (const std::uint64_t extent : entry.extents) type.spelling += text("[{0}]", extent);
  } else if ((entry.kind == Kind::Struct || entry.kind == Kind::Union) && !entry.name.empty()) {
    type = name_only(id, entry);
  } else {
    type = whole_(id);
  }
  return parts_[id] = std::make_shared<const Type>(std::move(type));
}

}  // namespace abiparity
