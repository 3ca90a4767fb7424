#include "mend/repairs.hpp"

#include "gen/ioctl_number.hpp"
#include "support/error.hpp"

namespace abiparity::mend {
namespace {

std::optional<Repair> redirect(const CallFacts& facts, const Abi& kernel, const SourceText& source,
                               std::size_t at) {
  if ((facts.other_number ^ facts.user_number) << 2 != 0) return std::nullopt;
  const TokenRange line{at, source.tokens.index_at(source.line_after(at))};
  const std::size_t macro = source.find(line, IoctlNumber(facts.other_number, kernel).macro());
  if (macro == line.end) return std::nullopt;
  const char* right = IoctlNumber(facts.user_number, kernel).macro();
  return Repair{text("make {0} with {1}, as {2} is", facts.other, right, facts.name),
                {source.edit(source.tokens.replace({macro, macro + 1}, right))}};
}

const Member* member_named(const RecordPtr& record, llvm::StringRef name) {
  if (!record) return nullptr;
  const auto found = std::ranges::find(record->members, name, &Member::name);
  return found == record->members.end() ? nullptr : &*found;
}

/// `at` is the name of the twin's member.
std::optional<Repair> retype(const CallFacts& facts, const SourceText& source, std::size_t at) {
  const Tokens& tokens = source.tokens;
  const Member* meant = member_named(facts.user_record, tokens[at].text);
  if (!meant || meant->type.is_aggregate() || meant->is_bit_field ||
      !llvm::is_contained({";", "["}, tokens[at + 1].text))
    return std::nullopt;
  std::size_t first = at;
  while (tokens[first - 1].is_word() || tokens[first - 1].text == "*") --first;
  if (first == at || !llvm::is_contained({";", "{"}, tokens[first - 1].text)) return std::nullopt;
  const Type& type = meant->type;
  std::string right = text("{0}{1}", type.is_signed ? "s" : "u", type.element_bits);
  if (type.element_bits == 64) right = "compat_" + right;
  if (type.element_bits == 32 && llvm::StringRef(type.canonical).contains("long"))
    right = type.is_signed ? "compat_long_t" : "compat_ulong_t";
  if (type.kind == TypeKind::Pointer) right = "compat_uptr_t";
  if (tokens.text_of({first, at}) == right) return std::nullopt;
  return Repair{
      text("declare '{0}' of '{1}' as {2}", meant->name, facts.twin, right),
      {source.edit(tokens.replace({first, at}, right + (tokens[at - 1].text == "*" ? " " : "")))},
      "",
      facts.twin};
}

/// "to.member = value;".
struct Assignment {
  TokenRange statement;
  std::string target;
  std::string member;
  /// "from->", if the value is just that one's member of the same name.
  std::string origin;
  /// It is the whole body of an `if`, which starts here and has no `else`.
  std::optional<std::size_t> guard;
};

std::vector<Assignment> assignments_in(const SourceText& source, TokenRange range) {
  const Tokens& tokens = source.tokens;
  const auto is_access = [&](std::size_t index) {
    return tokens[index].is_word() && llvm::is_contained({".", "->"}, tokens[index + 1].text);
  };
  std::vector<Assignment> found;
  std::map<std::size_t, std::size_t> guards;
  for (std::size_t at = range.begin; at < range.end; ++at) {
    if (tokens[at].text == "if" && tokens[at - 1].text != "else")
      guards[tokens.closing(at + 1) + 1] = at;
    if (!is_access(at) || tokens[at + 3].text != "=" ||
        !(guards.contains(at) || llvm::is_contained({";", "{", "}", ":"}, tokens[at - 1].text)))
      continue;
    Assignment it{{at, source.find({at, range.end}, ";") + 1},
                  std::string(tokens.text_of({at, at + 2})),
                  std::string(tokens[at + 2].text)};
    if (it.statement.end == at + 8 && is_access(at + 4) && tokens[at + 6].text == it.member)
      it.origin = tokens.text_of({at + 4, at + 6});
    if (guards.contains(at)) it.guard = guards[at];
    if (!it.guard || tokens[it.statement.end].text != "else") found.push_back(std::move(it));
  }
  return found;
}

/// The `case` or the function that holds a token.
TokenRange branch_at(const SourceText& source, std::size_t at) {
  const TokenRange function = source.declaration_at(at);
  TokenRange range{at, source.find({at, function.end}, "case")};
  while (range.begin > function.begin && source.tokens[range.begin].text != "case") --range.begin;
  return range;
}

/// Takes the assignment of another member for a pattern.
std::optional<Repair> copy_member(const CallFacts& facts, const SourceText& source,
                                  std::size_t at) {
  const Member* meant = member_named(facts.user_record, facts.member);
  if (!meant || facts.twin.empty() || facts.path.empty()) return std::nullopt;
  const Tokens& tokens = source.tokens;
  std::vector<Assignment> all = assignments_in(source, branch_at(source, at));
  // A converter copies in before it copies out.
  if (facts.is_outward) std::ranges::reverse(all);
  const auto pattern = llvm::find_if(all, [&](const Assignment& it) {
    return !it.guard && !it.origin.empty() && it.member != meant->name &&
           member_named(facts.user_record, it.member);
  });
  if (pattern == all.end()) return std::nullopt;

  const std::string to = pattern->target + meant->name;
  const std::string from = pattern->origin + meant->name;
  std::string statement = text("{0} = {1};", to, from);
  if (meant->type.kind == TypeKind::Pointer)
    statement =
        text("{0} = {1}({2});", to, facts.is_outward ? "ptr_to_compat" : "compat_ptr", from);
  if (meant->type.is_array()) statement = text("memcpy({0}, {1}, sizeof({0}));", to, from);

  Repair repair{text("write '{0}' in {1}()", statement, facts.path.back().function),
                {},
                facts.path.back().function,
                facts.twin};
  const auto old = llvm::find_if(all, [&](const Assignment& it) {
    return it.target == pattern->target && it.member == meant->name;
  });
  if (old != all.end()) {
    repair.edits = {source.edit(tokens.replace(
        {old->guard.value_or(old->statement.begin), old->statement.end}, statement))};
    return repair;
  }
  // It goes after the member that comes before it.
  const Assignment* neighbour = &*pattern;
  for (const Member& member : facts.user_record->members) {
    if (&member == meant) break;
    for (const Assignment& it : all) {
      if (it.target == pattern->target && it.member == member.name && !it.guard) neighbour = &it;
    }
  }
  const TokenRange before = neighbour->statement;
  repair.edits = {
      source.edit({source.line_after(before.end - 1), 0,
                   text("{0}{1}\n", tokens.indentation(tokens[before.begin].offset), statement)})};
  return repair;
}

}  // namespace

std::optional<Repair> repair_for(const CallFacts& facts, const Abi& kernel, SourceTexts& texts) {
  if (!facts.location.source || facts.location.source->content.empty()) return std::nullopt;
  const SourceText& source = texts.of(facts.location);
  const std::size_t at = source.tokens.index_at(facts.location.offset);
  switch (facts.cause) {
    case CallCause::WrongNumber:
      return redirect(facts, kernel, source, at);
    case CallCause::WrongSign:
    case CallCause::WrongTwin:
      return retype(facts, source, at);
    case CallCause::LostMember:
    case CallCause::CrossedMember:
    case CallCause::ChangedMember:
      return copy_member(facts, source, at);
    default:
      return std::nullopt;
  }
}

}  // namespace abiparity::mend
