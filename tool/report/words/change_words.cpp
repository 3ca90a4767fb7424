// The sentences for model/facts/change.hpp.

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

constexpr const char* cure_for_doubt = "say what it is in a spec's 'names'";

/// Macros and bodies can be pages long.
std::string shortened(llvm::StringRef source) {
  constexpr std::size_t most = 160;
  return source.size() > most ? source.take_front(most).str() + " ..." : source.str();
}

std::string describe_moves(const std::vector<fact::MovedRun>& moves) {
  std::vector<std::string> runs;
  for (const fact::MovedRun& run : moves) {
    const std::string how =
        text("{0} {1}", describe_bits(static_cast<std::uint64_t>(std::max(run.bits, -run.bits))),
             run.bits > 0 ? "later" : "earlier");
    if (run.count == 1) runs.push_back(text("'{0}' moves {1}", run.first, how));
    if (run.count == 2) runs.push_back(text("'{0}' and '{1}' move {2}", run.first, run.last, how));
    if (run.count > 2)
      runs.push_back(
          text("'{0}' to '{1}' ({2} members) move {3}", run.first, run.last, run.count, how));
  }
  return llvm::join(runs, "; ");
}

std::string in_words(const fact::Consequence& it) {
  using What = fact::Consequence::What;
  switch (it.what) {
    case What::IoctlNumber:
      return "that changes the number of " + it.user;
    case What::ConstantValue:
      return "that changes the value of " + it.user;
    case What::Stride:
      return text("that changes the stride of '{0}' in '{1}'", it.member, it.user);
    case What::MovesMember:
      return text("that moves '{0}' in '{1}'", it.member, it.user);
    case What::GrowsHolder:
      return text("'{0}' grows with it and does not carry its size", it.user);
    case What::CallersAllocate:
      return "old programs allocate it with the old size";
    case What::PassedByValue:
      return "it is passed by value";
  }
  llvm_unreachable("every case returns");
}

const char* in_words(fact::MemberRetyped::Meaning meaning) {
  using Meaning = fact::MemberRetyped::Meaning;
  switch (meaning) {
    case Meaning::Same:
      return ", which is laid out and read alike";
    case Meaning::Record:
      return ": the same bytes, but another record";
    case Meaning::Kind:
      return ": the same bytes, but another kind of value";
    case Meaning::Division:
      return ": the same bytes, but divided differently";
    case Meaning::Pointee:
      return ": the same bytes, but pointing at another type";
    case Meaning::ByteOrder:
      return ": the same bytes, but in another byte order";
    case Meaning::Signature:
      return ": its result or arguments are passed differently";
    case Meaning::Size:
      return ", which has another size";
    case Meaning::Sign:
      return ": the same bytes, but of other signedness";
  }
  llvm_unreachable("every case returns");
}

/// "long (4 bytes)".
std::string in_words(const Type& type, bool is_canonical) {
  const std::string& name = is_canonical ? type.canonical : type.spelling;
  if (type.element_bits == 0) return name;
  return text("{0} ({1})", name,
              describe_bits(type.element_bits * std::max<std::uint64_t>(type.element_count(), 1)));
}

std::string in_words(const fact::InnerType& inner) {
  const auto& [was, is] = inner.types;
  const bool is_respelled = was.spelling != is.spelling;
  const std::string place = !inner.argument        ? "behind it"
                            : *inner.argument == 0 ? "in the result"
                                                   : text("in argument {0}", *inner.argument);
  return text("{0}, {1}{2} became {3}", place, is_respelled ? "" : "'" + is.spelling + "' as ",
              in_words(was, !is_respelled), in_words(is, !is_respelled));
}

/// " went from int to long, which has another size". A typedef can change under unchanged words.
Wording retyping(const Type& was, const Type& is, fact::MemberRetyped::Meaning meaning,
                 const std::optional<fact::InnerType>& inner) {
  using Meaning = fact::MemberRetyped::Meaning;
  const auto shown = was.spelling == is.spelling ? &Type::canonical : &Type::spelling;
  const std::string change = was.*shown == is.*shown
                                 ? " uses a type that changed"
                                 : text(" went from {0} to {1}", was.*shown, is.*shown);
  if (inner) return {change, in_words(*inner)};
  const bool has_sizes =
      meaning == Meaning::Size && !was.is_array() && was.element_bits && is.element_bits;
  return {change + in_words(meaning),
          has_sizes ? text("it had {0}, and has {1}", describe_bits(was.element_bits),
                           describe_bits(is.element_bits))
                    : ""};
}

std::string linked_as(const Symbol& symbol) {
  if (!symbol.exported || symbol.exported->version.empty()) return symbol.link_name;
  return symbol.link_name + "@" + symbol.exported->version;
}

const char* kind_of_export(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::Function) return "a function";
  return symbol.exported->is_thread_local ? "a thread-local variable" : "a variable";
}

struct ChangeWords : Phrases {
  const Field& was() const { return *at.fields.left; }
  const Field& now() const { return *at.fields.right; }
  const Constant& before() const { return *at.constants.left; }
  const Constant& after() const { return *at.constants.right; }

  std::string name_of(const Field& field) const {
    return text("'{0}' of {1}", field.path, subject());
  }
  std::string sizes() const {
    return text("from {0} to {1} bytes", at.records.left->size, at.records.right->size);
  }

  std::string what_broke(const fact::MemberBroke& fact) const {
    using How = fact::MemberBroke::How;
    switch (fact.how) {
      case How::Resized: {
        const std::string& old_type = was().member->type.spelling;
        const std::string& new_type = now().member->type.spelling;
        return text("{0} went from {1} to {2}{3}", name_of(now()), describe_bits(was().bits()),
                    describe_bits(now().bits()),
                    old_type == new_type ? "" : text(" ({0} to {1})", old_type, new_type));
      }
      case How::ElementResized:
        return text("each element of {0} went from {1} to {2}", name_of(now()),
                    describe_bits(was().member->type.element_bits),
                    describe_bits(now().member->type.element_bits));
      case How::Removed:
        return text("{0} was removed from {1}", name_of(was()), describe_range(was().range()));
      case How::Inserted:
        return text("'{0}' was inserted in {1} before '{2}'", now().path, subject(),
                    fact.neighbour);
      case How::Moved:
        return text("{0}{1} moved from {2} to {3}", was().member->is_bit_field ? "bit-field " : "",
                    name_of(was()), describe_range(was().range()), describe_range(now().range()));
    }
    llvm_unreachable("every case returns");
  }

  std::string why_moved(const fact::MemberBroke& fact) const {
    if (fact.how != fact::MemberBroke::How::Moved) return "";
    if (!fact.neighbour.empty()) return text("'{0}' was resized or removed, so ", fact.neighbour);
    if (was().member->align == now().member->align) return "";
    return text("its alignment went from {0} to {1}, so ", was().member->align,
                now().member->align);
  }

  Wording operator()(const fact::MemberBroke& fact) const {
    return {what_broke(fact) + (fact.resizes_record ? "; the record goes " + sizes() : ""),
            why_moved(fact) + describe_moves(fact.moves)};
  }

  Wording operator()(const fact::MemberChanged& fact) const {
    using How = fact::MemberChanged::How;
    switch (fact.how) {
      case How::BecameFlexible:
        return {name_of(now()) + " became a flexible array, and the record keeps its size"};
      case How::GrewIntoUnused:
        return {text("{0} grew from {1} to {2} elements, into space that was unused",
                     name_of(now()), was().member->type.element_count(),
                     now().member->type.element_count())};
      case How::Renamed:
        return {text("{0} was renamed to '{1}'", name_of(was()), now().path)};
      case How::Retired:
        return {text("{0} was retired: '{1}' holds its place", name_of(was()), now().path)};
      case How::ReachedAnotherWay:
        return {text("{0} is now reached as '{1}', in the same place", name_of(was()), now().path)};
      case How::WrappedInUnion:
        return {name_of(was()) + " was wrapped in a union, in the same place"};
      case How::RemovedEmpty:
        return {name_of(was()) + " was removed; it took no space"};
      case How::RemovedAlias:
        return {
            text("{0} was removed; '{1}' still names the same bytes", name_of(was()), fact.alias)};
      case How::NamesPadding:
        return {name_of(now()) + " names the padding at " + describe_range(now().range())};
      case How::TakesUnused:
        return {text("{0} takes {1}, which was reserved or padding", name_of(now()),
                     describe_range(now().range()))};
      case How::DoubtfulPadding:
        return {name_of(was()) + " gave up its place, which is harmless if it was padding",
                text("only the name '{0}' says that it was", was().member->name), cure_for_doubt};
      case How::DoubtfulEnd:
        return {name_of(was()) + " moved, which is harmless if it only marks the end",
                text("only the name '{0}' says that it does", was().member->name), cure_for_doubt};
      case How::AddedWithoutMoves:
        return {text("{0} was added at {1} and moves nothing", name_of(now()),
                     describe_range(now().range()))};
    }
    llvm_unreachable("every case returns");
  }

  Wording operator()(const fact::MemberRetyped& fact) const {
    Wording words = retyping(was().member->type, now().member->type, fact.meaning, fact.inner);
    words.message.insert(0, name_of(now()));
    return words;
  }

  std::string what_grew() const {
    const Record& old_record = *at.records.left;
    llvm::StringSet<> old_paths;
    std::uint64_t data_end = 0;
    for (const Field& field : flatten(old_record)) {
      old_paths.insert(field.path);
      if (field.is_leaf()) data_end = std::max(data_end, field.end());
    }
    std::vector<std::string> added;
    std::vector<std::string> longer;
    for (const Field& field : flatten(*at.records.right)) {
      if (!field.is_leaf() || field.member->name.empty() || field.end() <= data_end) continue;
      (old_paths.contains(field.path) ? longer : added).push_back("'" + field.path + "'");
    }
    const std::vector<std::string>& names = added.empty() ? longer : added;
    if (names.empty()) return "its padding or its alignment grew";
    constexpr std::size_t most = 8;
    std::string list = llvm::join(llvm::ArrayRef(names).take_front(most), ", ");
    if (names.size() > most) list += text(" and {0} more", names.size() - most);
    if (added.empty()) return list + (names.size() == 1 ? " now ends later" : " now end later");
    return list + (names.size() == 1 ? " was " : " were ") +
           (old_record.is_union ? "added" : "appended");
  }

  Wording operator()(const fact::RecordGrew& fact) const {
    std::string verdict = "it does not carry its size";
    if (!fact.size_member.empty()) verdict = text("it carries its size in '{0}'", fact.size_member);
    if (fact.consequence) verdict = in_words(*fact.consequence);
    Wording words{text("{0} grew at its tail {1}; {2}", subject(), sizes(), verdict), what_grew()};
    if (!fact.doubtful_size_member.empty() && !fact.consequence) {
      words.cause += text("; only the name '{0}' suggests that it does", fact.doubtful_size_member);
      words.advice = cure_for_doubt;
    }
    return words;
  }

  Wording operator()(fact::RecordShrank) const { return {subject() + " shrank " + sizes()}; }

  Wording operator()(fact::RecordRealigned) const {
    return {text("the alignment of {0} went from {1} to {2}, which can move it inside others",
                 subject(), at.records.left->align, at.records.right->align)};
  }

  Wording operator()(const fact::EnumResized& fact) const {
    return {text("{0} went from {1} to {2} bytes", subject(), fact.bytes.left, fact.bytes.right)};
  }

  std::string new_value(fact::ValueChanged::Reading reading) const {
    using Reading = fact::ValueChanged::Reading;
    const std::string values = describe_change(before(), after());
    const std::string changed = subject() + " changed " + values;
    const std::string moved =
        subject() + (after().value > before().value ? " grew " : " fell ") + values;
    switch (reading) {
      case Reading::Plain:
        return subject() + " changed " + values;
      case Reading::Ioctl:
        return "ioctl " + changed;
      case Reading::SameBits:
        return text("{0}: the same {1} bits, as {2} instead of {3}", changed,
                    std::min(before().bits, after().bits), after().type, before().type);
      case Reading::EndOfList:
        return moved + "; it marks the end of a list";
      case Reading::EndOfAnotherList:
        return moved + "; it now marks the end of another list";
      case Reading::MayCountList:
        return moved + "; that is harmless if it counts the list";
      case Reading::MayEndList:
        return moved + "; that is harmless if it only marks the end of a list";
      case Reading::Limit:
        return moved + "; programs built earlier still keep to the old limit";
      case Reading::ReservedBits:
        return changed + "; new flags take the bits that it gave up";
      case Reading::FlagSet:
        return changed + "; it keeps its flags and gains others";
      case Reading::Release:
        return changed + "; it numbers the release";
      case Reading::Version:
        return changed + "; it is a version number";
    }
    llvm_unreachable("every case returns");
  }

  Wording operator()(const fact::ValueChanged& fact) const {
    std::string cause =
        text("its definition went from {0} to {1}", before().definition, after().definition);
    if (same_definition(before(), after())) cause = "it is still defined as " + after().definition;
    if (!fact.added_before.empty()) cause = text("'{0}' was added before it", fact.added_before);
    using Reading = fact::ValueChanged::Reading;
    if (fact.reading != Reading::MayEndList && fact.reading != Reading::MayCountList)
      return {new_value(fact.reading), cause};
    return {new_value(fact.reading),
            text("{0}; only the name {1} says that programs do not send it", cause, subject()),
            cure_for_doubt};
  }

  Wording operator()(fact::ValueUnknown) const {
    if (same_definition(before(), after())) {
      return {text("{0} is still {1}, but {2}", subject(), after().definition,
                   after().validity == Validity::Unresolved
                       ? "its header no longer defines the argument"
                       : "that now overflows")};
    }
    const char* where = "either side";
    if (before().validity == Validity::Valid) where = "the new side";
    if (after().validity == Validity::Valid) where = "the old side";
    return {text("{0} went from {1} to {2}, and its value cannot be worked out on {3}", subject(),
                 before().definition, after().definition, where)};
  }

  /// Both are shown from just before the place where they part.
  std::string definitions() const {
    const std::string& was = at.symbols.left->definition;
    const std::string& is = at.symbols.right->definition;
    const std::size_t same = std::ranges::mismatch(was, is).in1 - was.begin();
    const std::size_t from = same < 80 ? 0 : was.rfind(' ', same - 40) + 1;
    return text("from {2}{0} to {2}{1}", shortened(was.substr(from)), shortened(is.substr(from)),
                from > 0 ? "... " : "");
  }

  Wording operator()(const fact::SymbolChanged& fact) const {
    using Meaning = fact::MemberRetyped::Meaning;
    const Symbol& old_one = *at.symbols.left;
    const Symbol& new_one = *at.symbols.right;
    if (old_one.kind != new_one.kind) return {subject() + " is now another kind of declaration"};
    if (fact.meaning == Meaning::Same)
      return {"the definition of " + subject() + " changed", definitions()};
    if (new_one.kind == Symbol::Kind::VirtualTable) {
      return {"a virtual function of " + subject() + " takes or returns something else",
              fact.inner ? in_words(*fact.inner) : definitions()};
    }
    Wording words = retyping(old_one.type, new_one.type, fact.meaning, fact.inner);
    words.message.insert(0, subject());
    const auto has_this = [](const Type& it) {
      return it.parts.size() > 1 && it.parts[1]->spelling == "this";
    };
    if (fact.meaning == Meaning::Signature && has_this(old_one.type) != has_this(new_one.type))
      words = {subject() + (has_this(old_one.type) ? " became static" : " is no longer static"),
               "its linked name stays, but its arguments move"};
    return words;
  }

  Wording operator()(const fact::TableChanged& fact) const {
    using How = fact::TableChanged::How;
    if (fact.how == How::Moved)
      return {"the virtual functions of " + subject() + " have other places", definitions()};
    if (fact.how == How::Renamed)
      return {"a virtual function of " + subject() + " has another name in the same place",
              definitions()};
    return {subject() +
                " gained virtual functions, which classes that old programs derive from it lack",
            definitions()};
  }

  Wording operator()(const fact::SymbolRemoved& fact) const {
    using Excuse = fact::SymbolRemoved::Excuse;
    if (fact.excuse == Excuse::Private) return {subject() + " was removed; it is private"};
    if (fact.excuse == Excuse::Inline)
      return {subject() + " was removed; programs that use it have their own copy"};
    const auto& [was, is] = at.symbols;
    if (!is) return {subject() + " was removed; programs that are linked to it no longer load"};
    return {subject() + " has another linked name; programs that use the old one no longer load",
            text("{0} became {1}{2}", linked_as(*was), linked_as(*is),
                 was->name == is->name ? "" : ", which is '" + is->name + "'")};
  }

  Wording operator()(const fact::ExportChanged& fact) const {
    using How = fact::ExportChanged::How;
    const Symbol& was = *at.symbols.left;
    const Symbol& is = *at.symbols.right;
    const auto soname = [](const Symbol& it) {
      return it.definition.empty() ? "none" : it.definition;
    };
    switch (fact.how) {
      case How::Soname:
        return {text("the soname went from {0} to {1}", soname(was), soname(is))};
      case How::Kind:
        return {
            text("{0} was {1}, and is {2}", subject(), kind_of_export(was), kind_of_export(is))};
      case How::Size:
        return {text("{0} went from {1} to {2} bytes", subject(), was.exported->size,
                     is.exported->size),
                "a program may hold a copy of the old size, which the library then uses"};
      case How::ReadOnly:
        return {subject() + " became read-only, and old programs may write to it"};
      case How::Protected:
        return {subject() + " became protected, so the library ignores a program's own copy"};
      case How::Binding:
        return {subject() + (is.exported->is_weak ? " became weak" : " is no longer weak")};
    }
    llvm_unreachable("every case returns");
  }

  Wording operator()(const fact::EnumeratorLost& fact) const {
    return {text("{0} was removed from '{1}', and old programs still use its value", subject(),
                 fact.enumeration)};
  }

  Wording operator()(fact::PassingChanged) const {
    const bool is_by_address = at.records.right->passing == Passing::Address;
    return {
        text("{0} is now passed and returned {1}", subject(),
             is_by_address ? "in memory, by its address" : "as a copy, in registers if it fits"),
        text("it {0} a destructor, a copy or move constructor or a virtual function, its own or a "
             "member's",
             is_by_address ? "gained" : "lost")};
  }

  Wording operator()(fact::NoLongerDescribed) const {
    return {
        "the new library's DWARF only declares " + subject() + ", so its layout was not compared",
        "", "name the public headers with --old-headers and --new-headers"};
  }

  Wording operator()(fact::PrivateChanged) const {
    return {subject() + " changed, which is harmless if programs cannot see inside it",
            "a source file defines it, or only such a record leads to it",
            "name the public headers with --old-headers and --new-headers"};
  }

  Wording operator()(fact::IoctlRetyped) const {
    return {text("ioctl {0} keeps its number, but passes {1} instead of {2}", subject(),
                 after().measures.front().spelling, before().measures.front().spelling)};
  }

  Wording operator()(const fact::Presence& fact) const {
    const bool is_header =
        finding.rule == RuleId::HeaderAdded || finding.rule == RuleId::HeaderRemoved;
    if (is_header) return {"header " + subject() + (fact.is_added ? " was added" : " was removed")};
    return {subject() + (fact.is_added ? " was added"
                                       : " was removed; source that uses it no longer compiles")};
  }

  Wording operator()(const fact::Renamed& fact) const {
    return {text("{0} was renamed to '{1}'", subject(), fact.new_name)};
  }

  Wording operator()(const fact::DefinitionMoved& fact) const {
    return {subject() + " moved here from " + fact.old_file};
  }

  Wording operator()(const fact::NewMismatch& fact) const {
    Wording words = words_of({*fact.mismatch, fact.mismatch->occurrences.front(), names});
    words.message =
        text("new 32/64 mismatch: {0}{1}",
             fact.heir.empty() ? "" : fact.heir + " inherits an old one: ", words.message);
    return words;
  }
};

}  // namespace

std::string describe_change(const Constant& before, const Constant& after) {
  const llvm::StringRef definition = after.definition;
  const bool hex = after.is_ioctl || std::max(before.value, after.value) > 9999 ||
                   definition.contains_insensitive("0x") ||
                   definition.find_first_of("<|") != llvm::StringRef::npos;
  const auto show = hex ? to_hex : to_decimal;
  return text("from {0} to {1}", show(before.value), show(after.value));
}

Wording words_of(const Phrases& phrases, const ChangeFacts& facts) {
  Wording words = std::visit(ChangeWords{phrases}, facts);
  // `check` compares calls between two sides of one ABI, of which neither is the older.
  const auto& [left, right] = phrases.at.sides;
  if (left && left->label.ends_with(" (user)"))
    words.message = text("from {0} to {1}, {2}", left->label, right->label, words.message);
  return words;
}

}  // namespace abiparity
