#include "read/headers/gcc_layout.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

namespace abiparity {
namespace {

using clang::ASTContext;
using clang::QualType;

bool caps_eight_byte_members(const ASTContext& context) {
  return context.getTargetInfo().getTriple().getArch() == llvm::Triple::x86 &&
         context.getTargetInfo().getLongLongAlign() == 32;
}

bool fits_a_register(std::uint64_t bits) { return bits <= 64 && llvm::isPowerOf2_64(bits); }

/// Whether GCC handles the type as one number, and no attribute in it asks for an alignment.
bool is_plain_scalar(const ASTContext& context, QualType type) {
  clang::TypeInfo info = context.getTypeInfo(type);
  if (info.isAlignRequired() || type->isIncompleteArrayType()) return false;
  if (info.Width != 0 && !fits_a_register(info.Width)) return false;
  if (const auto* array = context.getAsArrayType(type))
    return is_plain_scalar(context, array->getElementType());
  if (const auto* vector = type->getAs<clang::VectorType>())
    return vector->getElementType()->isIntegerType();
  const clang::RecordDecl* record = type.getAtomicUnqualifiedType()->getAsRecordDecl();
  const auto is_plain = [&](const clang::CXXBaseSpecifier& base) {
    return is_plain_scalar(context, base.getType());
  };
  if (const auto* derived = llvm::dyn_cast_if_present<clang::CXXRecordDecl>(record);
      derived && !llvm::all_of(derived->bases(), is_plain))
    return false;
  return !record || llvm::all_of(record->fields(), [&](const clang::FieldDecl* field) {
    const auto* aligned = field->getAttr<clang::AlignedAttr>();
    return (!aligned || aligned->isImplicit()) && is_plain_scalar(context, field->getType());
  });
}

/// The type with its element no longer atomic.
QualType without_atomic(ASTContext& context, QualType type) {
  if (const auto* array = context.getAsConstantArrayType(type)) {
    return context.getConstantArrayType(without_atomic(context, array->getElementType()),
                                        array->getSize(), nullptr, array->getSizeModifier(), 0);
  }
  if (const auto* array = context.getAsIncompleteArrayType(type)) {
    return context.getIncompleteArrayType(without_atomic(context, array->getElementType()),
                                          array->getSizeModifier(), 0);
  }
  return type.getAtomicUnqualifiedType();
}

/// Gives the member the alignment that it would have if its type had `bits`.
void realign(clang::FieldDecl& field, std::uint64_t bits) {
  ASTContext& context = field.getASTContext();
  if (field.hasAttr<clang::PackedAttr>() || field.getParent()->hasAttr<clang::PackedAttr>()) return;
  if (context.getTypeAlign(field.getType()) == bits) return;
  field.addAttr(clang::PackedAttr::CreateImplicit(context));
  auto* bytes =
      clang::IntegerLiteral::Create(context, llvm::APInt(32, bits / 8), context.UnsignedIntTy, {});
  field.addAttr(clang::AlignedAttr::CreateImplicit(context, /*IsAlignmentExpr=*/true, bytes));
}

/// GCC never changes an atomic type's size. Outside an array, it aligns it to its size if that is a
/// power of two.
void follow_gcc_on_atomic(const Abi& abi, clang::FieldDecl& field, QualType element) {
  ASTContext& context = field.getASTContext();
  clang::TypeInfo clangs = context.getTypeInfo(element);
  const clang::TypeInfo plain = context.getTypeInfo(element.getAtomicUnqualifiedType());
  std::uint64_t align = plain.Align;
  if (field.getType()->isArrayType()) {
    align = context.getPreferredTypeAlign(element.getAtomicUnqualifiedType());
  } else if (plain.Width <= 128 && llvm::isPowerOf2_64(plain.Width)) {
    const std::uint64_t most = abi.atomic_align * 8;
    align = std::max(align, std::min(plain.Width, most));
  }
  if (clangs.isAlignRequired() || (clangs.Width == plain.Width && clangs.Align == align)) return;
  field.setType(without_atomic(context, field.getType()));
  realign(field, align);
}

/// Clang's imitation of Microsoft's bit-fields parts from MinGW's in these.
bool is_doubtful_bit_field(const clang::FieldDecl& field) {
  const clang::RecordDecl& record = *field.getParent();
  return field.isBitField() && record.isMsStruct(field.getASTContext()) &&
         (record.isUnion() || record.hasAttr<clang::PackedAttr>() ||
          field.hasAttr<clang::PackedAttr>() ||
          (field.isUnnamedBitField() && record.hasAttr<clang::MaxFieldAlignmentAttr>()));
}

}  // namespace

void refuse(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation location,
            const std::string& reason) {
  diagnostics.Report(location, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << reason;
}

void follow_gcc(const Abi& abi, clang::TargetInfo& target) {
  if (abi.long_double_size != 0) {
    target.LongDoubleWidth = abi.long_double_size * 8;
    target.LongDoubleAlign = abi.long_double_align * 8;
    target.LongDoubleFormat = &llvm::APFloat::IEEEquad();
  }
  // GCC's -malign-double leaves the 12-byte long double alone.
  if (target.LongDoubleWidth == 96) target.LongDoubleAlign = 32;
  if (abi.biggest_align != 0) target.DefaultAlignForAttributeAligned = abi.biggest_align * 8;
  if (abi.vector_align != 0) target.MaxVectorAlign = abi.vector_align * 8;
}

std::uint64_t gcc_alignment(const ASTContext& context, QualType type) {
  const QualType element = context.getBaseElementType(type);
  const std::uint64_t align = context.getTypeAlign(type);
  if (align != 64 || !caps_eight_byte_members(context) || element->isAtomicType()) return align;
  return !context.getTypeInfo(type).isAlignRequired() && is_plain_scalar(context, element) ? 32
                                                                                           : align;
}

void follow_gcc(const Abi& abi, clang::TagDecl& tag) {
  if (abi.is_built_with_clang() || tag.isInvalidDecl() || tag.isDependentContext()) return;
  ASTContext& context = tag.getASTContext();
  // GCC ignores what an earlier `struct x;` says.
  const auto is_from_earlier = [](const clang::Attr* attribute) {
    return attribute->isInherited() && llvm::isa<clang::PackedAttr, clang::AlignedAttr>(attribute);
  };
  auto* record = llvm::dyn_cast<clang::RecordDecl>(&tag);
  if (llvm::any_of(tag.attrs(), is_from_earlier)) {
    if (!record || context.getLangOpts().CPlusPlus) {
      return refuse(context.getDiagnostics(), tag.getLocation(),
                    "an earlier declaration makes it packed or aligned, which GCC may ignore; put "
                    "the attribute on the definition");
    }
    llvm::erase_if(tag.getAttrs(), is_from_earlier);
    if (tag.getAttrs().empty()) tag.dropAttrs();
  }
  if (!record) return;
  for (clang::FieldDecl* field : record->fields()) {
    if (field->isInvalidDecl()) return;
    if (is_doubtful_bit_field(*field)) {
      return refuse(context.getDiagnostics(), field->getLocation(),
                    "Windows compilers disagree on a bit-field in a union or a packed record");
    }
    const QualType element = context.getBaseElementType(field->getType());
    if (element->isAtomicType()) {
      follow_gcc_on_atomic(abi, *field, element);
    } else if (element->isRecordType() || element->isVectorType()) {
      realign(*field, gcc_alignment(context, field->getType()));
    }
  }
}

}  // namespace abiparity
