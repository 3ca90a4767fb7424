#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include <llvm/ADT/StringSet.h>
#include "compare/member_match.hpp"
#include "fix/declaration.hpp"
#include "fix/plan.hpp"

namespace abiparity {
namespace {

/// How a member differs from the layout to keep, on any pair.
struct Needs {
  bool fixed_type = false;
  bool fixed_length = false;
  bool alignment = false;
};

std::string aligned_attribute(std::uint64_t align) {
  return text(" __attribute__((aligned({0})))", align);
}

bool ends_in_flexible_array(const std::vector<Member>& members) {
  if (members.empty()) return false;
  const Member& last = members.back();
  return last.type.is_flexible() ||
         ends_in_flexible_array(last.type.record ? last.type.record->members : last.members);
}

/// The C library or the kernel reads these by the standard's type, whatever the header says.
bool is_fixed_by_a_standard(const Member& member, const Record& record) {
  if (llvm::is_contained(
          {"iov_base", "iov_len", "tv_nsec", "msg_name", "msg_iov", "msg_control", "mq_flags",
           "mq_maxmsg", "mq_msgsize", "mq_curmsgs", "sival_ptr", "ss_sp", "ss_size"},
          member.name)) {
    return true;
  }
  // A System V message is any struct that starts with a long for its type.
  if (&member != &record.members.front() || member.type.spelling != "long") return false;
  const llvm::StringRef name = member.name;
  const llvm::StringRef source = record.location.source->content;
  const bool is_named_so = name.contains_insensitive("typ") &&
                           (name.starts_with_insensitive("m") ||
                            llvm::StringRef(record.name).contains_insensitive("msg") ||
                            llvm::StringRef(record.name).contains_insensitive("message"));
  return is_named_so || source.contains("sys/msg.h") || source.contains("msgsnd") ||
         source.contains("msgrcv");
}

std::string quoted_list(const std::vector<std::string>& names) {
  return "'" + llvm::join(names, "', '") + "'";
}

class RecordPlanner {
 public:
  RecordPlanner(const Record& record, const Tokens& tokens, const HeaderStyle& style,
                std::string against_padding)
      : record_(record),
        tokens_(tokens),
        style_(style),
        against_padding_(std::move(against_padding)) {
    for (const Field& field : flatten(record)) paths_[field.member] = field.path;
  }

  Error learn(const RecordSides& sides) {
    record_needs_alignment_ |= sides.moved->align < sides.kept->align;
    for (const FieldPair& pair : MemberMatch(*sides.moved, *sides.kept)) {
      const std::string& path = pair.either().path;
      if (!pair.both()) return fail("an #if gives '{0}' to one side only", path);
      const Member& moved = *pair.left->member;
      const Member& kept = *pair.right->member;
      if (kept.type.record && kept.type.record->location.source->foreign &&
          moved.type.element_bits != kept.type.element_bits) {
        return fail("'{0}' is a '{1}', from someone else's header ({2})", path,
                    kept.type.record->name, kept.type.record->location.file());
      }
      Needs& needs = needs_[path];
      needs.alignment |= moved.align < kept.align;
      needs.fixed_length |= moved.type.extents != kept.type.extents;
      needs.fixed_type |=
          !kept.type.is_aggregate() &&
          (moved.type.element_bits != kept.type.element_bits || moved.type.kind != kept.type.kind ||
           (moved.type.is_signed != kept.type.is_signed && kept.type.element_bits > 8));
      if (moved.bit_size != kept.bit_size && moved.location.offset != kept.location.offset) {
        return fail("an #if declares '{0}' differently for each side", path);
      }
    }
    return Error::success();
  }

  Expected<Plan> plan() && {
    const Body body{record_.members, record_.is_union,        record_.size * 8,
                    record_.align,   record_needs_alignment_, record_.closing_brace_offset};
    if (Expected<bool> aligned = mend_body(body); !aligned) return aligned.takeError();
    if (!aligned_.empty()) plan_.steps.push_back("align " + quoted_list(aligned_));
    llvm::append_range(plan_.steps, padding_steps_);
    if (skips_padding_) plan_.cautions.push_back("its padding stays implicit: " + against_padding_);
    if (!inner_pads_.empty()) {
      plan_.shifts_initializers = true;
      plan_.cautions.push_back("initializers without designators must now allow for " +
                               quoted_list(inner_pads_));
    }
    if (Error error = has_bitmap_ ? widen_bitmap_macros(tokens_, style_, plan_) : Error::success())
      return error;
    return std::move(plan_);
  }

 private:
  /// The record, or a struct or union written inside it.
  struct Body {
    const std::vector<Member>& members;
    bool is_union;
    std::uint64_t end_bit;
    std::uint64_t align;
    bool needs_alignment;
    std::size_t closing_brace;
  };

  const Needs& needs_of(const Member& member) { return needs_[paths_.at(&member)]; }

  /// Whether the body has its alignment on every ABI afterwards.
  Expected<bool> mend_body(const Body& body) {
    std::uint64_t sure_align = 1;
    for (std::span<const Member> rest = body.members; !rest.empty();) {
      std::size_t count = 1;
      while (count < rest.size() && rest[count].declaration_offset == rest[0].declaration_offset) {
        ++count;
      }
      const std::span<const Member> group = rest.first(count);
      rest = rest.subspan(count);
      if (!body.is_union && group.data() != body.members.data()) {
        pad_line(*(group.data() - 1), group[0].bit_offset, group[0].declaration_offset, true);
      }
      if (Error error = mend_declaration(group, body.is_union, sure_align)) return error;
    }
    const std::size_t brace = tokens_.index_at(body.closing_brace);
    if (tokens_[brace].text != "}") return sure_align >= body.align;
    if (!body.is_union && !body.members.empty() && !ends_in_flexible_array(body.members)) {
      pad_line(body.members.back(), body.end_bit, body.closing_brace, false);
    }
    if (body.needs_alignment && sure_align < body.align) {
      plan_.splices.push_back({tokens_[brace].end(), 0, aligned_attribute(body.align)});
      plan_.steps.push_back(text("align the {0} that ends on line {1} to {2}",
                                 body.is_union ? "union" : "struct",
                                 tokens_.line_number(body.closing_brace), body.align));
    }
    return true;
  }

  Error mend_declaration(std::span<const Member> group, bool in_union, std::uint64_t& sure_align) {
    if (const Member& first = group[0]; first.is_inline_aggregate()) {
      Expected<bool> aligned = mend_body({first.members, first.type.kind == TypeKind::Union,
                                          first.bit_offset + first.type.element_bits, first.align,
                                          needs_of(first).alignment, first.closing_brace_offset});
      if (!aligned) return aligned.takeError();
      if (*aligned) sure_align = std::max(sure_align, first.align);
    }
    const std::optional<Declaration> declaration = find_declaration(group, tokens_);
    std::string previous_type;
    for (const auto [index, member] : llvm::enumerate(group)) {
      const Needs& needs = needs_of(member);
      if (!declaration) {
        if (!needs.fixed_type && !needs.fixed_length) continue;
        return fail("'{0}' is declared inside a macro", paths_.at(&member));
      }
      const Declarator& declarator = declaration->declarators[index];
      std::string type;
      if (needs.fixed_type) {
        if (Error error = check_replaceable(member, *declaration)) return error;
        type = style_.integer(member.type.element_bits, member.type.is_signed);
        note_new_type(member, type);
        if (declarator.pointee.begin != declarator.pointee.end) {
          plan_.splices.push_back(tokens_.replace(declarator.pointee, ""));
        }
      }
      if (Error error = mend_extents(member, declarator)) return error;
      if (!member.is_bit_field && !member.type.is_aggregate() &&
          (needs.alignment || (needs.fixed_type && member.align >= 8))) {
        align(member, *declaration, declarator, type);
        sure_align = std::max(sure_align, member.align);
      }
      const bool was_pointer = member.type.kind == TypeKind::Pointer;
      if (index == 0) {
        if (!type.empty())
          plan_.splices.push_back(retype(*declaration, type, was_pointer, tokens_));
      } else {
        const std::string pad = in_union ? "" : padding(group[index - 1], member.bit_offset, true);
        continue_declaration(*declaration, declarator, type, was_pointer, pad,
                             type != previous_type);
      }
      previous_type = type;
    }
    return Error::success();
  }

  /// Handles `b` in `T a, b;`, which gets a declaration of its own if it cannot share a's.
  void continue_declaration(const Declaration& declaration, const Declarator& declarator,
                            const std::string& type, bool was_pointer, const std::string& pad,
                            bool type_differs) {
    if (type_differs || !pad.empty()) {
      const std::size_t start = tokens_[declaration.specifiers.begin].offset;
      const std::string line = style_.newline() + std::string(tokens_.indentation(start));
      std::string written = ";" + line + (pad.empty() ? "" : pad + line);
      written += type.empty() ? std::string(tokens_.text_of(declaration.specifiers))
                              : qualified(declaration, type, was_pointer, tokens_);
      if (tokens_.gap_before(declarator.begin).empty()) written += ' ';
      plan_.splices.push_back(tokens_.replace({declarator.begin - 1, declarator.begin}, written));
    }
    if (!type.empty() && declarator.begin != declarator.name) {
      const std::size_t start = tokens_[declarator.begin].offset;
      plan_.splices.push_back({start, tokens_[declarator.name].offset - start, ""});
    }
  }

  Error check_replaceable(const Member& member, const Declaration& declaration) const {
    if (is_fixed_by_a_standard(member, record_)) {
      return fail("a standard gives '{0}' the type '{1}'", paths_.at(&member),
                  member.type.spelling);
    }
    const TokenRange whole{declaration.specifiers.begin, declaration.declarators.back().end};
    const bool is_pointer = member.type.kind == TypeKind::Pointer;
    const bool is_plain = is_pointer || member.type.kind == TypeKind::Integer;
    if (!is_plain || member.type.element_bits > 64 || tokens_.contains(whole, "_Atomic") ||
        llvm::StringRef(member.type.spelling).contains("atomic") ||
        (member.type.is_array() && tokens_.contains(declaration.specifiers, "<")) ||
        tokens_.contains(declaration.specifiers, "{") ||
        tokens_.contains(declaration.specifiers, "&") ||
        (is_pointer && (tokens_.contains(whole, "=") || tokens_.contains(whole, "{")))) {
      return fail("no fixed-width integer can stand for '{0}' ({1})", paths_.at(&member),
                  member.type.spelling);
    }
    return Error::success();
  }

  void note_new_type(const Member& member, const std::string& type) {
    const std::string& path = paths_.at(&member);
    plan_.uses_integer_types = true;
    plan_.retyped.push_back(member.name);
    plan_.widens_arrays |= member.type.is_array();
    plan_.steps.push_back(
        text("make '{0}' {1}{2}", path, member.type.is_array() ? "an array of " : "", type));
    if (member.type.kind == TypeKind::Pointer) {
      plan_.cautions.push_back(text("users of '{0}' need a cast through uintptr_t: it was '{1}'",
                                    path, member.type.spelling));
    } else if (needs_of(member).fixed_length && member.purpose != Purpose::Padding) {
      has_bitmap_ = true;

      plan_.cautions.push_back(text("users of '{0}' must index it by 64-bit words", path));
    }
  }

  Error mend_extents(const Member& member, const Declarator& declarator) {
    const Needs& needs = needs_of(member);
    const std::vector<std::uint64_t>& extents = member.type.extents;
    if (needs.fixed_length) {
      if (!needs.fixed_type && declarator.extents.size() < extents.size()) {
        return fail("a typedef sets the length of '{0}'", paths_.at(&member));
      }
      for (const auto [range, length] : llvm::zip(declarator.extents, extents)) {
        fix_extent(member, range, length);
      }
      if (!needs.fixed_type) {
        plan_.steps.push_back(text("give '{0}' {1} elements on every ABI", paths_.at(&member),
                                   member.type.element_count()));
      }
    }
    // The new type replaces a typedef, and with it the dimensions that the typedef held.
    std::string hidden;
    for (std::size_t i = declarator.extents.size(); needs.fixed_type && i < extents.size(); ++i) {
      hidden += text("[{0}]", extents[i]);
    }
    if (!hidden.empty()) {
      plan_.splices.push_back({tokens_[declarator.pointee.begin - 1].end(), 0, hidden});
    }
    return Error::success();
  }

  /// Keeps the author's arithmetic if nothing in it can depend on the ABI once it is widened.
  void fix_extent(const Member& member, TokenRange range, std::uint64_t length) {
    if (widen_with_macros(range, tokens_, style_, plan_)) return;
    const std::string old_length(tokens_.text_of(range));
    if (old_length.empty() || old_length == std::to_string(length)) return;
    plan_.splices.push_back(tokens_.replace(range, std::to_string(length)));
    if (member.purpose == Purpose::Padding) return;
    plan_.cautions.push_back(
        text("'{0}' no longer gives the length of '{1}'", old_length, paths_.at(&member)));
  }

  void align(const Member& member, const Declaration& declaration, const Declarator& declarator,
             std::string& type) {
    const std::string_view old_type = tokens_.text_of(declaration.specifiers);
    const std::optional<std::string> alias = style_.aligned_alias(type.empty() ? old_type : type);
    if (type.empty()) aligned_.push_back(paths_.at(&member));
    if (alias && member.align == 8 && (!type.empty() || declarator.begin == declarator.name)) {
      type = *alias;
      return;
    }
    // An attribute must stand before a C++ default value.
    std::size_t end = declarator.pointee.end;
    while (end < declarator.end && tokens_[end].text != "=" && tokens_[end].text != "{") ++end;
    plan_.splices.push_back({tokens_[end - 1].end(), 0, aligned_attribute(member.align)});
  }

  /// A declaration that fills the whole bytes between a member and `end_bit`, or "".
  std::string padding(const Member& previous, std::uint64_t end_bit, bool is_inner) {
    std::uint64_t begin_bit = previous.bit_end();
    for (const BitRange& unnamed : record_.unnamed_bits) {
      if (unnamed.begin >= previous.bit_end() && unnamed.end <= end_bit) {
        begin_bit = std::max(begin_bit, unnamed.end);
      }
    }
    const std::uint64_t begin = llvm::divideCeil(begin_bit, 8);
    if (previous.is_base || end_bit % 8 != 0 || end_bit / 8 <= begin) return "";
    if (!against_padding_.empty()) {
      skips_padding_ = true;
      return "";
    }
    const std::uint64_t size = end_bit / 8 - begin;
    const std::string name = unused_name();
    const bool is_scalar = (size == 1 || size == 2 || size == 4) && begin % size == 0;
    const std::string written = is_scalar
                                    ? text("{0} {1};", style_.integer(size * 8, false), name)
                                    : text("{0} {1}[{2}];", style_.integer(8, false), name, size);
    plan_.uses_integer_types = true;
    padding_steps_.push_back(text("add '{0}' after '{1}'", written, paths_.at(&previous)));
    if (is_inner) inner_pads_.push_back(name);
    return written;
  }

  /// Pads before the token at `next_offset`, but ahead of the comments that introduce it.
  void pad_line(const Member& previous, std::uint64_t end_bit, std::size_t next_offset,
                bool is_inner) {
    std::size_t anchor = tokens_.index_at(next_offset) - 1;
    while (const Directive* directive = tokens_.directive_of(anchor)) {
      // The padding follows a whole #if block, and is part of the one that it precedes.
      if (directive->name != "define" && directive->name != "undef") break;
      anchor = directive->begin - 1;
    }
    const std::string pad = padding(previous, end_bit, is_inner);
    if (pad.empty()) return;
    const Token& token = tokens_[anchor];
    if (token.next_line == 0) {
      plan_.splices.push_back({token.end(), 0, " " + pad});
      return;
    }
    plan_.splices.push_back(
        {token.next_line, 0,
         std::string(tokens_.indentation(is_inner ? next_offset : previous.declaration_offset)) +
             in_column_of(previous, pad) + style_.newline()});
  }

  /// Spaces a declaration as its neighbour is spaced.
  std::string in_column_of(const Member& neighbour, const std::string& written) const {
    const auto declaration = find_declaration({&neighbour, 1}, tokens_);
    if (!declaration || neighbour.is_inline_aggregate()) return written;
    const auto [type, rest] = llvm::StringRef(written).split(' ');
    return type.str() + gap_after(type.str(), *declaration, tokens_) + rest.str();
  }

  /// Inside the record no branch of an #if may use the name; outside it, no macro.
  std::string unused_name() {
    if (used_names_.empty()) {
      const std::size_t end = tokens_.index_at(record_.closing_brace_offset);
      for (std::size_t at = tokens_.index_at(record_.location.offset); at < end; ++at)
        used_names_.insert(tokens_[at].text);
      for (const Member* member : llvm::make_first_range(paths_)) used_names_.insert(member->name);
      for (const Directive& line : tokens_.directives())
        used_names_.insert(tokens_[line.begin + 2].text);
    }
    for (;; ++pad_count_) {
      const std::string name = pad_count_ == 0 ? "reserved" : text("reserved{0}", pad_count_);
      if (used_names_.insert(name).second) return name;
    }
  }

  const Record& record_;
  const Tokens& tokens_;
  const HeaderStyle& style_;
  const std::string against_padding_;
  bool skips_padding_ = false;
  std::map<const Member*, std::string> paths_;
  std::map<std::string, Needs> needs_;
  bool record_needs_alignment_ = false;
  bool has_bitmap_ = false;
  unsigned pad_count_ = 0;
  llvm::StringSet<> used_names_;
  std::vector<std::string> aligned_;
  std::vector<std::string> inner_pads_;
  std::vector<std::string> padding_steps_;
  Plan plan_;
};

}  // namespace

Expected<Plan> plan_record(const std::vector<RecordSides>& sides, const Tokens& tokens,
                           const HeaderStyle& style, std::string against_padding) {
  const Record& record = *sides.front().kept;
  if (record.is_template_instance) {
    return fail("it comes from a template, and an edit would change every other instance");
  }
  if (record.location.in_macro) return fail("it is declared inside a macro");
  for (const Field& field : flatten(record)) {
    if (field.member->location.path() != record.location.path() && !field.member->is_base) {
      return fail("'{0}' comes from another file", field.path);
    }
  }
  for (const Directive& line : tokens.directives()) {
    const std::size_t at = tokens[line.begin].offset;
    if (line.name.starts_with("if") && record.location.offset < at &&
        at < record.closing_brace_offset) {
      against_padding = "an #if may give it other holes under other flags";
    }
  }
  RecordPlanner planner(record, tokens, style, std::move(against_padding));
  for (const RecordSides& pair : sides) {
    if (Error error = planner.learn(pair)) return error;
  }
  return std::move(planner).plan();
}

}  // namespace abiparity
