#include "report/calls.hpp"

#include <llvm/ADT/StringExtras.h>

#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

llvm::StringRef verdict_name(const AuditedCall& call) {
  return call_verdict_names[static_cast<int>(call.verdict())];
}

void write_call(const AuditedCall& call, llvm::json::OStream& json) {
  const CallFacts& facts = call.facts;
  if (facts.kind > CallKind::Stream)
    json.attribute("kind", llvm::StringRef(call_kind_names[static_cast<int>(facts.kind)]));
  json.attribute("name", as_utf8(facts.name));
  json.attribute("pair", call.pair);
  json.attribute("verdict", verdict_name(call));
  json.attribute("handler", as_utf8(call.handler));
  json.attribute("file", as_utf8(call.location.file()));
  json.attribute("line", call.location.line);
  json.attribute("why", as_utf8(why(call)));
  json.attribute("driver", as_utf8(call.driver));
  if (facts.kind > CallKind::Stream && !facts.type.empty())
    json.attribute("record", as_utf8(facts.type));
  if (!facts.when.empty()) json.attribute("when", as_utf8(facts.when));
  if (facts.witness) {
    const std::string user = llvm::StringRef(call.pair).split(':').first.str();
    json.attribute("witness", as_utf8(witness_words(*facts.witness, user)));
  }
  if (facts.turns) json.attribute("loop_bound", facts.turns);
  if (facts.time_bits) json.attribute("time_bits", facts.time_bits);
  if (facts.kind != CallKind::Ioctl) return;
  json.attribute("user_number", to_hex(facts.user_number));
  json.attribute("kernel_number", to_hex(facts.kernel_number));
}

}  // namespace

std::string summarize_calls(const AuditSummary& audit) {
  if (!audit.is_kernel) return "";
  std::vector<std::string> counts;
  for (const auto& [index, name] : llvm::enumerate(call_verdict_names)) {
    const std::size_t count = audit.count(static_cast<CallVerdict>(index));
    if (count > 0) counts.push_back(text("{0} {1}", count, name));
  }
  std::string line = counts.empty() ? "; no way into the kernel was found"
                                    : "; calls: " + llvm::join(counts, ", ");
  if (audit.without_handler_count > 0) {
    line +=
        text("; {0} without a handler not compiled", count_of(audit.without_handler_count, "file"));
  }
  if (audit.unconfigured_count > 0) {
    line += text("; {0} not in this configuration", audit.unconfigured_count);
  }
  return line;
}

void write_call_lines(const AuditSummary& audit, llvm::raw_ostream& out) {
  for (const AuditedCall& call : audit.calls) {
    out << printable(text("{0}:{1}: {2} on {3}: {4}", call.location.path(), call.location.line,
                          verdict_name(call), call.pair, why(call)))
        << "\n";
  }
}

void write_audit_keys(const AuditSummary& audit, llvm::json::OStream& json) {
  json.attribute("sources", audit.source_count);
  if (!audit.is_kernel) return;
  json.attribute("sources_without_handler", audit.without_handler_count);
  json.attribute("sources_not_configured", audit.unconfigured_count);
  for (const bool are_ioctls : {true, false}) {
    json.attributeArray(are_ioctls ? "ioctls" : "calls", [&] {
      for (const AuditedCall& call : audit.calls) {
        if ((call.facts.kind <= CallKind::Stream) == are_ioctls)
          json.object([&] { write_call(call, json); });
      }
    });
  }
}

}  // namespace abiparity
