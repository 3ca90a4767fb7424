// Reads what `drift` compares besides records and constants: typedefs, functions, variables, macros
// that are no integers, and tables of virtual functions.

#pragma once

#include <clang/AST/Mangle.h>

#include "model/symbol.hpp"
#include "read/headers/record_reader.hpp"

namespace abiparity {

class SymbolReader {
 public:
  SymbolReader(clang::Sema& sema, ParseLog& log, RecordReader& records)
      : sema_(sema), log_(log), records_(records) {}

  /// Nothing, if it is none of those.
  std::optional<Symbol> read(const clang::Decl& declaration);
  /// Nothing for an empty one, such as an include guard.
  std::optional<Symbol> read(const clang::IdentifierInfo& name, const clang::MacroInfo& macro);

  /// The records, besides `own`, that the declarations given to read() lead to. Call it last, since
  /// it includes the C library's header for one of its records that was only declared.
  std::vector<RecordPtr> reached_records(const std::vector<RecordPtr>& own,
                                         llvm::function_ref<void(const std::string&)> include);

 private:
  Type type_of(const clang::FunctionDecl& function);
  std::string link_name_of(const clang::NamedDecl& declaration);
  void follow(clang::QualType type, bool is_held = false);
  void follow_members(const clang::RecordDecl& record);
  std::optional<Symbol> read_function(const clang::FunctionDecl& function);
  std::optional<Symbol> read_virtual_table(const clang::CXXRecordDecl& record);
  std::string parameters_of(const clang::FunctionDecl& function);
  std::string body_of(const clang::FunctionDecl& function) const;

  clang::Sema& sema_;
  ParseLog& log_;
  RecordReader& records_;
  std::optional<clang::ASTNameGenerator> mangler_;
  /// Types to follow, and whether each is held by value in a record.
  llvm::SetVector<std::pair<clang::QualType, unsigned>> followed_;
};

}  // namespace abiparity
