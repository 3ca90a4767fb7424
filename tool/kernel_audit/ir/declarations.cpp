#include "kernel_audit/ir/declarations.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/DJB.h>
#include <llvm/Support/Path.h>

#include "input/clang_declarations.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "kernel_audit/ir/width_macros.hpp"

namespace abiparity::audit {
namespace {

using clang::QualType;
using code::Id;
using llvm::dyn_cast;
using llvm::StringRef;
using Kind = code::Type::Kind;

/// Through how many enumerators an ioctl's number is traced.
constexpr int max_enumerator_depth = 4;

/// Calls `visit` on the type as it is written, and on each typedef or attribute below that.
template <typename Visit>
void walk_sugar(const clang::ASTContext& context, QualType type, Visit visit) {
  for (QualType previous; type != previous;
       previous = std::exchange(type, type.getSingleStepDesugaredType(context))) {
    visit(*type.getTypePtr());
  }
}

bool is_user_memory(const clang::ASTContext& context, QualType type) {
  bool is_marked = false;
  walk_sugar(context, type, [&](const clang::Type& layer) {
    const auto* tagged = dyn_cast<clang::BTFTagAttributedType>(&layer);
    is_marked |= tagged && tagged->getAttr()->getBTFTypeTag() == "user";
  });
  return is_marked;
}

/// Linux makes it another name of atomic64_t or of atomic_t, whichever is as wide as a long.
constexpr StringRef atomic_long = "atomic_long_t";

/// Null unless the type is written as that.
QualType as_atomic_long(const clang::ASTContext& context, QualType type) {
  QualType found;
  walk_sugar(context, type, [&](const clang::Type& layer) {
    const auto* alias = dyn_cast<clang::TypedefType>(&layer);
    if (alias && alias->getDecl()->getName() == atomic_long) found = {alias, 0};
  });
  return found;
}

std::string name_of(const clang::RecordDecl& record) {
  if (record.getIdentifier()) return (record.getKindName() + " " + record.getName()).str();
  const clang::TypedefNameDecl* alias = record.getTypedefNameForAnonDecl();
  return alias ? alias->getName().str() : "";
}

/// A record without a name goes by that of the one around it.
std::uint32_t key_of(const clang::RecordDecl& record) {
  const std::string name = name_of(record);
  const auto* outer = dyn_cast<clang::RecordDecl>(record.getLexicalDeclContext());
  return name.empty() && outer ? key_of(*outer) + 1 : llvm::djbHash(name);
}

std::string spelling_of(const clang::ASTContext& context, QualType type) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  if (type->getAs<clang::TypeOfExprType>() || type->getAs<clang::TypeOfType>()) {
    type = type.getCanonicalType();
  }
  std::string spelling = type.getUnqualifiedType().getAsString(policy);
  const StringRef mark = "__attribute__((btf_type_tag(\"user\")))";
  for (std::size_t at; (at = spelling.find(mark)) != std::string::npos;) {
    spelling.replace(at, mark.size(), type->isPointerType() ? "__user " : "");
  }
  return StringRef(spelling).rtrim().str();
}

}  // namespace

Declarations::Declarations(clang::ASTContext& context,
                           const std::vector<std::string>& kernel_folders, code::File& file)
    : context_(context),
      sources_(context.getSourceManager()),
      kernel_folders_(kernel_folders),
      file_(file) {
  strings_[""] = 0;
}

Id Declarations::string(StringRef content) {
  const auto [entry, is_new] = strings_.try_emplace(content, file_.strings.size());
  if (is_new) file_.strings.push_back(content.str());
  return entry->second;
}

Id Declarations::path_of(clang::FileID id) {
  const auto [entry, is_new] = paths_.try_emplace(id);
  if (!is_new) return entry->second;
  llvm::SmallString<256> path(sources_.getBufferName(sources_.getLocForStartOfFile(id)));
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  entry->second = string(path);
  const bool is_kernels = llvm::any_of(
      kernel_folders_, [&](const std::string& folder) { return path_below(path, folder); });
  if (path.ends_with(".h") && !path.starts_with(resource_folder) &&
      (!is_kernels || path.str().contains("/include/uapi/"))) {
    file_.public_headers.push_back(entry->second);
    if (names_width_macro(sources_.getBufferData(id))) asking_headers_[entry->second] = is_kernels;
  }
  return entry->second;
}

code::Place Declarations::place(clang::SourceLocation location) {
  if (location.isInvalid()) return {};
  const auto [id, offset] = sources_.getDecomposedExpansionLoc(location);
  // A body that was parsed late lies in a buffer of its own, which states its first line.
  const unsigned line = sources_.getFileEntryRefForID(id)
                            ? sources_.getLineNumber(id, offset)
                            : sources_.getPresumedLineNumber(location);
  return {path_of(id), line, sources_.getColumnNumber(id, offset)};
}

Id Declarations::outline(QualType type) {
  // A record is one entry, however it is spelled.
  const QualType atomic = type->isRecordType() ? as_atomic_long(context_, type) : QualType();
  if (type->isRecordType())
    type = atomic.isNull() ? type.getCanonicalType().getUnqualifiedType() : atomic;
  if (const Id known = types_.lookup(type.getAsOpaquePtr())) return known;
  code::Type result{.is_signed = type->isSignedIntegerOrEnumerationType(),
                    .is_function = type->isFunctionType()};
  if (!type->isIncompleteType() && !type->isFunctionType() && type->isConstantSizeType() &&
      !type->isPlaceholderType()) {
    const clang::TypeInfoChars layout = context_.getTypeInfoInChars(type);
    result.size = std::min<std::int64_t>(layout.Width.getQuantity(), INT32_MAX);
    result.align = layout.Align.getQuantity();
  }
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    result.kind = record->isUnion() ? Kind::Union : Kind::Struct;
    result.record_name = string(atomic.isNull() ? name_of(*record) : atomic_long.str());
    result.is_packed = record->hasAttr<clang::PackedAttr>();
    result.stated_align = record->getMaxAlignment() / 8;
    result.align_formula = align_formula(*record);
    result.place = place(record->getLocation());
    result.is_public = llvm::is_contained(file_.public_headers, result.place.file);
    result.is_wide = asking_headers_.contains(result.place.file);
  } else if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    const auto* sized = dyn_cast<clang::ConstantArrayType>(array);
    result.kind = Kind::Array;
    result.count = sized ? sized->getZExtSize() : 0;
    result.element = outline(array->getElementType());
    result.align = file_.types[result.element].align;
  } else if (type->isPointerType()) {
    result.kind = Kind::Pointer;
    result.element = outline(type->getPointeeType());
    result.points_to_const = type->getPointeeType().isConstQualified();
    result.is_user_address = is_user_memory(context_, type->getPointeeType());
    result.holds_user_pointer = result.is_user_address;
  } else if (type->isIntegralOrEnumerationType()) {
    result.kind = type->isBooleanType() ? Kind::Bool : Kind::Integer;
    describe_integer(type, result);
  }
  result.is_wide |= result.is_aggregate() ? result.align_formula != 0 : result.size >= 8;
  result.spelling = result.record_name ? result.record_name : string(spelling_of(context_, type));
  file_.types.push_back(result);
  return types_[type.getAsOpaquePtr()] = file_.types.size() - 1;
}

void Declarations::describe_integer(QualType type, code::Type& result) {
  if (type->isSpecificBuiltinType(clang::BuiltinType::Long) ||
      type->isSpecificBuiltinType(clang::BuiltinType::ULong)) {
    result.width = code::Type::Width::Long;
  }
  bool is_libc_word = false;
  walk_sugar(context_, type, [&](const clang::Type& layer) {
    const auto* alias = dyn_cast<clang::TypedefType>(&layer);
    if (!alias || alias->getDecl()->getLocation().isInvalid()) return;
    const StringRef name = alias->getDecl()->getName();
    is_libc_word |= name.ends_with("size_t") || name.ends_with("ptrdiff_t") || name == "mode_t";
    if ((name == "__kernel_long_t" || name == "__kernel_ulong_t") && !is_libc_word) {
      result.width = code::Type::Width::KernelLong;
    }
    if (!is_libc_word && llvm::is_contained(code::machine_typedefs, name))
      result.machine_typedef = string(name);
    // Of Linux's own typedefs, only those named here go by the machine.
    const auto header = asking_headers_.find(
        path_of(sources_.getFileID(sources_.getExpansionLoc(alias->getDecl()->getLocation()))));
    result.is_wide |=
        result.machine_typedef || (header != asking_headers_.end() && !header->second);
    if (result.stated_align) return;
    result.stated_align = alias->getDecl()->getMaxAlignment() / 8;
    result.align_formula = align_formula(*alias->getDecl());
  });
}

Id Declarations::type(QualType type) {
  const Id id = outline(type);
  complete(id, type);
  if (type->isPointerType()) complete(file_.types[id].element, type->getPointeeType());
  return id;
}

void Declarations::complete(Id id, QualType type) {
  if (!file_.types[id].is_aggregate() || !completed_.insert(id).second) return;
  if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    const Id element = file_.types[id].element;
    complete(element, array->getElementType());
    file_.types[id].is_wide = file_.types[element].is_wide;
    file_.types[id].has_room = file_.types[id].size == 0 || file_.types[id].size >= 8;
    file_.types[id].holds_user_pointer = file_.types[element].holds_user_pointer;
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl()->getDefinition()) {
    add_fields(id, *record);
  }
}

void Declarations::add_fields(Id id, const clang::RecordDecl& record) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  const std::uint32_t record_key = key_of(record);
  const auto* pragma = record.getAttr<clang::MaxFieldAlignmentAttr>();
  std::vector<code::Field> fields;
  for (const clang::FieldDecl* field : record.fields()) {
    const Id type = file_.strings[file_.types[id].record_name] == atomic_long
                        ? outline(context_.LongTy)
                        : written_type(field->getType(), field->getTypeSourceInfo());
    const bool is_packed = field->hasAttr<clang::PackedAttr>() || file_.types[id].is_packed;
    fields.push_back({.name = string(field->getName()),
                      .type = type,
                      .record = id,
                      .key = llvm::djbHash(field->getName(), record_key),
                      .bit_offset = layout.getFieldOffset(field->getFieldIndex()),
                      .bit_width = field->isBitField() ? bit_field_width(*field) : 0,
                      .stated_align = field->getMaxAlignment() / 8,
                      .width_formula = field->isBitField() ? formula(*field->getBitWidth()) : 0,
                      .align_formula = align_formula(*field),
                      .packing = is_packed ? 1 : (pragma ? pragma->getAlignment() / 8 : 0),
                      .place = place(field->getLocation())});
    file_.types[id].is_wide |= file_.types[type].is_wide || file_.types[type].align_formula ||
                               fields.back().width_formula || fields.back().align_formula;
    file_.types[id].has_room |= file_.types[type].has_room;
    file_.types[id].holds_user_pointer |=
        file_.types[type].holds_user_pointer ||
        (file_.types[id].is_public && file_.types[type].kind == Kind::Pointer);
  }
  file_.types[id].first_field = file_.fields.size();
  file_.types[id].count = fields.size();
  llvm::append_range(file_.fields, fields);
}

Id Declarations::field(const clang::FieldDecl& field) {
  const Id record = type(declared_type(*field.getParent()));
  return file_.types[record].first_field + field.getFieldIndex();
}

/// The outermost macro that expands to the expression and nothing else.
Declarations::Macro Declarations::macro_behind(const clang::Expr& expression) const {
  Macro macro;
  clang::SourceLocation begin = expression.getBeginLoc();
  clang::SourceLocation end = expression.getEndLoc();
  while (begin.isMacroID() && end.isMacroID()) {
    if (sources_.isMacroArgExpansion(begin) && sources_.isMacroArgExpansion(end)) {
      begin = sources_.getImmediateSpellingLoc(begin);
      end = sources_.getImmediateSpellingLoc(end);
      continue;
    }
    const auto token_length = [&](clang::SourceLocation token) {
      return static_cast<int>(clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(token),
                                                               sources_, context_.getLangOpts()));
    };
    if (sources_.getFileID(begin) != sources_.getFileID(end) ||
        !sources_.isAtStartOfImmediateMacroExpansion(begin) ||
        !sources_.isAtEndOfImmediateMacroExpansion(end.getLocWithOffset(token_length(end)))) {
      break;
    }
    const clang::CharSourceRange use = sources_.getImmediateExpansionRange(begin);
    const StringRef name(sources_.getCharacterData(sources_.getSpellingLoc(use.getBegin())),
                         token_length(use.getBegin()));
    const clang::SourceLocation definition = sources_.getSpellingLoc(begin);
    // A name that ## has made stands in no file, and its "use" is the pasting.
    const bool is_pasted = sources_.isWrittenInScratchSpace(definition);
    const bool takes_arguments = use.getBegin() != use.getEnd();
    // A wrapper such as ENTRY(NAME) does not rename what it is given.
    if (!is_pasted && (!takes_arguments || macro.name.empty() || macro.takes_arguments)) {
      macro = {name, takes_arguments, macro.is_ioctl || name == "_IOC", definition};
    }
    begin = use.getBegin();
    end = use.getEnd();
  }
  return macro;
}

void Declarations::look_inside(const clang::Stmt& statement, code::NamedConstant& constant,
                               int depth) {
  if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&statement)) {
    if (constant.measured) return;
    type(size->getTypeOfArgument());
    constant.measured = measured_type(*size);
  } else if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&statement)) {
    const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(reference->getDecl());
    if (enumerator && enumerator->getInitExpr() && depth < max_enumerator_depth) {
      look_inside(*enumerator->getInitExpr(), constant, depth + 1);
    }
  } else {
    const auto* brackets = dyn_cast<clang::ParenExpr>(&statement);
    if (brackets && !constant.is_ioctl) constant.is_ioctl = macro_behind(*brackets).is_ioctl;
    for (const clang::Stmt* child : statement.children()) {
      if (child) look_inside(*child, constant, depth);
    }
  }
}

Id Declarations::find_name(const clang::Expr& written, bool ioctls_only) {
  const clang::Expr& expression = *written.IgnoreImplicit();
  Macro macro = macro_behind(expression);
  const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression);
  if (reference && (macro.name.empty() || macro.takes_arguments)) {
    macro = {.name = reference->getDecl()->getName(),
             .definition = reference->getDecl()->getLocation()};
  }
  clang::Expr::EvalResult result;
  if (!macro.name.empty() && (!macro.takes_arguments || macro.is_ioctl) &&
      expression.EvaluateAsInt(result, context_)) {
    const std::int64_t value =
        static_cast<std::uint32_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
    const Id name = string(macro.name);
    Id id = constants_.lookup({name, value});
    if (!id) {
      code::NamedConstant constant{.name = name,
                                   .value = value,
                                   .takes_arguments = macro.takes_arguments,
                                   .definition = place(macro.definition)};
      look_inside(expression, constant, 0);
      constant.formula = formula(expression);
      file_.constants.push_back(constant);
      id = constants_[{name, value}] = file_.constants.size() - 1;
    }
    return !ioctls_only || file_.constants[id].is_ioctl ? id : 0;
  }
  for (const clang::Stmt* child : expression.children()) {
    const auto* part = llvm::dyn_cast_or_null<clang::Expr>(child);
    if (const Id id = part ? find_name(*part, ioctls_only) : 0) return id;
  }
  return 0;
}

Id Declarations::measure(const clang::Expr& expression) {
  const clang::Expr* bare = expression.IgnoreParenCasts();
  if (const Id bitmap = measured_bitmap(*bare)) {
    file_.constants.push_back({.value = file_.types[bitmap].size, .measured = bitmap});
    return file_.constants.size() - 1;
  }
  clang::QualType whole;
  if (const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(bare)) {
    if (size->getKind() == clang::UETT_SizeOf) whole = size->getTypeOfArgument();
  } else if (const auto* offset = dyn_cast<clang::OffsetOfExpr>(bare)) {
    whole = offset->getTypeSourceInfo()->getType();
  }
  if (whole.isNull() ||
      !(whole->isRecordType() || whole->isIntegerType() || whole->isPointerType()))
    return 0;
  const Id id = type(whole);
  const code::Type& measured = file_.types[id];
  if (!(measured.is_public && measured.is_wide) && measured.width != code::Type::Width::Long &&
      !whole->isPointerType())
    return 0;
  file_.constants.push_back({.value = measured.size, .measured = id});
  return file_.constants.size() - 1;
}

Id Declarations::named_constant(const clang::Expr& expression) {
  const Id ioctl = find_name(expression, /*ioctls_only=*/true);
  if (ioctl) return ioctl;
  const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expression.IgnoreParenCasts());
  if (!size) return find_name(expression, /*ioctls_only=*/false);
  const Id measured = type(size->getTypeOfArgument());
  file_.constants.push_back({.value = file_.types[measured].size, .measured = measured});
  return file_.constants.size() - 1;
}

}  // namespace abiparity::audit
