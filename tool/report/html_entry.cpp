#include "report/html_entry.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "model/facts/call.hpp"
#include "model/layout.hpp"
#include "report/details.hpp"
#include "report/html_figures.hpp"
#include "report/html_text.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

/// "rule@scope" for each rule and each scope on which it holds.
std::string rules_by_scope(const Finding& finding) {
  std::set<std::string> held;
  for (const Finding* fault : faults_of(finding)) {
    for (const Occurrence& occurrence : fault->occurrences) {
      held.insert(text("{0}@{1}", rule_name(fault->rule), occurrence.scope));
    }
  }
  return llvm::join(held, " ");
}

/// For the search, since neither the sentences nor an abridged map name them all.
std::string member_names(const Finding& finding) {
  std::set<std::string> names;
  llvm::SmallPtrSet<const Record*, 8> listed{nullptr};
  for (const Occurrence* occurrence : finding.all_occurrences()) {
    for (const RecordPtr& record : {occurrence->records.left, occurrence->records.right}) {
      if (!listed.insert(record.get()).second) continue;
      for (const Field& field : flatten(*record)) names.insert(field.path);
    }
  }
  return llvm::join(names, " ");
}

/// A finding has the words of its first call. This has those of another, for a search that names
/// it.
std::vector<FindingView> views_of_calls(const HtmlEntry& entry) {
  std::vector<FindingView> views;
  if (entry.finding->affected_names().size() < 2) return views;
  std::set<std::string> seen;
  for (const AuditedCall* call : entry.calls) {
    // The page parts its lists of views at spaces.
    if (call->facts.name.find(' ') != std::string::npos) continue;
    const auto is_its_own = [&](const Occurrence& it) {
      return it.scope == call->pair &&
             (it.affects.empty()
                  ? entry.finding->subject == call->facts.name
                  : std::ranges::count(it.affects, call->facts.name, &Affected::name) > 0);
    };
    for (const Finding* fault : faults_of(*entry.finding)) {
      const auto at = llvm::find_if(fault->occurrences, is_its_own);
      const std::string view = text("call@{0}@{1}", call->pair, call->facts.name);
      if (at == fault->occurrences.end() || !seen.insert(view).second) continue;
      Finding own = finding_about(fault->rule, fault->level, fault->subject, call->facts.location,
                                  {at->scope, at->sides, facts_of(call->facts)});
      own.member = call->facts.member;
      if (fault->location.line == own.location.line) own.cure.summary = fault->cure.summary;
      views.push_back({view, std::move(own)});
    }
  }
  return views;
}

std::string headline_markup(const Finding& finding) {
  return text("{0} <code>{1}</code>", html_escaped(words_for(finding).message),
              html_escaped(named_place(finding.location)));
}

std::string quote_markup(const Finding& finding) {
  const llvm::StringRef line = llvm::StringRef(finding.location.source_line()).trim();
  return line.size() <= longest_quoted_line ? html_escaped(line) : "";
}

std::string details_markup(const Finding& finding, const Suppressed* accepted) {
  std::string markup =
      accepted ? "<dt>Reason</dt> <dd>" + html_escaped(accepted->reason) + "</dd> " : "";
  for (const Detail& detail : details_of(finding, SIZE_MAX)) {
    markup += text("<dt>{0}</dt> ", detail.label);
    for (const std::string& words : detail.lines) markup += "<dd>" + html_prose(words) + "</dd> ";
  }
  llvm::MapVector<RuleId, llvm::SetVector<llvm::StringRef>> scopes_by_rule;
  for (const Finding* fault : faults_of(finding)) {
    for (const Occurrence& at : fault->occurrences) scopes_by_rule[fault->rule].insert(at.scope);
  }
  markup += "<dt>Rule</dt> ";
  for (const auto& [rule, scopes] : scopes_by_rule) {
    markup += text(R"(<dd><a href="#{0}">{0}</a>, on {1}</dd> )", rule_name(rule),
                   html_escaped(llvm::join(scopes, ", ")));
  }
  return markup;
}

/// What is copied must apply, so every character stays, and a carriage return too.
void write_diff_markup(llvm::StringRef diff, llvm::raw_ostream& out) {
  const std::string shown = as_utf8(diff);
  out << R"(<figure class="diff"><figcaption>The whole fix, for <code>git apply</code>)"
      << (shown == diff ? "" : ". The file is not UTF-8, so make these edits by hand")
      << R"( <button type="button">Copy</button></figcaption><pre>)";
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(shown).drop_back(), '\n')) {
    const bool is_head = line.starts_with("--- ") || line.starts_with("+++ ");
    const char* tag = is_head ? "b" : line.starts_with("+") ? "ins" : "del";
    const bool is_marked = line.starts_with("+") || line.starts_with("-");
    if (is_marked) out << "<" << tag << ">";
    llvm::interleave(
        llvm::split(line, '\r'), [&](llvm::StringRef part) { llvm::printHTMLEscaped(part, out); },
        [&] { out << "&#13;"; });
    if (is_marked) out << "</" << tag << ">";
    out << "\n";
  }
  out << "</pre></figure>\n";
}

}  // namespace

void write_html_entry(const HtmlEntry& entry, const ReportStyle& style, bool is_open,
                      llvm::raw_ostream& out) {
  const Finding& whole = *entry.finding;
  const std::vector<FindingView> views = views_of(whole);
  std::vector<FindingView> other_views = views_of_calls(entry);
  std::string calls;
  for (const FindingView& view : other_views) calls += (calls.empty() ? "" : " ") + view.scope;
  for (Finding& part : parts_by_rule(whole)) {
    const std::string suffix = text("@{0}", rule_name(part.rule));
    for (FindingView& view : views_of(part))
      other_views.push_back({view.scope + suffix, std::move(view.finding)});
    other_views.push_back({whole_view + suffix, std::move(part)});
  }
  const auto write_by_view = [&](const char* tag, const auto& markup_of) {
    ByView place;
    place.add(whole_view, markup_of(whole));
    for (const FindingView& view : views) place.add(view.scope, markup_of(view.finding));
    for (const FindingView& view : other_views) place.add(view.scope, markup_of(view.finding));
    place.write(tag, out);
  };

  out << text(R"(<details class="{0}" id="{1}" data-file="{2}" data-rules="{3}" )", entry.group,
              entry.id, html_escaped(whole.location.file()), html_escaped(rules_by_scope(whole)))
      << (calls.empty() ? "" : "data-calls=\"" + html_escaped(calls) + "\" ") << "data-members=\""
      << html_escaped(member_names(whole)) << "\"" << (is_open ? " open" : "")
      << (entry.is_ticked ? "" : " hidden") << "><summary><b>" << entry.group << "</b> ";
  write_by_view("span", headline_markup);
  out << text("</summary>\n<a class=\"link\" href=\"#{0}\">Copy link</a>", entry.id);
  write_by_view("pre", quote_markup);
  write_by_view("dl", [&](const Finding& it) { return details_markup(it, entry.accepted); });
  out << "\n";
  write_html_figures(views, out);
  if (style.diff_of && !whole.cure.edits.empty()) write_diff_markup(style.diff_of(whole.cure), out);
  out << "</details>\n";
}

}  // namespace abiparity
