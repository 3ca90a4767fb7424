#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/JSON.h>

#include <map>

#include "report/details.hpp"
#include "report/line_hashes.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

/// GitHub refuses a whole log that passes either.
constexpr std::size_t most_results = 25'000;
constexpr std::size_t most_locations = 1'000;

Array one(Object item) {
  Array items;
  items.push_back(std::move(item));
  return items;
}

/// In SARIF, "{0}" is a placeholder and "[a](b)" is a link.
Object message(StringRef words) {
  std::string plain;
  for (const char byte : as_utf8(words)) {
    if (byte == '(' && plain.ends_with(']')) plain += ' ';
    plain.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return Object{{"text", std::move(plain)}};
}

Object artifact(StringRef path) {
  std::string uri;
  for (const char byte : path) {
    const bool is_plain = llvm::isAlnum(byte) || StringRef("/-._~").contains(byte);
    uri += is_plain ? std::string(1, byte) : "%" + llvm::toHex(StringRef(&byte, 1));
  }
  if (path.starts_with("/")) return Object{{"uri", "file://" + uri}};
  return Object{{"uri", std::move(uri)}, {"uriBaseId", "%SRCROOT%"}};
}

/// The column that follows `before`, which is a line's start, in code points.
std::size_t column_after(StringRef before) {
  before = before.drop_front(mark_length(before));
  return 1 + llvm::count_if(as_utf8(before), [](char byte) { return (byte & 0xc0) != 0x80; });
}

Object location(const Location& place) {
  Object physical{{"artifactLocation", artifact(place.path())}};
  if (place.line != 0) {
    Object region{{"startLine", place.line}};
    if (const StringRef line = place.source_line(); !line.empty()) {
      region["startColumn"] = column_after(line.take_front(place.column - 1));
    }
    physical["region"] = std::move(region);
  }
  return Object{{"physicalLocation", std::move(physical)}};
}

/// By lines and by bytes, since some readers know only one of the two.
Object deleted_region(const Edit& edit) {
  Object region{{"byteOffset", edit.at.offset}, {"byteLength", edit.length}};
  const auto add = [&](const char* line, const char* column, std::size_t offset) {
    const StringRef before = StringRef(edit.at.source->content).take_front(offset);
    const StringRef passed = before.substr(edit.at.offset);
    region[line] = edit.at.line + passed.count('\n') + passed.count('\r') - passed.count("\r\n");
    region[column] = column_after(before.substr(before.find_last_of("\r\n") + 1));
  };
  add("startLine", "startColumn", edit.at.offset);
  add("endLine", "endColumn", edit.at.offset + edit.length);
  return region;
}

/// Each fault of a subject that has a fix carries the whole of it.
Array fixes(const Finding& finding) {
  if (finding.cure.edits.empty()) return {};
  std::map<StringRef, Array> by_file;
  for (const Edit& edit : finding.cure.edits) {
    Object content = llvm::json::isUTF8(edit.replacement)
                         ? Object{{"text", edit.replacement}}
                         : Object{{"binary", llvm::encodeBase64(edit.replacement)}};
    by_file[edit.at.path()].push_back(
        Object{{"deletedRegion", deleted_region(edit)}, {"insertedContent", std::move(content)}});
  }
  Array changes;
  for (auto& [path, replacements] : by_file) {
    changes.push_back(
        Object{{"artifactLocation", artifact(path)}, {"replacements", std::move(replacements)}});
  }
  Object fix{{"artifactChanges", std::move(changes)}};
  fix["description"] = message(words_for(finding).advice);
  return one(std::move(fix));
}

StringRef sarif_level(Level level) { return level_name(level, ReportKind::Check); }

Object result(const Finding& finding, ReportKind kind, Object fingerprints) {
  const bool is_check = kind == ReportKind::Check;
  Array affects;
  for (const std::string& name : finding.affected_names()) affects.push_back(as_utf8(name));
  Object properties{{"subject", as_utf8(finding.subject)},
                    {is_check ? "pairs" : "abis", finding.scopes()},
                    {"affects", std::move(affects)}};
  if (!finding.member.empty()) properties["member"] = as_utf8(finding.member);
  if (!is_check) properties["verdict"] = StringRef(level_name(finding.level, kind));

  const auto placed = llvm::ArrayRef(finding.further).take_front(most_locations - 1);
  std::string description = plain_description(finding);
  if (const std::size_t omitted = finding.further.size() - placed.size()) {
    properties["omittedLocations"] = omitted;
    description += text("\nLeft out: {0}, as GitHub takes {1} a result; --format json has them all",
                        count_of(omitted, "location"), most_locations);
  }

  Object entry{{"ruleId", StringRef(rule_name(finding.rule))},
               {"level", sarif_level(finding.level)},
               {"message", message(description)},
               {"partialFingerprints", std::move(fingerprints)},
               {"properties", std::move(properties)}};
  if (!finding.location.path().empty()) entry["locations"] = one(location(finding.location));

  Array related;
  for (const Finding& other : placed) {
    Object place = location(other.location);
    place["id"] = related.size();
    place["message"] = message(words_for(other).message);
    related.push_back(std::move(place));
  }
  if (!related.empty()) entry["relatedLocations"] = std::move(related);
  if (Array found = fixes(finding); !found.empty()) entry["fixes"] = std::move(found);
  return entry;
}

Object descriptor(const Rule& rule) {
  const StringRef level = llvm::StringSwitch<StringRef>(rule.level)
                              .Case("breaking", "error")
                              .Case("review", "warning")
                              .Case("compatible", "note")
                              .Default(rule.level);
  return Object{
      {"id", rule.name},
      {"shortDescription", message(rule.summary)},
      {"fullDescription", message(StringRef(rule.explanation).split("\n\n").first.trim())},
      {"help", message(rule.explanation)},
      {"defaultConfiguration", Object{{"level", level}}}};
}

Object invocation(const Report& report, std::size_t omitted_results) {
  Array notifications;
  if (omitted_results > 0) {
    notifications.push_back(
        Object{{"level", "warning"},
               {"message", message(text("Left out: {0}, the mildest, as GitHub takes {1} a run; "
                                        "--format json has them all",
                                        count_of(omitted_results, "result"), most_results))},
               {"properties", Object{{"omittedResults", omitted_results}}}});
  }
  for (const UncheckedHeader& header : group_unchecked(report.unchecked)) {
    notifications.push_back(Object{
        {"level", "error"},
        {"message", message(header.sentence())},
        {"properties", Object{{"file", as_utf8(header.file)}, {"partial", header.is_partial}}}});
  }
  return Object{{"executionSuccessful", report.unchecked.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

}  // namespace

void write_sarif(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  std::vector<const Finding*> findings = worst_first(report, style.show_notes);
  const std::size_t wanted = findings.size() + (style.show_notes ? report.suppressed.size() : 0);
  findings.resize(std::min(findings.size(), most_results));
  // Only on request: a reader that ignores suppressions would raise the whole baseline again.
  const auto accepted = llvm::ArrayRef(report.suppressed)
                            .take_front(style.show_notes ? most_results - findings.size() : 0);
  std::vector<const Finding*> listed = findings;
  for (const Suppressed& entry : accepted) listed.push_back(&entry.finding);
  Array rules;
  for (const Rule* rule : rules_of(listed)) rules.push_back(descriptor(*rule));
  Object driver{{"name", "abiparity"}, {"version", ABIPARITY_VERSION}, {"rules", std::move(rules)}};

  llvm::json::OStream json(out, 1);
  const FindingIds fingerprints(report);
  LineHashes line_hashes;
  // One at a time: as a tree of values, a result takes thirty times its text.
  const auto write_result = [&](const Finding& finding, Array suppressions) {
    Object names{{"abiparity/v1", fingerprints.of(finding)}};
    if (std::string hash = line_hashes.of(finding.location); !hash.empty()) {
      names["primaryLocationLineHash"] = std::move(hash);
    }
    Object entry = result(finding, report.kind, std::move(names));
    if (style.show_notes) entry["suppressions"] = std::move(suppressions);
    json.value(std::move(entry));
  };
  const auto write_run = [&] {
    json.attribute("tool", Object{{"driver", std::move(driver)}});
    json.attribute("columnKind", "unicodeCodePoints");
    json.attribute("invocations", one(invocation(report, wanted - listed.size())));
    json.attributeArray("results", [&] {
      for (const Finding* finding : findings) write_result(*finding, {});
      for (const Suppressed& entry : accepted) {
        write_result(entry.finding,
                     one(Object{{"kind", "external"}, {"justification", as_utf8(entry.reason)}}));
      }
    });
  };
  json.object([&] {
    json.attribute("$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                   "sarif-schema-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object(write_run); });
  });
  out << "\n";
}

}  // namespace abiparity
