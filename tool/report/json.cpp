#include <llvm/Support/JSON.h>

#include "model/facts/figures.hpp"
#include "report/calls.hpp"
#include "report/formats.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

constexpr int schema = 1;

class JsonWriter {
 public:
  JsonWriter(const Report& report, llvm::raw_ostream& out)
      : report_(report),
        json_(out, 1),
        scopes_key_(report.kind == ReportKind::Check ? "pairs" : "abis"),
        level_key_(report.kind == ReportKind::Check ? "severity" : "verdict") {}

  void write() {
    json_.object([&] {
      json_.attribute("schema", schema);
      json_.attribute(scopes_key_, report_.scopes);
      json_.attribute("headers", report_.header_count);
      json_.attribute("records", report_.record_count);
      if (report_.out_of_focus > 0) json_.attribute("left_out", report_.out_of_focus);
      if (report_.kind == ReportKind::Drift) {
        words("verdict", overall_verdict(report_));
        json_.attribute("symbols_compared", !report_.lacks_symbols);
        json_.attribute("readings_compared", !report_.lacks_readings);
      }
      if (report_.audit) write_audit_keys(*report_.audit, json_);
      list("findings", report_.findings, [&](const Finding& finding) { write(finding); });
      list("suppressed", report_.suppressed, [&](const Suppressed& entry) {
        write(entry.finding);
        words("by", entry.by);
        words("reason", entry.reason);
      });
      list("unchecked", report_.unchecked, [&](const Unchecked& entry) {
        words("file", entry.file);
        words("abi", entry.abi);
        words("reason", entry.reason);
        json_.attribute("partial", entry.is_partial);
      });
    });
  }

 private:
  template <typename Item, typename Write>
  void list(llvm::StringRef key, const std::vector<Item>& items, Write write_keys) {
    json_.attributeArray(key, [&] {
      for (const Item& item : items) json_.object([&] { write_keys(item); });
    });
  }

  void words(llvm::StringRef key, llvm::StringRef value) {
    json_.attribute(key, value.empty() ? llvm::json::Value(nullptr) : as_utf8(value));
  }

  void write(const Wording& all) {
    words("message", all.message);
    words("cause", all.cause);
    words("advice", all.advice);
    if (!all.path.empty()) words("path", all.path);
  }

  void write(const Finding& finding, const Occurrence& occurrence) {
    words(report_.kind == ReportKind::Check ? "pair" : "abi", occurrence.scope);
    if (!occurrence.reading.empty()) words("with", describe(occurrence.reading));
    write(words_for(finding, occurrence));
    json_.attributeObject("figures", [&] {
      for (const auto& [key, values] : figures_of(occurrence)) {
        json_.attribute(key, llvm::json::Array{values.first, values.second});
      }
    });
    json_.attributeArray("affects", [&] {
      for (const Affected& item : occurrence.affects) json_.value(as_utf8(item.name));
    });
  }

  /// What a further fault affects is listed with the finding that leads it.
  void write(const Finding& finding, bool is_further = false) {
    words("rule", rule_name(finding.rule));
    words(level_key_, level_name(finding.level, report_.kind));
    json_.attribute(scopes_key_, finding.scopes());
    words("subject", finding.subject);
    words("member", finding.member);
    json_.attribute("file", as_utf8(finding.location.file()));
    json_.attribute("line", finding.location.line);
    json_.attribute("column", finding.location.column);
    write(words_for(finding));
    json_.attributeArray("affects", [&] {
      if (is_further) return;
      for (const std::string& name : finding.affected_names()) json_.value(as_utf8(name));
    });
    list("occurrences", finding.occurrences, [&](const Occurrence& it) { write(finding, it); });
    list("further", finding.further, [&](const Finding& other) { write(other, true); });
  }

  const Report& report_;
  llvm::json::OStream json_;
  const char* scopes_key_;
  const char* level_key_;
};

}  // namespace

void write_json(const Report& report, const ReportStyle&, llvm::raw_ostream& out) {
  JsonWriter(report, out).write();
  out << "\n";
}

}  // namespace abiparity
