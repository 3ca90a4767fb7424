#include "report/html_calls.hpp"

#include <map>

#include "model/facts/facts.hpp"
#include "report/html_text.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

void write_call_item(const AuditedCall& call, const HtmlEntry* entry, llvm::raw_ostream& out) {
  const CallFacts& facts = call.facts;
  out << text(R"(<li data-file="{0}" data-pair="{1}"><b>{2}</b> <i>{3}</i> on {1}: {4})",
              html_escaped(call.location.file()), call.pair,
              call_verdict_names[static_cast<int>(call.verdict())],
              call_kind_names[static_cast<int>(facts.kind)], html_escaped(why(call)));
  if (facts.kind == CallKind::Ioctl) {
    out << " <code>" << to_hex(facts.user_number);
    if (facts.kernel_number != facts.user_number)
      out << ", in 64 bits " << to_hex(facts.kernel_number);
    out << "</code>";
  }
  if (entry) out << text(R"( <a href="#{0}">Its finding</a>)", entry->id);
  out << "</li>\n";
}

}  // namespace

void attach_calls(const AuditSummary& audit, std::vector<HtmlEntry>& entries) {
  using Key = std::tuple<std::string_view, std::string_view, std::string_view, CallVerdict>;
  std::map<Key, HtmlEntry*> by_call;
  for (HtmlEntry& entry : entries) {
    for (const Occurrence* at : entry.finding->all_occurrences()) {
      const auto* facts = std::get_if<CallFacts>(&at->facts->family);
      if (!facts) continue;
      const auto add = [&](std::string_view name) {
        by_call.try_emplace({name, at->scope, facts->location.file(), verdict_of(facts->cause)},
                            &entry);
      };
      add(facts->name);
      for (const Affected& affected : at->affects) add(affected.name);
    }
  }
  for (const AuditedCall& call : audit.calls) {
    const auto found =
        by_call.find({call.facts.name, call.pair, call.facts.location.file(), call.verdict()});
    if (found != by_call.end()) found->second->calls.push_back(&call);
  }
}

void write_calls_panel(const AuditSummary& audit, const std::vector<HtmlEntry>& entries,
                       llvm::raw_ostream& out) {
  if (audit.calls.empty()) return;
  std::map<std::string, std::vector<const AuditedCall*>> drivers;
  for (const AuditedCall& call : audit.calls) drivers[call.driver].push_back(&call);
  llvm::DenseMap<const AuditedCall*, const HtmlEntry*> entry_of;
  for (const HtmlEntry& entry : entries) {
    for (const AuditedCall* call : entry.calls) entry_of[call] = &entry;
  }

  out << R"(<p id="verdicts">From a 32-bit program, a call <b>works</b> if it is <i>same</i>, or )"
      << "<i>translated</i> by the kernel. It is <b>broken</b> if it is <i>rejected</i> or "
      << "<i>misread</i>. An <i>unknown</i> one could not be followed.</p>\n"
      << "<details id=\"drivers\"" << (drivers.size() <= most_listed ? " open" : "")
      << "><summary>Verdicts by driver</summary><table>\n<tr><th>Driver</th>";
  for (const std::string_view name : call_verdict_names) out << "<th>" << name << "</th>";
  out << "</tr>\n";
  for (const auto& [driver, calls] : drivers) {
    out << "<tr><td><details><summary><code>" << html_escaped(driver) << "</code></summary><ul>";
    for (const AuditedCall* call : calls) write_call_item(*call, entry_of.lookup(call), out);
    out << "</ul></details></td>";
    for (std::size_t index = 0; index < std::size(call_verdict_names); ++index) {
      const auto verdict = static_cast<CallVerdict>(index);
      const auto count = std::ranges::count(calls, verdict, &AuditedCall::verdict);
      out << (count > 0 && verdict >= CallVerdict::Rejected ? "<td class=\"broken\">" : "<td>")
          << count << "</td>";
    }
    out << "</tr>\n";
  }
  out << "</table></details>\n";
}

}  // namespace abiparity
