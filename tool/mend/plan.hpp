// What is to be done for each broken call of a module. patch_writer.hpp turns it into edits.

#pragma once

#include <deque>
#include <set>

#include "kernel_audit/entries/ioctl_list.hpp"
#include "model/finding.hpp"

namespace abiparity::mend {

/// A type that programs pass, as the kernel has it and as each kind of 32-bit program does.
struct PassedType {
  struct Layout {
    audit::Program program;
    Member user;
  };

  Member native;
  std::vector<Layout> layouts;

  const std::string& name() const { return native.type.spelling; }
};

/// A place where the kernel's code meets a type whose layout differs.
struct Site {
  enum class Kind : std::uint8_t {
    /// As copy_from_user() and copy_to_user().
    Copy,
    /// As get_user() and put_user().
    Scalar,
    /// As memdup_user() and vmemdup_array_user().
    Duplicate,
    /// A `sizeof` that stands for the size of the program's record.
    Size,
    /// A copy of one member, by its address in the program's record.
    Member,
    /// A call of the driver's own function for copies of any type, or of copy_struct_from_user().
    Relay,
    /// A use of the file's own macro, which holds the copy.
    Macro,
  };

  /// That function, and which of its parameters are the kernel's memory and the size.
  struct Relay {
    std::string result;
    std::vector<std::string> parameters;
    std::vector<std::string> names;
    std::size_t memory = 0;
    std::size_t size = 0;
    /// The one with the program's size, if that comes from the ioctl's number.
    std::optional<std::size_t> size_in_number;
  };

  Kind kind = Kind::Copy;
  /// Of the function's name, or of the `sizeof`.
  Location at;
  PassedType type;
  Relay relay;
  /// The token that points to the record of a Member, or that names the copy function in a Macro.
  std::size_t token = 0;
  /// The record that the program's address skips with a `sizeof`, and that expression.
  std::optional<std::pair<PassedType, std::string>> skipped;
  bool is_outward = false;
  /// Its size is that of one element, whoever calls.
  bool is_single = false;
  /// Its size is that of one element, since a test has held the program's length to that.
  bool is_single_by_test = false;
  /// A function on the way here from the handler has other callers, or may have.
  bool may_be_shared = false;
  /// A 32-bit call gets here as the code is now.
  bool is_met = false;
  /// The variable with the ioctl's number, if it lies in the native handler.
  std::string command;
  /// It copies as many bytes as the number says.
  bool is_sized_by_command = false;
  /// The file that is compiled, which may include that of `at`.
  const code::File* unit = nullptr;
};

/// The tables of one file that have the same two handlers, or one handler of read() or write().
struct Entry {
  audit::Table table;
  const audit::StreamKind* stream = nullptr;
  /// The variables or functions that fill them in.
  std::set<std::string> owners;
  /// Where each names its compat handler or, if it has none, its native one.
  std::vector<Location> slots;
  /// A new handler must not let other numbers through, since one of them would be worse off.
  bool must_list = false;
  /// Made when it is first needed.
  std::optional<audit::IoctlList> list;
};

/// An edit of code that only 32-bit programs run.
struct Repair {
  std::string words;
  std::vector<Edit> edits;
  /// The one function that it changes. Empty if any may be changed.
  std::string function;
  /// The record for the programs' layout.
  std::string twin;
};

/// From the smallest edit to the largest.
enum class Treatment : std::uint8_t {
  Repair,
  /// The record is converted where the native code copies it.
  Convert,
  /// And the compat handler gets a case that hands the call to the native one.
  AddCase,
  /// And a new compat handler does that, ahead of any old one.
  NewHandler,
};

struct BrokenCall {
  struct Number {
    audit::Program program;
    std::uint32_t value = 0;
    /// What it holds the size of, if that can be named.
    std::optional<PassedType> measured;
    bool is_for_x32() const { return program.pair.user->name == "x32"; }
  };

  Entry* entry = nullptr;
  /// A stream has only the name.
  audit::Ioctl ioctl;
  /// On the pairs where the first audit found it broken.
  std::vector<AuditedCall> verdicts;
  /// Those that must be taken to the native handler, each once.
  std::vector<Number> numbers;
  std::vector<Site> sites;
  /// The record that a core copies for the driver, and for which it has a way in.
  std::optional<PassedType> copied_by_core;
  /// One for each Treatment::Repair.
  std::deque<Repair> repairs;
  bool extends_sign = false;
  /// The native handler is given this number as it is, since nothing else tells it that the program
  /// has a 32-bit time_t.
  std::optional<Number> with_old_time;
  Location native_case;

  /// What is tried now, and what then. Empty once all have failed.
  std::deque<Treatment> treatments;
  /// What a person must decide, if it stays broken.
  std::string obstacle;
  /// It was seen before any try, and says more than why one failed.
  bool is_obstacle_known = false;

  bool is_treated() const { return !treatments.empty(); }
  bool is_treated_with(Treatment it) const { return is_treated() && treatments.front() == it; }
  bool converts(const Site& site) const {
    return converts() && (site.is_met || !is_treated_with(Treatment::Convert));
  }
  bool converts() const { return is_treated() && treatments.front() != Treatment::Repair; }
};

}  // namespace abiparity::mend
