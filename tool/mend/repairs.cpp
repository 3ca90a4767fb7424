#include "mend/repairs.hpp"

#include "gen/ioctl_direction.hpp"
#include "support/error.hpp"

namespace abiparity::mend {
namespace {

std::optional<Repair> redirect(const CallFacts& facts, const Abi& kernel, const SourceText& source,
                               std::size_t at) {
  if ((facts.other_number ^ facts.user_number) << 2 != 0) return std::nullopt;
  const TokenRange line{at, source.tokens.index_at(source.line_after(at))};
  const std::size_t macro = source.find(line, IoctlDirection(facts.other_number, kernel).macro());
  if (macro == line.end) return std::nullopt;
  const char* right = IoctlDirection(facts.user_number, kernel).macro();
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
std::optional<Repair> copy_member(const CallFacts& facts, const Member* meant,
                                  const SourceText& source, std::size_t at) {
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
  if (old != all.end() && source.tokens.text_of(old->statement) == statement && !old->guard)
    return std::nullopt;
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

/// A witness shows one member, and others may be lost too.
std::optional<Repair> copy_all_members(const CallFacts& facts, const SourceText& source,
                                       std::size_t at) {
  std::optional<Repair> all;
  for (const Member& member : facts.user_record->members) {
    std::optional<Repair> one = member.is_padding() || member.name.empty()
                                    ? std::nullopt
                                    : copy_member(facts, &member, source, at);
    if (!one) continue;
    if (!all)
      all = {text("copy every member of '{0}' in {1}()", facts.type, one->function),
             {},
             one->function,
             one->twin};
    llvm::append_range(all->edits, one->edits);
  }
  return all && all->edits.size() > 1 ? all : std::nullopt;
}

/// Where the twin has the member at fault with the other sign, if that is in this file.
std::optional<std::size_t> wrongly_signed(const CallFacts& facts, const SourceText& source) {
  const Member* meant = member_named(facts.user_record, facts.member);
  const Member* own = member_named(facts.kernel_record, facts.member);
  if (!meant || !own || facts.twin.empty() || own->type.is_signed == meant->type.is_signed ||
      own->location.path() != source.file->path)
    return std::nullopt;
  for (std::size_t at = 0; at < source.tokens.size(); ++at) {
    if (source.tokens[at].text == own->name &&
        source.tokens.line_number(source.tokens[at].offset) == own->location.line)
      return at;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Repair> repairs_for(const CallFacts& facts, const Abi& kernel, SourceTexts& texts) {
  std::vector<Repair> repairs;
  if (!facts.location.source || facts.location.source->content.empty()) return repairs;
  const SourceText& source = texts.of(facts.location);
  const std::size_t at = source.tokens.index_at(facts.location.offset);
  const auto add = [&](std::optional<Repair> repair) {
    if (repair) repairs.push_back(std::move(*repair));
  };
  if (facts.cause == CallCause::WrongNumber) add(redirect(facts, kernel, source, at));
  if (facts.cause == CallCause::WrongSign || facts.cause == CallCause::WrongTwin)
    add(retype(facts, source, at));
  if (facts.user_record && llvm::is_contained({CallCause::LostMember, CallCause::CrossedMember,
                                               CallCause::ChangedMember},
                                              facts.cause)) {
    if (const std::optional<std::size_t> member = wrongly_signed(facts, source))
      add(retype(facts, source, *member));
    add(copy_member(facts, member_named(facts.user_record, facts.member), source, at));
    add(copy_all_members(facts, source, at));
  }
  return repairs;
}

}  // namespace abiparity::mend
