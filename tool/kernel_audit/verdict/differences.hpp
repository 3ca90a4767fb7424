// All that can be seen to differ between the two runs of one reading, each with the condition under
// which it does. Where the terms are the same there is no entry, so most calls have none.

#pragma once

#include "kernel_audit/verdict/reading.hpp"

namespace abiparity::audit {

struct Difference {
  enum class Kind : std::uint8_t {
    /// Only the native run succeeds.
    Error,
    Result,
    /// In the program's memory.
    Output,
    /// An address of the kernel's is cut on its way there.
    Handle,
    State,
    /// A call that was not followed is given another number, or other memory.
    Argument,
    Memory,
    /// Only the native run makes such a call, or only the other.
    MissingCall,
    ExtraCall,
    /// Bytes are touched that are not the program's record.
    Overrun,
    /// An address is used that the program did not give.
    Address,
    /// Only the other run succeeds. differences() leaves that to acceptance().
    Acceptance,
  };

  Kind kind = Kind::Error;
  symbolic::Term condition = nullptr;
  symbolic::Term native = nullptr;
  symbolic::Term compat = nullptr;
  std::optional<symbolic::ObjectId> object;
  std::int64_t offset = 0;
  const Cell* cell = nullptr;
  const symbolic::Event* event = nullptr;
  const symbolic::Move* move = nullptr;
  const symbolic::Reference* reference = nullptr;
};

struct Runs {
  const Reading& reading;
  const symbolic::Trace& native;
  const symbolic::Trace& compat;
  /// Whether no code reads the cell by its name. A record that is stored whole, or handed on, is
  /// not judged by such members.
  llvm::function_ref<bool(const Cell&)> is_unread;
  /// The first will do.
  bool wants_any = false;
  /// If set, it says whether a condition can hold where the runs are of interest.
  llvm::function_ref<bool(symbolic::Term)> is_possible = nullptr;
};

/// The result points into the runs.
std::vector<Difference> differences(symbolic::World& world, const Runs& runs);

Difference acceptance(symbolic::Terms& terms, const symbolic::Trace& native,
                      const symbolic::Trace& compat);

/// The cell that a Read is from, if any.
std::pair<symbolic::ObjectId, const Cell*> cell_of(symbolic::World& world, const Layout& layout,
                                                   symbolic::Term source, std::int64_t offset);

}  // namespace abiparity::audit
