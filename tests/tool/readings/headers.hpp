#pragma once

#include "check/findings.hpp"
#include "drift/changes.hpp"
#include "support/compilers.hpp"
#include "support/error.hpp"

namespace abiparity::test {

/// As findings_in(), with each reading that an occurrence names: "... with Clang".
inline Words findings_with_readings(const Outcome& outcome) {
  Words lines;
  const llvm::json::Object report = outcome.json();
  for (const llvm::json::Object& finding : all_changes(report)) {
    if (string(finding, "severity") == "note") continue;
    const std::string with = string(objects(finding, "occurrences").front(), "with");
    lines.push_back(one_line(finding) + (with.empty() ? "" : " with " + with));
  }
  llvm::sort(lines);
  return lines;
}

class OneHeader : public testing::Test, public Workspace {
 protected:
  Outcome check(const std::string& header, const Words& options = {}) const {
    write("a.h", header + "\n");
    return check_json(*this, Words{"--no-fixes", "--pair", "i386:x86_64", "a.h"} + options);
  }
  Words findings(const std::string& header, const Words& options = {}) const {
    return findings_with_readings(check(header, options));
  }
  Outcome drift(const std::string& before, const std::string& after,
                const Words& options = {}) const {
    write("old.h", before + "\n");
    write("new.h", after + "\n");
    return abiparity(Words{"drift", "--abi", "i386", "old.h", "new.h"} + options);
  }
};

}  // namespace abiparity::test
