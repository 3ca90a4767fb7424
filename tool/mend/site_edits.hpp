// Rewrites one place where the native code copies a record, so that it takes the caller's layout.

#pragma once

#include "mend/conversions.hpp"
#include "mend/source_text.hpp"

namespace abiparity::mend {

/// The calls that pass one place, each with what it copies there.
using Users = std::vector<std::pair<const BrokenCall*, const Site*>>;

Expected<Splice> convert_site(const SourceText& source, const Users& users,
                              Conversions& conversions);

}  // namespace abiparity::mend
