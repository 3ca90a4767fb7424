// What the rules find, and the report that collects it. A finding holds facts for each pair or ABI
// on which it occurs, and no sentence: report/words/ makes those. Policy and fixes add to it.

#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/call.hpp"
#include "model/interface.hpp"
#include "model/layout.hpp"
#include "model/rule.hpp"

namespace abiparity {

/// `drift` calls these compatible, review and breaking.
enum class Level : std::uint8_t { Note, Warning, Error };

/// One of the structs in model/facts/. Only report/words/ needs to know them all.
struct Facts;
using FactsPtr = std::shared_ptr<const Facts>;
using ConstantPtr = std::shared_ptr<const Constant>;

/// A record, ioctl or constant that differs because of a finding's subject.
struct Affected {
  enum class How : std::uint8_t {
    Unspecified,
    /// A record that holds the subject. See `records`.
    Holds,
    /// A constant that is computed from it. See `constants`.
    HasOtherValue,
    /// An ioctl that passes it.
    KeepsNumber,
    /// The same, where the number cannot be computed.
    FollowsArgumentSize,
    IsNewName,
    /// A function, variable or typedef of a library that leads to it.
    Calls,
  };
  std::string name;
  How how = How::Unspecified;
  Both<RecordPtr> records;
  Both<ConstantPtr> constants;
  /// The main reading does not show it.
  bool is_in_other_reading = false;
};

/// A finding as it stands on one pair, or in `drift` on one ABI.
struct Occurrence {
  /// "i386:x86_64" or "i386".
  std::string scope;
  Both<SidePtr> sides;
  FactsPtr facts;
  /// What it is about, where it is about such a thing and that side has it. The fields point
  /// into the records.
  Both<RecordPtr> records;
  Both<std::optional<Field>> fields;
  Both<ConstantPtr> constants;
  std::vector<Affected> affects;
  Both<std::shared_ptr<const Symbol>> symbols;
  /// The choices with which it holds, where it does not hold with all. They are the main reading's
  /// own, such as a 32-bit time_t, unless it is in another.
  Choices reading;
  bool is_in_other_reading = false;
};

/// Replaces `length` bytes at `at.offset`.
struct Edit {
  Location at;
  std::uint32_t length = 0;
  std::string replacement;
};

/// Edits that are proven to mend a finding, and what the one who made them says they do.
struct Cure {
  std::string summary;
  std::vector<Edit> edits;
};

struct Finding {
  RuleId rule{};
  Level level = Level::Error;
  std::string subject;
  /// A Field::path, or empty.
  std::string member;
  Location location;
  /// Where the subject is declared; `location` may be that of the member.
  Location subject_location;
  /// It is about the expression at `location`, and the subject may hold others like it.
  bool is_one_expression = false;
  /// Never empty.
  std::vector<Occurrence> occurrences;

  /// Where a waiver accepts it, though it still stands elsewhere.
  std::vector<Occurrence> waived;
  /// For one that a baseline lists only in part: the scopes and affected names that it does not.
  std::vector<std::string> new_scopes;
  std::vector<std::string> newly_affected;
  Cure cure;
  /// Other faults of the same subject and level. See fold_by_subject.
  std::vector<Finding> further;

  /// These cover `further` too, and hold nothing twice.
  std::vector<std::string> scopes() const;
  std::vector<std::string> affected_names() const;
  /// Its own, and then those of `further`.
  std::vector<const Occurrence*> all_occurrences() const;

  /// For a rule, which makes a finding on one scope at a time.
  Occurrence& only_occurrence();
};

/// A finding about the whole of `subject`.
Finding finding_about(RuleId rule, Level level, std::string subject, const Location& location,
                      Occurrence occurrence);

/// Joins the occurrences of findings of equal rule, level, subject, member and file. The result is
/// sorted by file and line.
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

/// What `audit` adds to a report, which is otherwise that of `check`.
struct AuditSummary {
  std::size_t source_count = 0;
  /// The rest is for kernel code alone.
  bool is_kernel = false;
  /// Files in the named folders that were not compiled.
  std::size_t unconfigured_count = 0;
  std::size_t without_handler_count = 0;
  std::vector<AuditedCall> calls;

  std::size_t count(CallVerdict verdict) const {
    return std::ranges::count(calls, verdict, &AuditedCall::verdict);
  }
};

struct Report {
  ReportKind kind = ReportKind::Check;
  std::vector<std::string> scopes;
  std::size_t header_count = 0;
  std::size_t record_count = 0;
  std::vector<Finding> findings;
  std::vector<Suppressed> suppressed;
  std::vector<Unchecked> unchecked;
  /// How many subjects have an error or a warning that --crossing or --record leaves out.
  std::size_t out_of_focus = 0;
  /// In `drift`: one version cannot tell symbols, so they were not compared.
  bool lacks_symbols = false;
  /// In `drift`: a snapshot holds the main reading alone, and the other version has more.
  bool lacks_readings = false;
  /// In `drift`: the two versions are one library's headers; the old version's exports, if they
  /// are two shared libraries.
  bool only_flags_differ = false;
  std::optional<std::size_t> export_count;
  std::optional<AuditSummary> audit;
  /// `header_count` then counts the files of originals, and `record_count` the copies.
  bool is_mirror = false;
  /// Nothing could be read, or in `drift` nothing of one version. What is stored must then stay.
  bool read_nothing = false;

  std::size_t count(Level level) const;
  /// Adds the interfaces' unchecked headers, and counts their distinct headers and records.
  void cover(const std::vector<Interface>& interfaces);
};

}  // namespace abiparity
