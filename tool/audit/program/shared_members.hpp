// Says which members of a program's records are 64-bit words that it shares with the kernel, and
// what role a spec gives each. The audit follows the values of those members alone.

#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

#include <optional>
#include <unordered_map>

#include "model/claims.hpp"

namespace abiparity {

struct SharedMember {
  const clang::FieldDecl* field = nullptr;
  /// As reports and specs name them: "struct x", "u.b".
  std::string record;
  std::string path;
  /// An address, a counter or a bitmask.
  std::optional<Role> role;
  /// The kernel writes it while the program runs: a spec says so, or it is volatile.
  bool is_live = false;
  bool is_volatile = false;
  /// It seems to count the elements of its record's flexible array.
  bool may_fit = false;
  /// A spec says that its value fits a long.
  bool is_bounded = false;
};

class SharedMembers {
 public:
  SharedMembers(clang::ASTContext& context, const std::vector<RoleClaim>& roles)
      : context_(context), roles_(roles) {}

  /// Null unless it is a shared 64-bit word, or an array of them.
  const SharedMember* find(const clang::ValueDecl* declaration);

  /// A record that is handed to ioctl() or syscall() is shared, whatever it holds.
  void note_passed_to_kernel(const clang::RecordDecl& record);

 private:
  std::optional<SharedMember> describe(const clang::FieldDecl& field) const;
  bool is_shared(const clang::RecordDecl& record, const clang::FieldDecl& field) const;

  clang::ASTContext& context_;
  const std::vector<RoleClaim>& roles_;
  llvm::DenseSet<const clang::RecordDecl*> passed_to_kernel_;
  std::unordered_map<const clang::FieldDecl*, std::optional<SharedMember>> known_;
};

/// The width of an integer or a pointer; 0 for any other type.
unsigned scalar_bits(const clang::ASTContext& context, clang::QualType type);

/// Whether its very spelling shows that it has one width on every ABI: `int`, `uint32_t`.
bool is_plainly_fixed(clang::QualType type);

/// A 64-bit integer whose spelling shows that it is one on every ABI.
bool is_fixed_word(const clang::ASTContext& context, clang::QualType type);

}  // namespace abiparity
