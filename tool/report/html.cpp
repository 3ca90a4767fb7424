// The frame of the HTML report: its head, its filters and the order of its parts.

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/SHA256.h>

#include <set>

#include "abi/resources.hpp"
#include "report/details.hpp"
#include "report/html_calls.hpp"
#include "report/html_overview.hpp"
#include "report/html_text.hpp"
#include "report/summary.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

std::vector<HtmlEntry> entries_of(const Report& report, const ReportStyle& style) {
  std::vector<HtmlEntry> entries;
  const FindingIds fingerprints(report);
  const auto add = [&](const Finding& finding, std::string_view group, const Suppressed* accepted) {
    const bool is_ticked = style.show_notes || (!accepted && finding.level != Level::Note);
    entries.push_back(
        {&finding, std::string(group), fingerprints.of(finding), accepted, is_ticked});
  };
  for (const Finding* finding : worst_first(report, /*with_notes=*/true)) {
    add(*finding, level_name(finding->level, report.kind), nullptr);
  }
  for (const Suppressed& accepted : report.suppressed) {
    add(accepted.finding, accepted.by == "waiver" ? "waived" : "baseline", &accepted);
  }
  if (report.audit) attach_calls(*report.audit, entries);
  return entries;
}

std::string page_script() {
  std::string script;
  for (const char* part : {"filters", "panels", "address", "controls"}) {
    script += resource(text("report/{0}.js", part));
  }
  return script;
}

class HtmlWriter {
 public:
  HtmlWriter(const Report& report, const ReportStyle& style, raw_ostream& out)
      : report_(report), style_(style), out_(out), entries_(entries_of(report, style)) {
    for (const HtmlEntry& entry : entries_) findings_.push_back(entry.finding);
  }

  void write() {
    const std::string script = page_script();
    write_head(script);
    write_filters();
    out_ << "<div id=\"results\">\n";
    out_ << R"(<p id="notice" role="status" hidden></p>)" << "\n";
    write_unchecked_panel(report_, entries_, out_);
    if (report_.audit) write_calls_panel(*report_.audit, entries_, out_);
    write_files_panel(report_, entries_, out_);
    write_legend();
    out_
        << R"(<p id="nothing" hidden><span></span> <button type="button">Show everything</button></p>)"
        << "\n<main id=\"findings\">\n";
    const std::size_t shown = std::ranges::count_if(entries_, &HtmlEntry::is_ticked);
    for (const HtmlEntry& entry : entries_) {
      write_html_entry(entry, style_, shown <= most_unfolded && entry.is_ticked, out_);
    }
    out_ << "</main></div>\n";
    write_rules();
    out_ << "<script>" << script << "</script>\n</html>\n";
  }

 private:
  bool lacks_diffs() const {
    return report_.kind == ReportKind::Check && !report_.audit && !report_.is_mirror &&
           report_.count(Level::Error) > 0 &&
           llvm::all_of(findings_, [](const Finding* it) { return it->cure.edits.empty(); });
  }

  void write_head(StringRef script) {
    const std::string before = html_escaped(style_.versions.left);
    const std::string after = html_escaped(style_.versions.right);
    const bool has_versions = report_.kind == ReportKind::Drift;
    out_ << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         << "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
         << "style-src 'unsafe-inline'; script-src 'sha256-"
         << llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script))) << "'\">\n"
         << "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         << "<title>" << title_of(report_)
         << (has_versions ? text(": {0} to {1}", before, after) : "") << "</title>\n<style>\n"
         << resource("report/style.css") << resource("report/maps.css") << "</style>\n"
         << "<noscript><style>#filters, button, .link { display: none; } "
         << "main > [hidden] { display: block !important; }</style></noscript>\n"
         << (entries_.empty() ? "" : R"(<a id="skip" href="#findings">Skip to the findings</a>)")
         << "<header><h1>" << title_of(report_) << "</h1>";
    if (has_versions) {
      out_ << text(R"(<dl id="versions"><dt>Old</dt> <dd>{0}</dd> <dt>New</dt> <dd>{1}</dd></dl>)",
                   before, after);
    }
    out_ << "<p>" << html_escaped(summarize(report_)) << "</p>";
    if (lacks_diffs()) {
      out_ << "<p>With <code>--fixes</code>, each fix that can be proven is shown as a diff.</p>";
    }
    out_ << "</header>\n";
  }

  template <typename Choices>
  void write_choice(const char* name, const char* noun, const Choices& choices) {
    out_ << text(R"(<select name="{0}" aria-label="{1}"><option value="">Every {1}</option>)", name,
                 noun);
    // Without a value, a browser would collapse the spaces in a name.
    for (const auto& choice : choices) {
      out_ << text(R"(<option value="{0}">{0}</option>)", html_escaped(choice));
    }
    out_ << "</select>\n";
  }

  void write_filters() {
    const bool has_calls = report_.audit && !report_.audit->calls.empty();
    const bool is_blank = entries_.empty() && report_.unchecked.empty() && !has_calls;
    out_ << R"(<form id="filters" autocomplete="off")" << (is_blank ? " hidden" : "") << ">\n";
    llvm::MapVector<StringRef, std::vector<const HtmlEntry*>> groups;
    std::set<StringRef> files;
    for (const HtmlEntry& entry : entries_) {
      groups[entry.group].push_back(&entry);
      if (!entry.finding->location.file().empty()) files.insert(entry.finding->location.file());
    }
    for (const Unchecked& entry : report_.unchecked) files.insert(entry.file);
    for (const AuditedCall& call :
         has_calls ? llvm::ArrayRef(report_.audit->calls) : std::nullopt) {
      files.insert(call.location.file());
    }
    for (const auto& [group, members] : groups) {
      out_ << text(R"(<label class="{0}"><input type="checkbox" name="group" value="{0}"{1}>)"
                   " {0} <b>{2}</b></label>\n",
                   group, members.front()->is_ticked ? " checked" : "", members.size());
    }
    out_ << R"(<input type="search" name="words" placeholder="Name, member, file or words" )"
         << R"(aria-label="Search">)" << "\n";
    std::vector<std::string> rules;
    for (const Rule* rule : rules_of(findings_)) rules.emplace_back(rule->name);
    write_choice("rule", "rule", rules);
    write_choice("scope", report_.kind == ReportKind::Check ? "pair" : "ABI", report_.scopes);
    write_choice("file", file_noun(report_), files);
    out_ << R"(<button type="button" id="open-all">Open all</button> )"
         << R"(<output id="count"></output></form>)" << "\n";
  }

  void write_legend() {
    if (llvm::none_of(llvm::make_pointee_range(findings_), first_with_layouts)) return;
    out_ << R"(<p id="legend">A row of a map is 8 bytes. <span class="same">same place</span> )"
         << R"(<span class="moved">moved</span> <span class="changed">resized or one-sided</span> )"
         << R"(<span class="hole">padding</span> <span class="first">first divergence</span></p>)"
         << "\n";
  }

  void write_rules() {
    if (findings_.empty()) return;
    out_ << "<footer><h2>Rules</h2>\n";
    for (const Rule* rule : rules_of(findings_)) {
      out_ << text("<h3 id=\"{0}\"><code>{0}</code> {1}</h3><pre>", rule->name,
                   html_escaped(rule->summary));
      llvm::printHTMLEscaped(rule->explanation, out_);
      out_ << "</pre>\n";
    }
    out_ << "</footer>\n";
  }

  const Report& report_;
  const ReportStyle& style_;
  raw_ostream& out_;
  std::vector<HtmlEntry> entries_;
  std::vector<const Finding*> findings_;
};

}  // namespace

void write_html(const Report& report, const ReportStyle& style, llvm::raw_ostream& out) {
  HtmlWriter(report, style, out).write();
}

}  // namespace abiparity
