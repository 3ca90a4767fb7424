// Reads records and types out of Clang's syntax tree, with the layouts that Clang gave them.

#pragma once

#include <map>
#include <unordered_map>

#include "model/record.hpp"
#include "read/headers/parse_log.hpp"

namespace abiparity {

/// abi-specs/prelude.h declares stand-ins for common types under this prefix.
inline constexpr llvm::StringLiteral stand_in_prefix = "__abiparity_";

/// The type inside arrays and atomics, the standard library's included.
clang::QualType element_of(clang::ASTContext& context, clang::QualType type,
                           std::vector<std::uint64_t>& extents);

/// Turns Clang's types and layouts into the model's.
class RecordReader {
 public:
  /// `with_parts`: fill in Type::parts and Record::passing.
  RecordReader(clang::ASTContext& context, ParseLog& log, bool with_parts);

  /// One that has no size, such as a function, has the kind Other.
  const Type& type_of(clang::QualType type);
  /// As one of Type::parts.
  TypePtr part_of(clang::QualType type);
  /// Null for a record without a name of any kind.
  RecordPtr record_of(const clang::RecordDecl& declaration, clang::QualType as_written = {});
  bool has_read(const clang::RecordDecl& declaration) const;

  const std::string& spelling_of(clang::QualType type);
  std::string name_of(const clang::TagDecl& tag, clang::QualType as_written = {});
  std::string qualified_name(const clang::NamedDecl& declaration);

 private:
  struct PartialRecord;

  std::string print(llvm::function_ref<void(llvm::raw_ostream&)> write) const;
  Type read_type(clang::QualType type, bool is_part = false);
  std::string signature_of(const clang::FunctionType& function);
  std::vector<Member> members_of(const clang::RecordDecl& declaration, std::uint64_t start,
                                 PartialRecord& partial);
  void add_bases(const clang::CXXRecordDecl& declaration, std::uint64_t start,
                 std::vector<Member>& members);
  Member member_of(const clang::FieldDecl& field, std::uint64_t offset, PartialRecord& partial);

  clang::ASTContext& context_;
  ParseLog& log_;
  const bool with_parts_;
  clang::PrintingPolicy policy_;
  std::unordered_map<void*, TypePtr> parts_;
  std::unordered_map<void*, Type> types_;
  std::unordered_map<void*, std::string> spellings_;
  /// One instance of a template can have two names, and be two instances on another ABI.
  std::map<std::pair<const clang::RecordDecl*, std::string>, RecordPtr> records_;
  llvm::DenseMap<const Record*, unsigned> depths_;
};

}  // namespace abiparity
