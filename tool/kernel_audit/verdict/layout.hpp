// Where each thing that a program means lies in its memory, for a 64-bit and for a 32-bit program.
// The types come from the ioctl's number, and from what the native run takes the bytes for.
//
// Some bytes can mean more than one thing, as a union's do. Each way to take them is a reading, and
// each reading is judged by itself, on the paths that take the bytes that way.

#pragma once

#include "kernel_audit/entries/program_view.hpp"
#include "kernel_audit/verdict/sightings.hpp"
#include "model/call.hpp"

namespace abiparity::audit {

/// A number, or bytes that are alike on both sides.
struct Cell {
  /// "spans[1].kind".
  std::string name;
  /// The record that a finding names, and the one that holds it as `member`.
  std::string type;
  std::string holder;
  std::string member;
  ByteSpan native;
  ByteSpan compat;
  bool is_number = false;
  bool is_signed = false;
  bool is_pointer = false;
  bool is_bool = false;
  bool is_padding = false;
  bool is_in_union = false;
  /// In a union whose other members cover what it lacks on the 32-bit side.
  bool has_slack = false;
  /// How many bits of its last byte no bit-field takes.
  unsigned spare_bits = 0;
};

struct RegionLayout {
  std::vector<Cell> cells;
  /// The first record.
  Shape shape;
  /// Where each record ends, for the 64-bit and for the 32-bit program.
  std::vector<std::pair<std::int64_t, std::int64_t>> ends;
  /// Where the plain bytes after the records start, if the native run touches any.
  std::optional<std::pair<std::int64_t, std::int64_t>> payload;
  /// Those of them that are copied into the padding at the end of a larger record.
  ByteSpan hole;
  /// The records are the first of an array of unknown length.
  bool is_open_array = false;
  bool is_alike = true;

  std::int64_t native_size() const { return ends.back().first; }
  std::int64_t compat_size() const { return ends.back().second; }
};

/// A place with several meanings, and the one that this reading takes.
struct Fork {
  /// The arms of a union, by arm_name(), or the types that lie at `region` and `offset`.
  std::vector<std::string> chosen;
  std::vector<std::string> others;
  std::optional<symbolic::ObjectId> region;
  std::int64_t offset = 0;
};

struct Layout {
  std::map<symbolic::ObjectId, RegionLayout> regions;
  std::vector<Fork> forks;
  /// All whose shapes it depends on.
  std::vector<code::TypeRef> types;
  /// A type that could not be placed.
  const symbolic::View* unplaced = nullptr;
  bool is_too_large = false;
  /// The native run takes the bytes for a record on some paths, and for its twin on others.
  bool has_chosen_twin = false;
};

/// Counts through the readings, like an odometer.
class Choices {
 public:
  std::size_t choose(std::size_t count);
  /// False after the last.
  bool advance();

 private:
  std::vector<std::pair<std::size_t, std::size_t>> digits_;
  std::size_t next_ = 0;
};

struct LayoutRequest {
  ProgramView& programs;
  Program program;
  const RegionUses& uses;
  /// The region that the argument points to, and its type according to the number.
  symbolic::ObjectId argument;
  const std::optional<Shape>& declared;
  /// The number only says how many bytes there are.
  bool counts_bytes = false;
  /// How many elements an array of unknown length is given.
  unsigned elements = 3;
  /// Whether any code uses this arm: its name as arm_name() gives it, its union's, and its own.
  llvm::function_ref<bool(const std::string&, const std::string&, const std::string&)> is_used;
};

Layout lay_out(const LayoutRequest& request, Choices& choices);

/// Tells an arm from those of other unions.
std::string arm_name(code::FieldRef arm);
std::string type_name(code::TypeRef type);

}  // namespace abiparity::audit
