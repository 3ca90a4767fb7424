#include "kernel_audit/verdict/cures.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace abiparity::audit {
namespace {

bool is_lost_at(const AuditedCall& call, const Location& loss) {
  return (call.facts.cause == CallCause::NoHandler || call.facts.cause == CallCause::MissingCase) &&
         call.facts.location.file() == loss.file() && call.facts.location.line == loss.line;
}

/// A line of a file, with its ending.
struct Line {
  std::shared_ptr<const SourceFile> source;
  std::uint32_t number = 0;
  llvm::StringRef content;

  Line(std::shared_ptr<const SourceFile> file, std::uint32_t wanted)
      : source(std::move(file)), number(wanted) {
    llvm::StringRef rest = source->content;
    for (std::uint32_t line = 1; line < number; ++line) rest = rest.split('\n').second;
    content = rest.take_front(rest.split('\n').first.size() + 1);
  }

  llvm::StringRef indent() const {
    return content.take_while([](char c) { return c == ' ' || c == '\t'; });
  }
  llvm::StringRef ending() const { return content.ends_with("\r\n") ? "\r\n" : "\n"; }
  Edit insertion(std::size_t index, std::string words) const {
    const auto offset = static_cast<std::uint32_t>(content.data() - source->content.data() + index);
    const bool is_next = index == content.size();
    return {{source, number + is_next, static_cast<std::uint32_t>(is_next ? 1 : index + 1), offset},
            0,
            std::move(words)};
  }
};

std::optional<Proposal> fill_slot(const Table& table, Locator& locator) {
  const TableKind& kind = *table.kind;
  const Location handler = locator.quoted(*table.file, table.native_place);
  if (kind.pass_through.empty() || table.owner->is_function || handler.source->content.empty())
    return {};
  const Line line(handler.source, handler.line);
  const llvm::StringRef before = line.content.take_front(handler.column - 1);
  llvm::StringRef after = line.content.drop_front(before.size());
  if (!after.consume_front(table.native.name())) return {};

  Proposal proposal{.preview = table, .loss = handler};
  proposal.preview->compat = table.native;
  proposal.cure.summary =
      text("set .{0} to {1}; with that, a second audit finds each ioctl the same", kind.compat,
           kind.pass_through);
  llvm::StringRef gap = before.ltrim();
  if (!gap.consume_front("." + kind.native) || !after.starts_with(",") || after.contains('}') ||
      after.contains('\\') || after.contains("/*") != after.contains("*/")) {
    proposal.cure.edits = {line.insertion(line.content.size() - after.size(),
                                          text(", .{0} = {1}", kind.compat, kind.pass_through))};
    return proposal;
  }
  const std::string name =
      gap.starts_with("  ") ||
              (gap.starts_with(" =") && line.source->content.find("   =") != std::string::npos)
          ? kind.compat +
                std::string(std::max(kind.native.size(), kind.compat.size()) - kind.compat.size(),
                            ' ')
          : kind.compat;
  proposal.cure.edits = {line.insertion(
      line.content.size(),
      text("{0}.{1}{2}{3},{4}", line.indent(), name, gap, kind.pass_through, line.ending()))};
  return proposal;
}

std::optional<Proposal> add_cases(const Location& loss, const TableVerdicts& verdicts) {
  const auto neighbour = verdicts.passing_cases.find({loss.file(), loss.line});
  if (neighbour == verdicts.passing_cases.end()) return {};
  const Line line(loss.source, neighbour->second.line);
  if (!line.content.ltrim().starts_with("case ")) return {};
  llvm::SetVector<llvm::StringRef> names;
  for (const AuditedCall& call : verdicts.calls) {
    if (is_lost_at(call, loss)) names.insert(call.facts.name);
  }
  std::string cases;
  for (const llvm::StringRef name : names)
    cases += text("{0}case {1}:{2}", line.indent(), name, line.ending());
  return Proposal{
      .loss = loss,
      .cure = {"add to the cases that are passed on; with that, a second audit finds each the same",
               {line.insertion(0, cases)}}};
}

}  // namespace

std::vector<Proposal> propose_cures(const Table& table, const TableVerdicts& verdicts,
                                    Locator& locator) {
  std::vector<Proposal> proposals;
  std::set<std::pair<std::string, std::uint32_t>> losses;
  for (const AuditedCall& call : verdicts.calls) {
    const Location& loss = call.facts.location;
    if (!is_lost_at(call, loss) || !losses.emplace(loss.file(), loss.line).second) continue;
    const bool differs = llvm::any_of(verdicts.calls, [&](const AuditedCall& other) {
      return is_lost_at(other, loss) && other.facts.user_number != other.facts.kernel_number;
    });
    if (differs) continue;
    auto proposal = call.facts.cause == CallCause::NoHandler ? fill_slot(table, locator)
                                                             : add_cases(loss, verdicts);
    if (proposal) proposals.push_back(std::move(*proposal));
  }
  return proposals;
}

bool is_proven(const Proposal& proposal, const TableVerdicts& before, const TableVerdicts& after) {
  if (after.unlisted || after.calls.size() != before.calls.size()) return false;
  return llvm::all_of(llvm::zip(before.calls, after.calls), [&](const auto& both) {
    const auto& [old, now] = both;
    return old.facts.name == now.facts.name &&
           now.facts.cause ==
               (is_lost_at(old, proposal.loss) ? CallCause::Agrees : old.facts.cause);
  });
}

}  // namespace abiparity::audit
