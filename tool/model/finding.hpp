#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/interface.hpp"

namespace abiparity {

/// `drift` calls these compatible, review and breaking.
enum class Level : std::uint8_t { Note, Warning, Error };

/// A record, ioctl or constant that differs because of a finding's subject.
struct Affected {
  std::string name;
  /// "is 0x800cb701 on i386 but 0x8010b701 on x86_64"; may be empty.
  std::string detail;
};

/// Two layouts of a finding's subject, to be drawn side by side.
struct LayoutPair {
  /// "i386" and "x86_64", or "old i386" and "new i386".
  std::string left_label;
  std::string right_label;
  RecordPtr left;
  RecordPtr right;
};

/// Replaces `length` bytes at `at.offset`.
struct Edit {
  Location at;
  std::uint32_t length = 0;
  std::string replacement;
};

struct Finding {
  std::string rule;
  Level level = Level::Error;
  /// Pairs in `check`, ABIs in `drift`.
  std::vector<std::string> scopes;
  std::string subject;
  /// A Field::path, or empty.
  std::string member;
  Location location;
  /// Where the subject is declared; `location` may be that of the member.
  Location subject_location;
  std::string message;
  std::string cause;
  /// What to do, in words, and as verified edits where there are some.
  std::string advice;
  std::vector<Edit> edits;
  std::vector<Affected> affects;
  std::vector<LayoutPair> layouts;
  /// Other faults of the same subject and level. See fold_by_subject.
  std::vector<Finding> further;
};

/// Joins findings of equal rule, level, subject, member and file: their scopes, affected names
/// and layouts. The first one's words are kept. The result is sorted by file and line.
std::vector<Finding> merge_scopes(std::vector<Finding> findings);

/// Rules give one finding a fault, and policy judges each. For the report, the faults of one
/// subject and level become one finding, led by the fault that holds in most scopes.
std::vector<Finding> fold_by_subject(std::vector<Finding> findings);

enum class ReportKind : std::uint8_t { Check, Drift };

std::string_view level_name(Level level, ReportKind kind);

/// A finding that a waiver or a baseline keeps from failing.
struct Suppressed {
  Finding finding;
  /// "waiver" or "baseline".
  std::string by;
  std::string reason;
};

struct Report {
  ReportKind kind = ReportKind::Check;
  std::vector<std::string> scopes;
  std::size_t header_count = 0;
  std::size_t record_count = 0;
  std::vector<Finding> findings;
  std::vector<Suppressed> suppressed;
  std::vector<Unchecked> unchecked;

  std::size_t count(Level level) const;
  /// Adds the interfaces' unchecked headers, and counts their distinct headers and records.
  void cover(const std::vector<Interface>& interfaces);
};

}  // namespace abiparity
