// What the runs of one call share: their terms, and the objects that they can point to.

#pragma once

#include <deque>
#include <map>

#include "kernel_audit/ir/code.hpp"
#include "kernel_audit/symbolic/bytes.hpp"

namespace abiparity::symbolic {

enum class ObjectId : std::uint32_t {};

struct Object {
  enum class Kind : std::uint8_t {
    Local,
    Heap,
    Function,
    Constant,
    Global,
    /// Kernel memory behind a pointer that the run did not make. Two that differ in `key` are
    /// taken to be apart.
    State,
    /// The program's memory behind one of its pointers, whose lower 32 bits are the `key`.
    Program,
  };

  Kind kind = Kind::Local;
  Term key = nullptr;
  Term address = nullptr;
  BytesPtr initial = nullptr;
  code::SymbolRef symbol;
  /// Of a variable.
  code::TypeRef type;
  /// For reports: the member or parameter that points to it.
  std::string name;

  bool is_private() const { return kind == Kind::Local || kind == Kind::Heap; }
  bool is_state() const { return kind == Kind::Global || kind == Kind::State; }
};

class World {
 public:
  explicit World(bool is_big_endian) : terms(is_big_endian) {}

  Terms terms;

  Object& operator[](ObjectId id) { return objects_[static_cast<std::size_t>(id)]; }
  /// The same for the same `maker` and `number`.
  ObjectId private_object(Object::Kind kind, const void* maker, std::uint32_t number);
  ObjectId object_of(code::SymbolRef symbol, Object::Kind kind);
  /// Of a State or a Program.
  ObjectId object_behind(Term key, Object::Kind kind);
  ObjectId object_at(Term address) const;

 private:
  ObjectId add(Object object, Term background);

  std::deque<Object> objects_;
  llvm::DenseMap<std::pair<const void*, std::uint32_t>, ObjectId> known_;
};

}  // namespace abiparity::symbolic
