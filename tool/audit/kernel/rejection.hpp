// Says whether a 32-bit call is refused before it reaches its work, and where it is lost.

#pragma once

#include "audit/kernel/judge.hpp"

namespace abiparity::audit {

/// Why a call was refused, for one that was. `native_names` are those that the native handler
/// takes.
Judgement explain_rejection(ProgramView& programs, const Trace& compat, std::uint32_t user_number,
                            std::uint32_t kernel_number, const std::set<std::string>& native_names);

/// Whether the 32-bit call certainly ends before the work that the native one does.
bool is_rejected(const Trace& native, const Trace& compat);

}  // namespace abiparity::audit
