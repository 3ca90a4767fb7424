// What a program's compiler would make of a type or a constant that only kernel code declares.

#include <llvm/ADT/APSInt.h>

#include "input/system_headers.hpp"
#include "kernel_audit/entries/owner.hpp"
#include "kernel_audit/entries/program_view.hpp"
#include "kernel_audit/ir/lower.hpp"

namespace abiparity::audit {
namespace {

using Kind = code::Type::Kind;
using Width = code::Type::Width;

bool is_bitmap_holder(code::TypeRef record) {
  return record->count == 1 && owner_of(record) == Owner::Kernel;
}

std::string integer_of(std::uint32_t size) {
  return text("int __attribute__((mode({0}I)))",
              "QHSDT"[std::min(llvm::Log2_32_Ceil(std::max(size, 1U)), 4U)]);
}

std::optional<std::int64_t> calculate(code::Operator arithmetic, const llvm::APSInt& left,
                                      const llvm::APSInt& right) {
  using enum code::Operator;
  if ((arithmetic == Divide || arithmetic == Remainder) && right.isZero()) return std::nullopt;
  const auto shift = static_cast<unsigned>(right.getLimitedValue(63));
  const auto number = [](const llvm::APSInt& it) { return it.getSExtValue(); };
  switch (arithmetic) {
    case Add:
      return number(left + right);
    case Subtract:
      return number(left - right);
    case Multiply:
      return number(left * right);
    case Divide:
      return number(left / right);
    case Remainder:
      return number(left % right);
    case ShiftLeft:
      return number(left << shift);
    case ShiftRight:
      return number(left >> shift);
    case BitAnd:
      return number(left & right);
    case BitOr:
      return number(left | right);
    case BitXor:
      return number(left ^ right);
    case Equal:
      return left == right;
    case NotEqual:
      return left != right;
    case Less:
      return left < right;
    case LessEqual:
      return left <= right;
    case Greater:
      return left > right;
    default:
      return left >= right;
  }
}

}  // namespace

const code::File* ProgramView::on_programs_branches(const code::File& file, Program program) {
  if (!file.recipe) return nullptr;
  std::string key = file.path;
  for (const code::Recipe::Text& edited : file.recipe->overlay) key += edited.content;
  const auto [entry, is_new] = branches_.try_emplace({key, program.pair.user});
  // A module may refuse to be compiled for 32 bits, and then has no branches for that.
  if (is_new) {
    entry->second = llvm::expectedToStdOptional(lower_with_programs_branches(file, program.pair));
    if (entry->second) entry->second->recipe.reset();
  }
  return entry->second ? &*entry->second : nullptr;
}

code::TypeRef ProgramView::on_programs_branches(code::TypeRef type, Program program) {
  const std::string& spelling = type.string(type->spelling);
  if (type->kind == Kind::Pointer || type->count_formula || llvm::StringRef(spelling).contains('('))
    return type;
  const code::File* file = on_programs_branches(*type.file, program);
  if (!file) return type;
  code::TypeRef found;
  for (const code::Type& it : file->types) {
    // Functions may each have a record of one name.
    if (file->strings[it.spelling] == spelling && !it.count_formula &&
        (it.count || !it.is_record()) && (!found || it.place.line == type->place.line))
      found = {file, &it};
  }
  return found ? found : type;
}

std::uint32_t ProgramView::value_of(code::ConstantRef constant, Program program) {
  if (const code::File* file = on_programs_branches(*constant.file, program)) {
    const auto own = llvm::find_if(file->constants, [&](const code::NamedConstant& it) {
      return !it.takes_arguments && file->strings[it.name] == constant.name();
    });
    if (own != file->constants.end()) constant = {file, &*own};
  }
  return value_of(*constant.file, constant->formula, constant->value, program)
      .value_or(constant->value);
}

std::optional<std::int64_t> ProgramView::measure(code::Ref<code::Formula> formula,
                                                 Program program) {
  const code::Id subject = formula->parts[0];
  const bool is_offset = formula->kind == code::Formula::Kind::OffsetOf;
  const code::TypeRef type =
      formula.type(is_offset ? formula.file->fields[subject].record : subject);
  const std::optional<Shape> shape = shape_of(type, program);
  if (!shape) return std::nullopt;
  const RecordPtr& record = shape->user.type.record;
  if (formula->kind == code::Formula::Kind::SizeOf) return shape->user_size();
  if (!is_offset) return record ? record->align : shape->user.align;
  // Members without a name go by their order.
  const code::Id name = formula.file->fields[subject].name;
  auto earlier = llvm::count_if(
      formula.file->fields_of(*type).take_front(subject - type->first_field),
      [&](const code::Field& it) { return it.name == name && type.type(it.type)->is_aggregate(); });
  for (const Member& member : members_of(shape->user)) {
    if (member.name == type.string(name) && earlier-- == 0) return member.bit_offset / 8;
  }
  return std::nullopt;
}

std::optional<std::int64_t> ProgramView::value_of(const code::File& file, code::Id formula,
                                                  std::int64_t plain, Program program) {
  using enum code::Formula::Kind;
  if (!formula) return plain;
  const code::Formula& own = file.formulas[formula];
  const auto part = [&](std::size_t index) { return value_of(file, own.parts[index], 0, program); };
  std::optional<std::int64_t> value = own.value;
  if (own.kind == If) {
    value = part(0);
    if (value) value = part(*value ? 1 : 2);
  } else if (own.kind == Binary) {
    const bool is_unsigned = !file.types[file.formulas[own.parts[0]].type].is_signed;
    const auto wide = [&](std::int64_t it) {
      return llvm::APSInt(llvm::APInt(64, it), is_unsigned);
    };
    const auto [left, right] = std::pair(part(0), part(1));
    value = left && right ? calculate(own.arithmetic, wide(*left), wide(*right)) : std::nullopt;
  } else if (own.kind != Number) {
    value = measure({&file, &own}, program);
  }
  if (!value) return value;
  const code::Type& type = file.types[own.type];
  const unsigned bits = type.width == Width::Long ? 32 : std::clamp(type.size * 8, 8U, 64U);
  return type.is_signed
             ? llvm::SignExtend64(*value, bits)
             : static_cast<std::int64_t>(*value & llvm::maskTrailingOnes<std::uint64_t>(bits));
}

std::optional<std::uint32_t> ProgramView::size_of_typedef(const std::string& name,
                                                          Program program) {
  const std::string path = resource_folder.str() + "/kernel/machine_typedefs.h";
  const RecordPtr sample = header(path, program.pair.user, false).records.lookup("struct " + name);
  return sample ? std::optional<std::uint32_t>(sample->size) : std::nullopt;
}

std::string ProgramView::write_type(code::TypeRef type, Program program, std::string& source) {
  // No compiler takes -1 for an extent, a width or an alignment.
  const auto own_value = [&](code::Id formula, std::int64_t plain) {
    return value_of(*type.file, formula, plain, program).value_or(-1);
  };
  const auto aligned = [&](const auto& it) {
    return it.stated_align ? text(" __attribute__((aligned({0})))",
                                  own_value(it.align_formula, it.stated_align))
                           : "";
  };
  std::string definition;
  std::string extent;
  if (type->kind == Kind::Array) {
    definition = write_type(type.type(type->element), program, source);
    extent = text("[{0}]", own_value(type->count_formula, type->count));
  } else if (type->is_record()) {
    std::uint32_t packing = 0;
    for (const auto& [index, field] : llvm::enumerate(type.file->fields_of(*type))) {
      const code::TypeRef own = type.type(field.type);
      const bool is_named = field.name || own->is_aggregate();
      // The kernel's own headers size an array of unsigned longs by the bits that it must hold.
      const code::TypeRef element =
          own->kind == Kind::Array ? own.type(own->element) : code::TypeRef();
      if (element && element->width == Width::Long && !element->is_signed &&
          is_bitmap_holder(type)) {
        definition += text("long m{0}[{1} / sizeof(long)];", index, own->size);
        continue;
      }
      definition += write_type(own, program, source) + (is_named ? text(" m{0}", index) : "");
      if (field.bit_width || !is_named)
        definition += text(" : {0}", own_value(field.width_formula, field.bit_width));
      definition += aligned(field) + (field.packing == 1 ? " __attribute__((packed));" : ";");
      packing = std::max(packing, field.packing);
    }
    source += packing > 1 ? text("#pragma pack({0})\n", packing) : "#pragma pack()\n";
    definition =
        (type->kind == Kind::Union ? "union" : "struct") + aligned(*type) + " {" + definition + "}";
  } else if (type->machine_typedef) {
    const std::optional<std::uint32_t> size =
        size_of_typedef(type.string(type->machine_typedef), program);
    definition = size ? integer_of(*size) : "not_known";
  } else if (type->kind == Kind::Pointer || type->width == Width::Long) {
    definition = "long";
  } else if (type->width == Width::KernelLong) {
    definition = "kernel_long";
  } else {
    definition = integer_of(type->size);
  }
  const std::string name = text("t{0}", source.size());
  source += text("typedef {0} {1}{2}{3};\n", definition, name, extent,
                 type->is_aggregate() ? "" : aligned(*type));
  return name;
}

code::TypeRef ProgramView::laid_out(code::TypeRef type, Program program) {
  std::string source =
      "#if defined __x86_64__ && defined __ILP32__\ntypedef long long kernel_long;\n"
      "#else\ntypedef long kernel_long;\n#endif\n";
  const std::string name = write_type(type, program, source);
  source += name + " the_value = {0};\n";
  const auto [entry, is_new] = written_types_.try_emplace({source, program.pair.user});
  if (is_new) {
    const std::string path = resource_folder.str() + "/type.c";
    entry->second = llvm::expectedToStdOptional(
        lower_file({path, program.pair.user, {}, {{path, source}}}, {}));
  }
  if (!entry->second) return {};
  const code::File& file = *entry->second;
  return {&file, &file.types[file.symbols[1].type]};
}

}  // namespace abiparity::audit
