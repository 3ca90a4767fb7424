#include "program_audit/shared_members.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Regex.h>

#include "program_audit/library_types.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

using clang::QualType;
using llvm::StringRef;

bool has_typedef(QualType type, const llvm::Regex& name) {
  while (const auto* alias = type->getAs<clang::TypedefType>()) {
    if (name.match(alias->getDecl()->getName())) return true;
    type = alias->desugar();
  }
  return false;
}

/// `__u64` and its kin exist for what crosses into the kernel.
bool is_kernel_type(QualType type) {
  static const llvm::Regex name("^__(u|s|le|be)64$");
  const auto* alias = type->getAs<clang::TypedefType>();
  return alias && name.match(alias->getDecl()->getName());
}

/// The member through which a record without a name stands inside another, or null.
const clang::FieldDecl* holder_of(const clang::RecordDecl& record) {
  const auto* outer = llvm::dyn_cast<clang::RecordDecl>(record.getLexicalDeclContext());
  if (!outer || record.getIdentifier() || record.getTypedefNameForAnonDecl()) return nullptr;
  for (const clang::FieldDecl* field : outer->fields()) {
    if (field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl() == &record) return field;
  }
  return nullptr;
}

std::string name_of(const clang::RecordDecl& record) {
  if (const auto* alias = record.getTypedefNameForAnonDecl()) {
    return alias->getQualifiedNameAsString();
  }
  if (!record.getIdentifier()) return (record.getKindName() + " (unnamed)").str();
  if (record.getLangOpts().CPlusPlus) return record.getQualifiedNameAsString();
  return (record.getKindName() + " " + record.getName()).str();
}

/// Whether its bytes mean the same in another address space.
bool is_plain_data(const clang::RecordDecl& record) {
  const auto* cxx = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
  if (cxx && (!cxx->isTriviallyCopyable() || !cxx->isAggregate())) return false;
  return llvm::all_of(record.fields(), [](const clang::FieldDecl* field) {
    const clang::Type* type = field->getType()->getBaseElementTypeUnsafe();
    const clang::RecordDecl* inner = type->getAsRecordDecl();
    if (inner) return is_plain_data(*inner);
    // A union of a pointer and a 64-bit word is how a pointer is shared.
    return field->getParent()->isUnion() || !type->hasPointerRepresentation();
  });
}

/// A count of the elements that follow it must fit a long if they are all in memory.
bool counts_own_elements(const clang::FieldDecl& field) {
  static const llvm::Regex name("^(nr|num|n)(_.*)?$");
  return field.getParent()->hasFlexibleArrayMember() && name.match(field.getName());
}

bool is_named_as_position(const clang::FieldDecl& field) {
  static const llvm::Regex name(
      "(^|_)(ip|pc|from|to|pos|off|end)s?$|addr|start|base|offset|head|tail",
      llvm::Regex::IgnoreCase);
  return name.match(field.getName());
}

/// How a ring is laid out is settled before it runs.
bool is_named_as_geometry(const clang::FieldDecl& field) {
  static const llvm::Regex name("size|mask|capacity|entries|magic|version|offset|base",
                                llvm::Regex::IgnoreCase);
  return name.match(field.getName());
}

/// Such a count guards the record's words, perhaps from a caller's loop.
bool has_sequence_count(const clang::RecordDecl& record) {
  static const llvm::Regex name("^(lock|seq.*|gen(eration)?)$");
  return llvm::any_of(record.fields(),
                      [](const clang::FieldDecl* it) { return name.match(it->getName()); });
}

/// A program's own copy of perf's control page has the heads after its first KiB, as the original.
bool is_ring_head(const clang::ASTContext& context, const clang::FieldDecl& field) {
  constexpr std::uint64_t first_kib_bits = 8192;
  return llvm::is_contained({"data_head", "aux_head"}, field.getName()) &&
         !field.getParent()->isDependentType() && context.getFieldOffset(&field) >= first_kib_bits;
}

bool is_kernel_header(StringRef path) {
  static const llvm::Regex folder("include/(.*/)?(linux|asm|drm|misc|mtd|rdma|sound|xen|pmu64)/");
  return folder.match(path);
}

QualType word_of(const clang::ASTContext& context, const clang::FieldDecl& field) {
  const QualType type = context.getBaseElementType(field.getType());
  return library_class_name(type) == "array" ? element_of(type) : type;
}

}  // namespace

unsigned scalar_bits(const clang::ASTContext& context, QualType type) {
  if (type.isNull()) return 0;
  type = type.getNonReferenceType().getAtomicUnqualifiedType();
  const bool is_scalar = type->isIntegralOrEnumerationType() || type->isPointerType();
  return is_scalar && !type->isDependentType() ? context.getTypeSize(type) : 0;
}

bool is_plainly_fixed(QualType type) {
  static const llvm::Regex name("^_*(u_?int|int|u|s|le|be)(8|16|32|64)(_t)?$");
  if (const auto* built_in = llvm::dyn_cast<clang::BuiltinType>(type.getTypePtr())) {
    return built_in->getKind() != clang::BuiltinType::Long &&
           built_in->getKind() != clang::BuiltinType::ULong;
  }
  return has_typedef(type, name);
}

bool is_fixed_word(const clang::ASTContext& context, QualType type) {
  if (!type->isIntegerType() || scalar_bits(context, type) != 64) return false;
  // Where long has 32 bits, no 64-bit type can be one.
  return context.getTypeSize(context.LongTy) < 64 || is_plainly_fixed(type) ||
         is_plainly_fixed(type.getCanonicalType());
}

const SharedMember* SharedMembers::find(const clang::ValueDecl* declaration) {
  const auto* field = llvm::dyn_cast_or_null<clang::FieldDecl>(declaration);
  if (!field) return nullptr;
  const auto [known, is_new] = known_.try_emplace(field);
  if (is_new) known->second = describe(*field);
  return known->second ? &*known->second : nullptr;
}

const SharedMember* SharedMembers::payload_after(QualType type) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (!record || !record->getIdentifier() || record->getName() != "perf_event_header")
    return nullptr;
  if (!payload_) {
    payload_ = {
        .word = context_.UnsignedLongLongTy, .record = name_of(*record), .path = "(payload)"};
  }
  return &*payload_;
}

void SharedMembers::note_passed_to_kernel(const clang::RecordDecl& record) {
  assert(known_.empty() && "an earlier answer would be out of date");
  if (!passed_to_kernel_.insert(&record).second) return;
  for (const clang::FieldDecl* field : record.fields()) {
    if (const auto* inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl()) {
      note_passed_to_kernel(*inner);
    }
  }
}

std::optional<SharedMember> SharedMembers::describe(const clang::FieldDecl& field) const {
  const QualType element = word_of(context_, field);
  if (!element->isIntegerType() || scalar_bits(context_, element) != 64) return std::nullopt;

  SharedMember member{
      .field = &field,
      .word = element,
      .path = field.getName().str(),
      .is_live = is_ring_head(context_, field),
      .may_be_live = !written_.contains(&field) && !is_named_as_geometry(field) &&
                     (element.isVolatileQualified() || is_named_as_position(field) ||
                      !has_sequence_count(*field.getParent())),
      .is_position = is_named_as_position(field)};
  const clang::RecordDecl* record = field.getParent();
  for (const clang::FieldDecl* holder; (holder = holder_of(*record));
       record = holder->getParent()) {
    if (!holder->getName().empty()) member.path.insert(0, holder->getName().str() + ".");
  }
  member.record = name_of(*record);

  bool is_claimed = false;
  for (const RoleClaim& claim : roles_) {
    // A spec for C says "struct x" of what C++ calls "x".
    const bool is_record =
        matches(claim.record, member.record) ||
        matches(claim.record, (record->getKindName() + " " + member.record).str());
    if (is_record && claim.role == Role::Live) member.may_be_live = false;
    if (!is_record || llvm::none_of(claim.members, [&](const std::string& pattern) {
          return matches(pattern, member.path);
        })) {
      continue;
    }
    is_claimed = true;
    if (claim.role == Role::Live) {
      member.is_live = true;
    } else if (claim.role == Role::Bounded) {
      member.is_bounded = true;
    } else {
      member.role = claim.role;
    }
  }
  if (!is_claimed && !is_shared(*record, field)) return std::nullopt;
  member.is_position |= member.role == Role::Address;
  member.is_bounded |= !member.role && counts_own_elements(field);
  return member;
}

bool SharedMembers::is_shared(const clang::RecordDecl& record,
                              const clang::FieldDecl& field) const {
  if (is_kernel_type(context_.getBaseElementType(field.getType()))) return true;
  if (passed_to_kernel_.contains(&record)) return true;
  // The C library's own records, such as struct stat, are the library's business.
  const clang::SourceManager& sources = context_.getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(record.getLocation());
  return (!sources.isInSystemHeader(place) || is_kernel_header(sources.getFilename(place))) &&
         is_plain_data(record);
}

}  // namespace abiparity
