// The kernel's numbers and records as a program sees them. Where programs have a header for them,
// it is compiled for the program's ABI. What only kernel code declares is laid out anew.

#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>

#include "abi/catalog.hpp"
#include "audit/code/code.hpp"
#include "model/interface.hpp"
#include "model/side.hpp"

namespace abiparity::audit {

/// A type on both sides of a pair, wrapped as a member so that one without a name keeps its own.
struct Shape {
  Member user;
  Member kernel;
  bool is_from_header = false;

  std::int64_t user_size() const { return static_cast<std::int64_t>(user.bit_size / 8); }
  std::int64_t kernel_size() const { return static_cast<std::int64_t>(kernel.bit_size / 8); }
};

class ProgramView {
 public:
  struct Header {
    llvm::StringMap<Constant> constants;
    llvm::StringMap<RecordPtr> records;
  };
  using Locate = std::function<Location(const code::File&, code::Place)>;

  ProgramView(std::vector<AbiPair> pairs, Locate locate)
      : pairs_(std::move(pairs)), locate_(std::move(locate)) {}

  /// Empty if a program cannot compile it.
  const Header& header(const std::string& path, const Abi& abi);
  /// The header that defines it, if programs can include that; else empty.
  static std::string header_of(code::ConstantRef constant);

  Shape shape_of(code::TypeRef type, AbiPair pair);
  static Shape shape_of(const Type& user, const Type& kernel);
  /// The type as the kernel's code has it. Null unless it is a record.
  RecordPtr kernel_record(code::TypeRef type);

 private:
  /// With no ABI, the kernel's own layout.
  Member lay_out(code::TypeRef type, const Abi* abi);
  void lay_out_fields(code::TypeRef type, const Abi* abi, Record& record);
  RecordPtr from_header(code::TypeRef type, const Abi& abi);

  std::vector<AbiPair> pairs_;
  Locate locate_;
  std::map<std::pair<std::string, const Abi*>, Header> headers_;
};

}  // namespace abiparity::audit
