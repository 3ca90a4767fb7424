// Small helpers for matching what a spec or a baseline names against findings.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/rule.hpp"

namespace abiparity {

/// The file's absolute path. Unlike its name, that is the same however the header was named.
std::string absolute_path(const Location& location);

Location location_at(const std::shared_ptr<const SourceFile>& file, std::size_t offset);

/// The names of `all` that `some` lacks, in order.
std::vector<std::string> without(std::vector<std::string> all,
                                 const std::vector<std::string>& some);

/// By its name in `check` or in `drift`.
std::optional<Level> level_named(llvm::StringRef name);

ReportKind kind_of(const Rule& rule);

}  // namespace abiparity
