// Debug information describes a library's private records just as it does the public ones. This
// tells which of them programs cannot see inside.

#pragma once

#include "drift/call_reach.hpp"

namespace abiparity {

/// The interface has a library, whose unit `records` index. With headers, a record is private if
/// they do not define it. Without, that is inferred from where it is defined and who makes it.
CallReach::IsOpaque private_records_of(const Interface& interface, const NamedRecords& records);

}  // namespace abiparity
