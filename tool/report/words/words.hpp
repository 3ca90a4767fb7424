// Turns a finding's facts into English. Every format takes its sentences from here, and no rule
// makes any.

#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace abiparity {

struct Wording {
  std::string message;
  /// These may be empty.
  std::string cause;
  std::string advice;
  /// For a call into a driver: the functions that it passes through.
  std::string path;
};

/// For one pair or ABI.
Wording words_for(const Finding& finding, const Occurrence& occurrence);

/// For the first occurrence, with what policy and fixes have added to the finding.
Wording words_for(const Finding& finding);

/// A line for each group of the other scopes whose figures are not those of the first.
std::vector<std::string> other_figures(const Finding& finding);

/// "METER_READ is 0x800cb701 on i386 but 0x8010b701 on x86_64", for each affected name.
std::vector<std::string> affected_lines(const Finding& finding);

/// Why a call has its verdict.
std::string why(const AuditedCall& call);
/// "with rate = 2, a 64-bit caller gets 2, and one from i386 0".
std::string witness_words(const Witness& witness, const std::string& user);

/// What to write above the occurrence's two layouts.
Both<std::string> layout_titles(const Occurrence& occurrence);

}  // namespace abiparity
