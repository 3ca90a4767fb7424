#include "read/headers/record_reader.hpp"

#include <llvm/ADT/StringExtras.h>

#include <clang/AST/RecordLayout.h>

#include "input/clang_declarations.hpp"
#include "model/layout.hpp"
#include "model/padding.hpp"
#include "read/headers/gcc_layout.hpp"
#include "read/headers/limits.hpp"
#include "read/headers/type_parts.hpp"
#include "support/workers.hpp"

namespace abiparity {
namespace {

using clang::QualType;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using Instance = clang::ClassTemplateSpecializationDecl;

/// A type that names the one before it twice doubles in print at each step.
class BoundedText : public llvm::raw_ostream {
 public:
  BoundedText() : raw_ostream(/*unbuffered=*/true) {}
  std::string content;

 private:
  void write_impl(const char* data, std::size_t size) override {
    if (content.append(data, size).size() > limits::name_length) {
      give_up(text("a type's name is longer than the limit of {0:N} bytes", limits::name_length));
    }
  }
  std::uint64_t current_pos() const override { return content.size(); }
};

const Instance* standard_instance(QualType type, llvm::StringRef name) {
  const auto* instance = dyn_cast_or_null<Instance>(type->getAsRecordDecl());
  return instance && instance->isInStdNamespace() && instance->getName() == name ? instance
                                                                                 : nullptr;
}

TypeKind kind_of(QualType type) {
  if (type->isEnumeralType()) return TypeKind::Enum;
  if (type->isIntegerType()) return TypeKind::Integer;
  if (type->isFloatingType()) return TypeKind::Float;
  if (type->hasPointerRepresentation() || type->isMemberPointerType()) return TypeKind::Pointer;
  if (type->isRecordType()) return type->isUnionType() ? TypeKind::Union : TypeKind::Struct;
  return TypeKind::Other;
}

/// From the outermost typedef that states one.
ByteOrder byte_order_of(QualType type) {
  for (;;) {
    if (const auto* alias = type->getAs<clang::TypedefType>()) {
      llvm::StringRef name = alias->getDecl()->getName();
      name.consume_front(stand_in_prefix);
      if (const ByteOrder order = byte_order_named(name); order != ByteOrder::Native) return order;
      type = alias->desugar();
    } else if (type->isPointerType() || type->isArrayType()) {
      type = type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                                 : type->getPointeeType();
    } else {
      return ByteOrder::Native;
    }
  }
}

/// The typedef or variable that gives a tagless type outside any record the only name it has.
const clang::NamedDecl* declarator_of(const clang::TagDecl& tag) {
  if (const auto* alias = tag.getTypedefNameForAnonDecl()) return alias;
  const clang::Decl* next = tag.getNextDeclInContext();
  if (!tag.isEmbeddedInDeclarator() || !next) return nullptr;
  if (!llvm::isa<clang::TypedefNameDecl, clang::VarDecl>(next)) return nullptr;
  const auto* named = llvm::cast<clang::NamedDecl>(next);
  return named->getIdentifier() ? named : nullptr;
}

/// As the layout applied it. ASTContext::getDeclAlign gives the preferred one: 8 for i386's u64.
std::uint64_t alignment_of(const clang::FieldDecl& field) {
  const clang::RecordDecl& parent = *field.getParent();
  const bool packed = field.hasAttr<clang::PackedAttr>() || parent.hasAttr<clang::PackedAttr>();
  unsigned bits = packed ? 8 : field.getASTContext().getTypeAlign(field.getType());
  bits = std::max(bits, field.getMaxAlignment());
  if (const auto* pragma = parent.getAttr<clang::MaxFieldAlignmentAttr>()) {
    bits = std::min(bits, pragma->getAlignment());
  } else if (const unsigned flag = field.getLangOpts().PackStruct) {
    bits = std::min(bits, flag * 8);
  }
  return bits / 8;
}

}  // namespace

QualType element_of(clang::ASTContext& context, QualType type,
                    std::vector<std::uint64_t>& extents) {
  const auto first_argument = [&](const Instance& instance) {
    const auto* written = type->getAs<clang::TemplateSpecializationType>();
    while (written && written->isTypeAlias()) {
      written = written->getAliasedType()->getAs<clang::TemplateSpecializationType>();
    }
    return (written ? written->template_arguments()[0] : instance.getTemplateArgs()[0]).getAsType();
  };
  for (;;) {
    if (const clang::ArrayType* array = context.getAsArrayType(type)) {
      const auto* sized = dyn_cast<clang::ConstantArrayType>(array);
      extents.push_back(sized ? sized->getZExtSize() : 0);
      type = array->getElementType();
    } else if (const auto* atomic = type->getAs<clang::AtomicType>()) {
      type = atomic->getValueType();
    } else if (const Instance* wrapper = standard_instance(type, "atomic")) {
      type = first_argument(*wrapper);
    } else if (const Instance* row = standard_instance(type, "array");
               row && !row->getTemplateArgs()[1].getAsIntegral().isZero()) {
      extents.push_back(row->getTemplateArgs()[1].getAsIntegral().getZExtValue());
      type = first_argument(*row);
    } else {
      return type;
    }
  }
}

struct RecordReader::PartialRecord {
  Record record;
  std::uint64_t member_count = 0;
};

RecordReader::RecordReader(clang::ASTContext& context, ParseLog& log, bool with_parts)
    : context_(context), log_(log), with_parts_(with_parts), policy_(context.getLangOpts()) {
  policy_.AnonymousTagLocations = false;
  policy_.SuppressUnwrittenScope = true;
}

std::string RecordReader::print(llvm::function_ref<void(llvm::raw_ostream&)> write) const {
  BoundedText out;
  write(out);
  for (std::size_t at; (at = out.content.find(stand_in_prefix)) != std::string::npos;) {
    out.content.erase(at, stand_in_prefix.size());
  }
  return std::move(out.content);
}

const std::string& RecordReader::spelling_of(QualType type) {
  const auto [entry, is_new] = spellings_.try_emplace(type.getAsOpaquePtr());
  if (is_new) entry->second = print([&](llvm::raw_ostream& out) { type.print(out, policy_); });
  return entry->second;
}

std::string RecordReader::qualified_name(const clang::NamedDecl& declaration) {
  if (!context_.getLangOpts().CPlusPlus) return declaration.getName().str();
  return print([&](auto& out) { declaration.getNameForDiagnostic(out, policy_, true); });
}

std::string RecordReader::name_of(const clang::TagDecl& tag, QualType as_written) {
  if (!tag.getIdentifier()) {
    const clang::NamedDecl* declarator = declarator_of(tag);
    return declarator ? qualified_name(*declarator) : "";
  }
  if (!context_.getLangOpts().CPlusPlus) return (tag.getKindName() + " " + tag.getName()).str();
  const auto* instance = dyn_cast<Instance>(&tag);
  if (!instance) return qualified_name(tag);

  // Cell<uint64_t> keeps that name on every ABI, while its true argument changes.
  const auto* written =
      as_written.isNull() ? nullptr : as_written->getAs<clang::TemplateSpecializationType>();
  const auto* declared = instance->getTemplateArgsAsWritten();
  if (!written && !declared) return qualified_name(tag);
  return print([&](llvm::raw_ostream& out) {
    if (written) {
      written->getTemplateName().getAsTemplateDecl()->printQualifiedName(out, policy_);
      printTemplateArgumentList(out, written->template_arguments(), policy_);
    } else {
      instance->getSpecializedTemplate()->printQualifiedName(out, policy_);
      printTemplateArgumentList(out, declared->arguments(), policy_);
    }
  });
}

const Type& RecordReader::type_of(QualType type) {
  if (const auto known = types_.find(type.getAsOpaquePtr()); known != types_.end()) {
    return known->second;
  }
  return types_.emplace(type.getAsOpaquePtr(), read_type(type)).first->second;
}

TypePtr RecordReader::part_of(QualType type) {
  TypePtr& part = parts_[type.getAsOpaquePtr()];
  if (!part) part = std::make_shared<const Type>(read_type(type, /*is_part=*/true));
  return part;
}

Type RecordReader::read_type(QualType written, bool is_part) {
  Type type{.spelling = spelling_of(written)};
  const QualType element = element_of(context_, written, type.extents);
  type.kind = kind_of(element);
  type.is_signed = element->isSignedIntegerOrEnumerationType();
  if (const clang::TagDecl* tag = element->getAsTagDecl()) type.canonical = name_of(*tag, element);
  const bool is_name_only = is_part && type.is_aggregate() && !type.canonical.empty();
  if (type.canonical.empty()) {
    type.canonical = spelling_of(element.getCanonicalType().getUnqualifiedType());
  }
  type.byte_order = byte_order_of(element);
  const clang::RecordDecl* inner = element->getAsRecordDecl();
  type.is_const = element.isConstQualified() ||
                  (inner && !is_part && element->castAs<clang::RecordType>()->hasConstFields());
  type.is_volatile = element.isVolatileQualified();
  const QualType target =
      element->isPointerType() || element->isReferenceType() ? element->getPointeeType() : element;
  if (const auto* function = target->getAs<clang::FunctionType>())
    type.signature = signature_of(*function);
  if (with_parts_) {
    for (const QualType part : parts_of(element)) type.parts.push_back(part_of(part));
  }
  if (is_name_only) return type;
  if (element->isIncompleteType() || element->isFunctionType()) {
    type.kind = TypeKind::Other;
    return type;
  }
  if (type.is_aggregate()) type.record = record_of(*element->getAsRecordDecl(), element);
  type.element_bits = context_.getTypeSize(element);

  std::uint64_t bytes = std::max<std::uint64_t>(type.element_bits / 8, 1);
  for (const std::uint64_t extent : type.extents) bytes = llvm::SaturatingMultiply(bytes, extent);
  if (bytes > limits::record_bytes) {
    give_up(text("'{0}' is larger than the limit of 8 PiB", type.spelling));
  }
  return type;
}

std::string RecordReader::signature_of(const clang::FunctionType& function) {
  const auto passed = [&](QualType type) -> std::string {
    if (type->isIncompleteType()) return type->isVoidType() ? "void" : "record";
    if (type->hasPointerRepresentation()) return "ptr";
    const char* kind = type->isFloatingType() ? "f" : type->isRecordType() ? "record" : "i";
    return kind + std::to_string(context_.getTypeSize(type));
  };
  std::vector<std::string> arguments;
  if (const auto* prototype = dyn_cast<clang::FunctionProtoType>(&function)) {
    llvm::transform(prototype->param_types(), std::back_inserter(arguments), passed);
    if (prototype->isVariadic()) arguments.emplace_back("...");
  }
  const clang::CallingConv convention = function.getCallConv();
  return text("{0}({1}){2}", passed(function.getReturnType()), llvm::join(arguments, ","),
              convention == clang::CC_C ? "" : clang::FunctionType::getNameForCallConv(convention));
}

RecordPtr RecordReader::record_of(const clang::RecordDecl& declaration, QualType as_written) {
  const std::string name = name_of(declaration, as_written);
  if (name.empty()) return nullptr;
  RecordPtr& known = records_[{&declaration, name}];
  if (known) return known;

  PartialRecord partial;
  Record& record = partial.record;
  record.name = name;
  record.is_union = declaration.isUnion();
  for (const clang::DeclContext* scope = &declaration; scope; scope = scope->getParent()) {
    record.is_template_instance |= llvm::isa<Instance>(scope);
  }
  if (with_parts_) {
    const bool is_cxx = llvm::isa<clang::CXXRecordDecl>(declaration);
    record.passing = is_cxx && !declaration.canPassInRegisters() ? Passing::Address : Passing::Copy;
  }
  record.members = members_of(declaration, 0, partial);
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&declaration);
  record.size = layout.getSize().getQuantity();
  record.align = gcc_alignment(context_, declared_type(declaration)) / 8;
  if (record.size > limits::record_bytes) {
    give_up(text("'{0}' is larger than the limit of 8 PiB", name));
  }
  if (const auto* alias = declaration.getTypedefNameForAnonDecl()) {
    record.align = gcc_alignment(context_, declared_type(*alias)) / 8;
  }

  // An explicit instantiation stands elsewhere than the members that it has.
  const clang::RecordDecl* source = &declaration;
  if (const auto* cxx = dyn_cast<clang::CXXRecordDecl>(source)) {
    if (const auto* pattern = cxx->getTemplateInstantiationPattern()) source = pattern;
  }
  record.location = log_.locate(source->getLocation());
  record.closing_brace_offset = log_.offset_of(source->getBraceRange().getEnd());

  unsigned depth = 1;
  for (const Field& field : flatten(record)) {
    depth = std::max(depth, depths_.lookup(field.member->type.record.get()) + 1);
  }
  if (depth > limits::record_depth) {
    give_up(text("'{0}' nests deeper than the limit of {1} records", name, limits::record_depth));
  }
  known = std::make_shared<const Record>(std::move(record));
  depths_[known.get()] = depth;
  return known;
}

bool RecordReader::has_read(const clang::RecordDecl& declaration) const {
  const auto entry = records_.lower_bound({&declaration, ""});
  return entry != records_.end() && entry->first.first == &declaration;
}

std::vector<Member> RecordReader::members_of(const clang::RecordDecl& declaration,
                                             std::uint64_t start, PartialRecord& partial) {
  std::vector<Member> members;
  members.reserve(std::distance(declaration.field_begin(), declaration.field_end()));
  if (const auto* cxx = dyn_cast<clang::CXXRecordDecl>(&declaration)) {
    add_bases(*cxx, start, members);
  }
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&declaration);
  for (const clang::FieldDecl* field : declaration.fields()) {
    if (++partial.member_count > limits::members_per_record) {
      give_up(text("'{0}' has more than the limit of {1:N} members", partial.record.name,
                   limits::members_per_record));
    }
    const std::uint64_t offset = start + layout.getFieldOffset(field->getFieldIndex());
    if (!field->isUnnamedBitField()) {
      members.push_back(member_of(*field, offset, partial));
    } else if (const unsigned width = bit_field_width(*field)) {
      partial.record.unnamed_bits.push_back({offset, offset + width});
    }
  }
  mark_padding(members);
  return members;
}

void RecordReader::add_bases(const clang::CXXRecordDecl& declaration, std::uint64_t start,
                             std::vector<Member>& members) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&declaration);
  if (layout.hasOwnVFPtr()) {
    const Type& pointer = type_of(context_.VoidPtrTy);
    members.push_back({.name = "(vptr)",
                       .bit_offset = start,
                       .bit_size = pointer.element_bits,
                       .align = pointer.element_bits / 8,
                       .type = pointer,
                       .location = log_.locate(declaration.getLocation())});
  }
  for (const clang::CXXBaseSpecifier& specifier : declaration.bases()) {
    const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
    const clang::ASTRecordLayout& own = context_.getASTRecordLayout(base);
    const clang::CharUnits offset =
        specifier.isVirtual() ? layout.getVBaseClassOffset(base) : layout.getBaseClassOffset(base);
    const auto bits = [&](clang::CharUnits bytes) -> std::uint64_t {
      return context_.toBits(bytes);
    };
    members.push_back({.name = base->getIdentifier() ? base->getName().str() : name_of(*base),
                       .bit_offset = start + bits(offset),
                       .bit_size = base->isEmpty() ? 0 : bits(own.getNonVirtualSize()),
                       .align = bits(own.getNonVirtualAlignment()) / 8,
                       .is_base = true,
                       .type = type_of(specifier.getType()),
                       .location = log_.locate(specifier.getBaseTypeLoc()),
                       .declaration_offset = log_.offset_of(specifier.getBeginLoc())});
  }
}

Member RecordReader::member_of(const clang::FieldDecl& field, std::uint64_t offset,
                               PartialRecord& partial) {
  Member member{.name = field.getName().str(),
                .bit_offset = offset,
                .align = alignment_of(field),
                .is_bit_field = field.isBitField(),
                .type = type_of(field.getType()),
                .location = log_.locate(field.getLocation()),
                .declaration_offset = log_.offset_of(field.getBeginLoc())};
  // follow_gcc() may have given it another type to get GCC's layout.
  if (const clang::TypeSourceInfo* written = field.getTypeSourceInfo();
      written && written->getType() != field.getType() &&
      context_.getBaseElementType(written->getType())->isAtomicType()) {
    member.type.spelling = spelling_of(written->getType());
  }
  member.is_shadowed = field.getIdentifier() && field.getIdentifier()->hasMacroDefinition();
  if (field.isBitField()) {
    member.bit_size = bit_field_width(field);
  } else if (!field.isZeroSize(context_)) {
    member.bit_size = context_.getTypeSize(field.getType());
  }
  // -fms-extensions lets a tagged struct be an anonymous member.
  if (field.isAnonymousStructOrUnion() || member.name.empty()) member.type.record = nullptr;
  if (member.is_inline_aggregate()) {
    std::vector<std::uint64_t> extents;
    const clang::RecordDecl& inner =
        *element_of(context_, field.getType(), extents)->getAsRecordDecl();
    member.members = members_of(inner, offset, partial);
    member.closing_brace_offset = log_.offset_of(inner.getBraceRange().getEnd());
  }
  return member;
}

}  // namespace abiparity
