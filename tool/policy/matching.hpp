#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/rule.hpp"

namespace abiparity {

/// Whether the pattern is empty, is the name itself, or matches it as a glob.
bool matches(llvm::StringRef pattern, llvm::StringRef name);

/// Not empty, and with no wildcard.
bool is_plain_name(llvm::StringRef pattern);

/// The file's absolute path. Unlike its name, that is the same however the header was named.
std::string absolute_path(const Location& location);

Location location_at(const std::shared_ptr<const SourceFile>& file, std::size_t offset);

/// The names of `all` that `some` lacks, in order.
std::vector<std::string> without(std::vector<std::string> all,
                                 const std::vector<std::string>& some);

/// By its name in `check` or in `drift`.
std::optional<Level> level_named(llvm::StringRef name);

ReportKind kind_of(const Rule& rule);

/// "unknown rule 'x'", with the nearest id if one is near.
std::string describe_unknown_rule(llvm::StringRef id);

/// "; did you mean 'x'?", or nothing.
std::string suggest(llvm::StringRef written, const std::vector<llvm::StringRef>& known);

}  // namespace abiparity
