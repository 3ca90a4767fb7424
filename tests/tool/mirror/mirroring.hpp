// What the tests of `mirror` share: its findings as lines, and a program with a few records.

#pragma once

#include "support/compilers.hpp"

namespace abiparity::test {

/// "error mirror-offset struct x.member -> HOLDER" for every finding, folded ones included, and
/// "unchecked" if anything is.
inline Words mirror_findings(const Outcome& outcome) {
  const llvm::json::Object report = outcome.json();
  Words lines;
  const auto add = [&](const llvm::json::Object& finding) {
    std::string line = string(finding, "severity") + " " + string(finding, "rule") + " " +
                       string(finding, "subject");
    if (const std::string member = string(finding, "member"); !member.empty()) line += "." + member;
    for (const std::string& holder : strings(finding, "affects")) line += " -> " + holder;
    lines.push_back(line);
  };
  for (const llvm::json::Object& finding : objects(report, "findings")) {
    add(finding);
    for (const llvm::json::Object& other : objects(finding, "further")) add(other);
  }
  if (!objects(report, "unchecked").empty()) lines.emplace_back("unchecked");
  return lines;
}

inline Outcome mirror_json(const Workspace& folder, const Words& arguments) {
  return folder.abiparity(Words{"mirror", "--format", "json"} + arguments);
}

/// Needs no header. Every kind of member that debug information describes in a way of its own.
inline const std::string assorted_source = R"(
typedef unsigned long long u64;
enum mode { MODE_OFF = -1, MODE_ON = 70000 };
typedef struct { short x, y; } point_t;
struct inner { char tag; long word; };
struct __attribute__((packed)) tight { char c; u64 wide : 40; unsigned rest : 30; int n; };
struct assorted {
  unsigned kind : 3, level : 13;
  signed char small : 2;
  u64 count;
  union { void *pointer; struct { unsigned low, high; }; };
  struct { enum mode mode; point_t corners[2][3]; } shape;
  const volatile struct inner inner;
  struct tight tight;
  double ratio;
  int (*callback)(int);
  char none[0];
  unsigned short tail[];
};
struct assorted assorted;
)";

}  // namespace abiparity::test
