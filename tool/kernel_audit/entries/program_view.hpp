// The kernel's numbers and records as a program sees them. Where programs have a header for them,
// it is compiled for the program's ABI. What only kernel code declares is written out as C, and
// compiled too.

#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>

#include "abi/catalog.hpp"
#include "kernel_audit/entries/locator.hpp"
#include "model/interface.hpp"
#include "model/side.hpp"

namespace abiparity::audit {

/// A kind of 32-bit program.
struct Program {
  AbiPair pair;
  bool has_wide_time = false;
};

/// A type on both sides of a pair, wrapped as a member so that one without a name keeps its own.
struct Shape {
  Member user;
  Member kernel;

  std::int64_t user_size() const { return static_cast<std::int64_t>(user.bit_size / 8); }
  std::int64_t kernel_size() const { return static_cast<std::int64_t>(kernel.bit_size / 8); }
};

/// Of a record, whether its type has a name or not.
inline const std::vector<Member>& members_of(const Member& member) {
  return member.type.record ? member.type.record->members : member.members;
}

/// Whether each bit lies in the same place on both sides.
bool is_laid_out_alike(const Member& user, const Member& kernel);

/// By the name of a record of the kernel's, the one that a 32-bit program passes in its place. Null
/// stands for plain bytes.
using StandIns = std::map<std::string, code::TypeRef>;

class ProgramView {
 public:
  struct Header {
    llvm::StringMap<Constant> constants;
    llvm::StringMap<RecordPtr> records;
  };

  /// `user_flags` reach the 32-bit programs.
  ProgramView(std::vector<AbiPair> pairs, std::vector<std::string> user_flags, Locator& locator)
      : pairs_(std::move(pairs)), user_flags_(std::move(user_flags)), locator_(locator) {}

  /// As a 64-bit program sees it. Empty if that cannot compile it.
  const Header& header(const std::string& path);
  /// The header that defines it, if programs can include that; else empty.
  static std::string header_of(code::ConstantRef constant);
  /// Null if the program does not have it.
  const Constant* constant(const std::string& path, const std::string& name, Program program);

  /// What a program makes of a constant that only kernel code has.
  std::uint32_t value_of(code::ConstantRef constant, Program program);

  /// Empty if Clang cannot lay it out.
  std::optional<Shape> shape_of(code::TypeRef type, Program program);
  static Shape shape_of(const Type& user, const Type& kernel);
  /// They hold for the shapes that are asked for from now on.
  void set_stand_ins(StandIns stand_ins) { stand_ins_ = std::move(stand_ins); }
  /// The type as the kernel's code has it.
  Member as_in_kernel(code::TypeRef type) { return member_of(type, type); }

  /// Whether any answer since the last call would be another with the other size of time_t.
  bool met_time() { return std::exchange(met_time_, false); }

 private:
  const Header& header(const std::string& path, const Abi* abi, bool has_wide_time);
  /// With the names of `named`, and the layout of `placed`.
  Member member_of(code::TypeRef named, code::TypeRef placed);
  std::optional<Shape> from_header(code::TypeRef type, Program program);

  // kernels_declarations.cpp
  /// Null unless the file's text reads otherwise on the program's machine.
  const code::File* on_programs_branches(const code::File& file, Program program);
  code::TypeRef on_programs_branches(code::TypeRef type, Program program);
  /// `plain` if there is no formula. Empty if the program's compiler would refuse it.
  std::optional<std::int64_t> value_of(const code::File& file, code::Id formula, std::int64_t plain,
                                       Program program);
  std::optional<std::int64_t> measure(code::Ref<code::Formula> formula, Program program);
  /// For one of code::machine_typedefs. Empty without the program's system headers.
  std::optional<std::uint32_t> size_of_typedef(const std::string& name, Program program);
  /// Writes a type and those that it holds as typedefs, and returns its name.
  std::string write_type(code::TypeRef type, Program program, std::string& source);
  /// The type without its names, as the program's compiler has it. Null if that fails.
  code::TypeRef laid_out(code::TypeRef type, Program program);

  std::vector<AbiPair> pairs_;
  std::vector<std::string> user_flags_;
  Locator& locator_;
  std::map<std::tuple<std::string, const Abi*, bool>, Header> headers_;
  std::map<std::pair<std::string, const Abi*>, std::optional<code::File>> written_types_;
  /// By the path, and the text of any edits.
  std::map<std::pair<std::string, const Abi*>, std::optional<code::File>> branches_;
  StandIns stand_ins_;
  bool met_time_ = false;
};

}  // namespace abiparity::audit
