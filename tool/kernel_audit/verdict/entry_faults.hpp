// Faults that lie in the tests that a handler begins with, and that the Prover can miss. It starts
// from a 64-bit call that succeeds, must follow that to its end, and is not told of the flag that
// marks a 32-bit caller's message.

#pragma once

#include "kernel_audit/entries/sub_commands.hpp"
#include "kernel_audit/verdict/prover.hpp"

namespace abiparity::audit {

struct RoutePair {
  Linker& linker;
  /// With the sub-command's pins.
  const Route& native;
  const Route& compat;
  const Dispatch& dispatch;
  bool is_big_endian = false;
};

/// A negative number that is refused from 64 bits arrives as a large one, and is let in.
std::optional<Proof> find_lost_sign(const RoutePair& routes);

/// The handler fails, before it has touched a byte, only because MSG_CMSG_COMPAT is set.
std::optional<Proof> find_refused_mark(const RoutePair& routes);

/// One of the functions that the earlier proof entered holds a number to the size of a record, and
/// refuses the size that the 32-bit program has for that.
std::optional<Proof> find_refused_size(const RoutePair& routes, const Proof& earlier,
                                       ProgramView& programs, Program program);

/// A socket option's bytes are handed on as a list of control messages, without the flag that has
/// their headers converted.
std::optional<Proof> find_wide_headers(const RoutePair& routes, const Proof& earlier,
                                       bool is_outward);

/// The same route, on which a 32-bit caller's flags hold MSG_CMSG_COMPAT. Empty if it has no flags.
std::optional<Route> marked(Route route);

}  // namespace abiparity::audit
