// The parts of a finding that several formats show alike.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/rule.hpp"
#include "report/formats.hpp"

namespace abiparity {

/// One labelled part of what a finding says below its message.
struct Detail {
  const char* label;
  std::vector<std::string> lines;
};

/// The finding itself, and then those of `further`.
std::vector<const Finding*> faults_of(const Finding& finding);

/// Cause, further faults, affected names and advice, those that there are. A list stops after
/// `most` lines, and says how many it left out.
std::vector<Detail> details_of(const Finding& finding, std::size_t most);

/// The message, the details and the scopes as plain lines.
std::string plain_description(const Finding& finding);

/// The occurrence whose layouts stand for the finding; null if it is about no record.
const Occurrence* first_with_layouts(const Finding& finding);

/// The worst first, and else in the report's order.
std::vector<const Finding*> worst_first(const Report& report, bool with_notes);

/// "meter.h:4".
std::string place_of(const Location& location);
/// The same by the file's name, for a report that travels and so names no folder of this machine.
std::string named_place(const Location& location);

/// In `mirror`: "'struct x' in linux/x.h:4". Else empty.
std::string original_of(const Finding& finding);

/// Gives each finding of a report a name of its own, which stays the same when lines move or the
/// tree is checked out elsewhere.
class FindingIds {
 public:
  explicit FindingIds(const Report& report);

  const std::string& of(const Finding& finding) const { return names_.at(&finding); }

 private:
  std::map<const Finding*, std::string> names_;
};

/// 32 hex digits.
std::string digest_of(llvm::StringRef key);

/// The rules that the findings name, sorted by id.
std::vector<const Rule*> rules_of(const std::vector<const Finding*>& findings);

/// "abiparity check" or "abiparity drift".
const char* title_of(const Report& report);

}  // namespace abiparity
