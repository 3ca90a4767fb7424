// One source file of the kernel, reduced to what the executor needs: a small tree for each
// function and table, and the layouts of their types. It is far smaller than Clang's syntax tree,
// so many files can be held and linked at once. lower.hpp makes it.

#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace abiparity::code {

/// An index into one of a File's lists. Entry 0 of each stands for "none".
using Id = std::uint32_t;

struct Place {
  Id file = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// The typedefs for programs to which each architecture gives a size of its own.
inline constexpr std::array machine_typedefs{"__kernel_uid_t", "__kernel_gid_t", "__kernel_mode_t",
                                             "__kernel_ipc_pid_t", "__kernel_old_dev_t"};

struct Type {
  enum class Kind : std::uint8_t { Other, Bool, Integer, Pointer, Array, Struct, Union };
  /// What a 32-bit program makes of an integer.
  enum class Width : std::uint8_t { Fixed, Long, KernelLong };

  Kind kind = Kind::Other;
  Width width = Width::Fixed;
  bool is_signed = false;
  bool points_to_const = false;
  bool is_function = false;
  bool is_packed = false;
  /// A pointer to `__user` memory.
  bool is_user_address = false;
  /// Holds a scalar of 8 bytes, a Formula, or something that a header declares by the machine.
  /// Without one, it is alike on every ABI.
  bool is_wide = false;
  bool holds_user_pointer = false;
  /// Holds an array, in which code may see another record.
  bool has_room = false;
  /// A record from a header that programs include.
  bool is_public = false;
  /// In bytes.
  std::uint32_t size = 0;
  std::uint32_t align = 1;
  /// What an attribute asks for, or 0.
  std::uint32_t stated_align = 0;
  Id spelling = 0;
  /// "struct x", or the typedef of a record without a tag; else empty.
  Id record_name = 0;
  /// Which of `machine_typedefs` an integer is; else empty.
  Id machine_typedef = 0;
  /// Of a pointer or an array.
  Id element = 0;
  /// A record that is only pointed to may have no fields here.
  Id first_field = 0;
  /// Of fields or elements.
  std::uint32_t count = 0;
  /// The Formulas of `stated_align`, and of an array's `count`.
  Id align_formula = 0;
  Id count_formula = 0;
  Place place;

  bool is_record() const { return kind == Kind::Struct || kind == Kind::Union; }
  bool is_aggregate() const { return is_record() || kind == Kind::Array; }
};

struct Field {
  Id name = 0;
  Id type = 0;
  Id record = 0;
  /// A hash of the record's name and its own, so that it is equal in every file.
  std::uint32_t key = 0;
  std::uint64_t bit_offset = 0;
  /// 0 unless it is a bit-field.
  std::uint32_t bit_width = 0;
  std::uint32_t stated_align = 0;
  /// The Formulas of those two.
  Id width_formula = 0;
  Id align_formula = 0;
  /// The most alignment that packing leaves it, or 0.
  std::uint32_t packing = 0;
  /// Some code of the file reads it by name, other than to log it. For the arm of a union, writing
  /// counts too.
  bool is_read = false;
  /// The file assigns it the answer to "is the caller a 32-bit program?".
  bool notes_width = false;
  Id contents = 0;
  Place place;
};

/// What the file's code takes the plain bytes in or behind a member or a variable for.
struct Contents {
  /// Those of programs that may have another layout on another ABI.
  std::vector<Id> records;
  /// They are always one record, from their start.
  bool is_sure = false;
};

/// A macro, an enumerator or a `sizeof`, where code compares with it or puts it in a table.
struct NamedConstant {
  Id name = 0;
  std::int64_t value = 0;
  /// Made by _IOC().
  bool is_ioctl = false;
  bool takes_arguments = false;
  /// The type whose size it holds.
  Id measured = 0;
  Id formula = 0;
  Place definition;
};

/// The children of each are in brackets.
enum class Op : std::uint8_t {
  /// [operands]. What is not modelled, such as floating point: some function of the operands.
  Unknown,
  /// `value`; `detail` is its NamedConstant.
  Integer,
  /// `detail` is the Symbol.
  Function,
  /// [object]. Of an aggregate, Load gives the address too.
  Address,
  Load,
  /// [operand]. `detail` is 1 if the source spells it out.
  Cast,
  /// [left, right]. For a pointer and an index, `value` is the element's size.
  Binary,
  /// [left, right]. Whether the operation's true result does not fit the type `detail`.
  Overflows,
  Not,
  And,
  Or,
  /// [condition, then, else]; a statement or an expression.
  If,
  /// [object, value]
  Assign,
  /// [object, right]. As Binary; `detail` is 1 if the old value is the result.
  Update,
  /// [object, Elements]. Clears the object first.
  Initialize,
  /// [value], at byte `value`; `detail` is its Field.
  Element,
  /// [callee, arguments]
  Call,
  /// [statements]. Its value is that of the last. The `value` slots from `detail` on end with it.
  Block,

  /// Objects. `detail` is the slot in the frame, the Symbol, or the Field.
  Local,
  Global,
  Member,
  Dereference,
  /// [array, index]
  Index,

  /// [condition, body, step]. `detail` is 1 if the body runs first.
  Loop,
  /// [condition, body, Cases]. `detail` is the label of the default.
  Switch,
  /// [lowest, highest]. `detail` is the label.
  Case,
  Label,
  Goto,
  /// [value]
  Return,
  Unreachable,
};

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
};

/// How a constant is worked out. Only one that may be another on another ABI has a formula.
struct Formula {
  enum class Kind : std::uint8_t { Number, SizeOf, AlignOf, OffsetOf, Binary, If };

  Kind kind = Kind::Number;
  Operator arithmetic = Operator::Add;
  Id type = 0;
  /// The Type or the Field that is measured, or the Formulas of the operands.
  std::array<Id, 3> parts{};
  std::int64_t value = 0;
};

struct Node {
  Op op = Op::Unknown;
  Operator arithmetic = Operator::Add;
  /// No label outside this range lets a jump enter it.
  std::uint16_t first_label = UINT16_MAX;
  std::uint16_t last_label = 0;
  Id type = 0;
  Id detail = 0;
  Id first_child = 0;
  std::uint32_t child_count = 0;
  Place place;
  std::int64_t value = 0;
};

/// A parameter or a local variable.
struct Slot {
  Id type = 0;
  /// It is an aggregate, or its address is taken.
  bool is_in_memory = false;
  /// Of a parameter.
  Id name = 0;
};

/// A function, a string or a variable outside any.
struct Symbol {
  Id name = 0;
  Id type = 0;
  bool is_function = false;
  bool is_external = false;
  /// A default, which a definition in another file replaces.
  bool is_weak = false;
  /// A function whose result depends on its arguments alone, and which changes nothing.
  bool is_pure = false;
  /// An inline function of the kernel's own headers.
  bool is_library = false;
  /// A variable whose initial value lasts.
  bool is_constant = false;
  /// A function that, itself or through others of its file, touches a program's memory or asks
  /// how wide the program is.
  bool meets_user = false;
  /// A Block, or a variable's Initialize. 0 if it is defined elsewhere.
  Id body = 0;
  std::uint32_t node_count = 0;
  /// Its frame in File::slots, the parameters first.
  Id first_slot = 0;
  std::uint32_t slot_count = 0;
  std::uint32_t parameter_count = 0;
  Id contents = 0;
  Place place;
};

/// A function, an address or a number that is put into a member of a struct, by an initializer or
/// an assignment. Calls through pointers are resolved with these.
struct Binding {
  Id field = 0;
  Id value = 0;
  /// The variable that is initialized, or the function that assigns.
  Id owner = 0;
  /// Where in that variable the struct starts.
  std::uint32_t offset = 0;
  Place place;
};

/// The constant by which an array's initializer names an element.
struct Designator {
  Id owner = 0;
  std::uint32_t index = 0;
  Id constant = 0;
};

/// What it takes to compile a file again.
struct Recipe {
  struct Text {
    std::string path;
    std::string content;
  };

  std::vector<std::string> flags;
  std::vector<std::string> kernel_folders;
  std::vector<Text> overlay;
};

struct File {
  std::string path;
  /// Kept if a module's own text asks how wide the machine is, and so reads otherwise in a program.
  std::optional<Recipe> recipe;
  /// The functions that it calls, and that nothing declares.
  std::vector<std::string> undeclared;
  /// Of abi-specs/kernel/, and so no place to send a reader to.
  bool is_built_in = false;
  std::vector<std::string> strings{1};
  std::vector<Type> types{1};
  std::vector<Field> fields{1};
  std::vector<Contents> contents{1};
  std::vector<NamedConstant> constants{1};
  std::vector<Formula> formulas{1};
  std::vector<Node> nodes{1};
  std::vector<Id> children;
  std::vector<Slot> slots;
  std::vector<Symbol> symbols{1};
  std::vector<Binding> bindings;
  std::vector<Designator> designators;
  /// Of the files that its places name, those that programs can include too.
  std::vector<Id> public_headers;

  const Node& child(const Node& node, std::size_t index) const {
    assert(index < node.child_count);
    return nodes[children[node.first_child + index]];
  }
  llvm::ArrayRef<Field> fields_of(const Type& type) const {
    return llvm::ArrayRef(fields).slice(type.first_field, type.is_record() ? type.count : 0);
  }
};

/// An entry of a File's list, together with the file that gives its Ids their meaning.
template <typename Entry>
struct Ref {
  const File* file = nullptr;
  const Entry* entry = nullptr;

  explicit operator bool() const { return entry != nullptr; }
  const Entry* operator->() const { return entry; }
  const Entry& operator*() const { return *entry; }
  bool operator==(const Ref& other) const { return entry == other.entry; }

  const std::string& string(Id id) const { return file->strings[id]; }
  const std::string& name() const { return string(entry->name); }
  Ref<Type> type(Id id) const { return id ? Ref<Type>{file, &file->types[id]} : Ref<Type>{}; }
};

using TypeRef = Ref<Type>;
using FieldRef = Ref<Field>;
using ContentsRef = Ref<Contents>;
using ConstantRef = Ref<NamedConstant>;
using NodeRef = Ref<Node>;
using SymbolRef = Ref<Symbol>;

/// The type itself, if it is no array.
inline TypeRef element_of(TypeRef type) {
  while (type->kind == Type::Kind::Array) type = type.type(type->element);
  return type;
}

}  // namespace abiparity::code
