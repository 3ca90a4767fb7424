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
  /// Null for the words that follow a perf_event_header.
  const clang::FieldDecl* field = nullptr;
  /// Its type, or that of its elements.
  clang::QualType word;
  /// As reports and specs name them: "struct x", "u.b".
  std::string record;
  std::string path;
  /// An address, a counter or a bitmask.
  std::optional<Role> role;
  /// The kernel is known to write it while the program runs.
  bool is_live = false;
  /// Nothing says who writes it, so a volatile load means that another does.
  bool may_be_live = false;
  /// It is a place in memory or in a ring, so two of its values are usually close together.
  bool is_position = false;
  /// Its value fits a long: a spec says so, or it counts the elements that follow it in memory.
  bool is_bounded = false;
};

class SharedMembers {
 public:
  SharedMembers(clang::ASTContext& context, const std::vector<RoleClaim>& roles)
      : context_(context), roles_(roles) {}

  /// Null unless it is a shared 64-bit word, or an array of them.
  const SharedMember* find(const clang::ValueDecl* declaration);

  /// Null unless the type is that of a header, which 64-bit words follow.
  const SharedMember* payload_after(clang::QualType type);

  void note_written(const clang::FieldDecl& field) { written_.insert(&field); }
  /// A record that is handed to ioctl() or syscall() is shared, whatever it holds.
  void note_passed_to_kernel(const clang::RecordDecl& record);

 private:
  std::optional<SharedMember> describe(const clang::FieldDecl& field) const;
  bool is_shared(const clang::RecordDecl& record, const clang::FieldDecl& field) const;

  clang::ASTContext& context_;
  const std::vector<RoleClaim>& roles_;
  llvm::DenseSet<const clang::RecordDecl*> passed_to_kernel_;
  llvm::DenseSet<const clang::FieldDecl*> written_;
  std::optional<SharedMember> payload_;
  std::unordered_map<const clang::FieldDecl*, std::optional<SharedMember>> known_;
};

/// The width of an integer or a pointer; 0 for any other type.
unsigned scalar_bits(const clang::ASTContext& context, clang::QualType type);

/// Whether its very spelling shows that it has one width on every ABI: `int`, `uint32_t`.
bool is_plainly_fixed(clang::QualType type);

/// A 64-bit integer whose spelling shows that it is one on every ABI.
bool is_fixed_word(const clang::ASTContext& context, clang::QualType type);

}  // namespace abiparity
