// Gives each header the commands of a compile database that really compile it: those of every
// source that includes it, on any branch and however indirectly.

#pragma once

#include "input/header_set.hpp"

namespace abiparity {

/// A header that no source includes takes the flags of the source of the same name, else of the
/// nearest one.
Error assign_commands(HeaderSet& set, const FileSystemPtr& files, const std::string& database);

}  // namespace abiparity
