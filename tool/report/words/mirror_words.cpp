// The sentences of `mirror`. Each cure is in the language in which the copy is written.

#include "mirror/spelling.hpp"
#include "report/words/phrases.hpp"

namespace abiparity {
namespace {

class MirrorWords {
 public:
  MirrorWords(const Phrases& phrases, const MirrorFault& fault)
      : phrases_(phrases),
        fault_(fault),
        copy_(*phrases.at.records.left),
        original_(*phrases.at.records.right),
        mine_(phrases.at.fields.left),
        theirs_(phrases.at.fields.right) {}

  Wording all() const {
    Wording words = by_kind();
    const std::string& own = phrases_.at.sides.left->abi->name;
    const std::string& kernel = phrases_.at.sides.right->abi->name;
    if (fault_.fit == MirrorFault::Fit::OwnAbi) {
      words.cause =
          text("the copy fits the header on {0}, but the header itself is otherwise on {1}", own,
               kernel);
      words.advice = text(
          "if the kernel converts this record for {0} programs, the copy is right: "
          "check it with --abi {0}. If not, mend the header first",
          own);
    } else if (fault_.fit == MirrorFault::Fit::Neither) {
      words.cause = text(
          "the header differs between {0} and {1}, and the copy, or a record that holds it, fits "
          "neither",
          own, kernel);
      words.advice = text(
          "if the kernel converts this record for {0} programs, --abi {0} shows what "
          "to mend. If not, mend the header first",
          own);
    }
    return words;
  }

 private:
  using Kind = MirrorFault::Kind;
  using Cause = MirrorFault::Cause;

  Wording by_kind() const {
    switch (fault_.kind) {
      case Kind::Offset:
        return moved();
      case Kind::Width:
        return {text("{0} has {1}, but {2} has {3}", member(), describe_bits(mine_->bits()),
                     original_member(), describe_bits(theirs_->bits())),
                types(), retype()};
      case Kind::ElementWidth:
      case Kind::WordsByLuck:
        return elements();
      case Kind::Representation:
        return {text("only one of {0} and {1} is floating-point", member(), original_member()),
                types(), retype()};
      case Kind::Size:
        return resized();
      case Kind::WidthByLuck:
        return {
            text("{0} has {1} and {2} has {3}, so they agree only while the rest is zero", member(),
                 describe_bits(mine_->bits()), original_member(), describe_bits(theirs_->bits())),
            types(), retype()};
      case Kind::OrderByLuck:
        return {text("{0} has the layout of {1} only by luck", phrases_.subject(), original()),
                "without #[repr(C)], Rust may order the fields as it likes",
                "add `#[repr(C)]` above the struct"};
      case Kind::Missing:
        return {text("{0} has a hole where {1} stands", phrases_.subject(), original_member()),
                "the kernel reads whatever those bytes happen to hold",
                text("add a member of type `{0}` at byte {1}", type_like(*theirs_),
                     theirs_->begin / 8)};
      case Kind::Sign:
        return {text("{0} is {1}, but {2} is not", member(),
                     mine_->member->type.is_signed ? "signed" : "unsigned", original_member()),
                types(), retype()};
      case Kind::OtherVersion:
      case Kind::PerhapsOtherVersion:
        return {
            text("{0} is {1} version of {2}: {3} bytes against {4}", phrases_.subject(),
                 copy_.size < original_.size ? "an older" : "a newer", original(), copy_.size,
                 original_.size),
            text("that is no fault if '{0}' tells the kernel the record's own size", fault_.other)};
      case Kind::CopiesVariant:
        return {text("{0} is a copy of '{1}', not of {2}", phrases_.subject(), fault_.other,
                     original()),
                "it is right only with the calls that take that record",
                text("if that is meant, say so with --map '{0}={1}'", copy_.name, fault_.other)};
      case Kind::CopiesLibrary:
        return {text("{0} is a copy of the C library's '{1}', not of {2}", phrases_.subject(),
                     fault_.other, original()),
                "it is right for the library's functions, which translate it, but not for a bare "
                "system call",
                "pass it only to the C library"};
      case Kind::FitsKernelOnly:
        return {text("{0} fits the header on {1}, but not on its own ABI, {2}", phrases_.subject(),
                     fault_.other, phrases_.names.left),
                text("the header differs between the two, and {0} programs that include it get the "
                     "other layout",
                     phrases_.names.left),
                text("if the kernel converts this record for {0} programs, the copy is wrong: "
                     "--abi {0} shows what to mend. If not, it is right",
                     phrases_.names.left)};
      case Kind::Namesake:
      case Kind::LibraryNamesake:
        return {text("{0} has only its name in common with {1}, and was not compared",
                     phrases_.subject(), original()),
                fault_.kind == Kind::Namesake ? "" : "it is a library's own record",
                text("if it is meant as a copy, say so with --map '{0}={1}'", copy_.name,
                     original_.name)};
    }
    llvm_unreachable("every kind is handled");
  }

  std::string original() const {
    const std::string name =
        original_.name == copy_.name ? "the original" : "'" + original_.name + "'";
    return text("{0} on {1}", name, phrases_.names.right);
  }
  std::string member() const { return text("'{0}' of {1}", mine_->path, phrases_.subject()); }
  std::string original_member() const { return text("'{0}' of {1}", theirs_->path, original()); }
  std::string types() const {
    return text("it is '{0}' on {1}, and the original has '{2}'", mine_->member->type.spelling,
                phrases_.names.left, theirs_->member->type.spelling);
  }

  static std::string position(std::uint64_t bit) {
    return bit % 8 == 0 ? text("byte {0}", bit / 8) : text("bit {0}", bit);
  }

  std::string type_like(const Field& field) const { return type_in(copy_.language, field); }

  std::string retype() const {
    if (mine_->member->type.is_aggregate() && theirs_->member->type.is_aggregate()) {
      return text("give '{0}' the shape of '{1}'", mine_->path, theirs_->member->type.spelling);
    }
    return text("declare '{0}' as `{1}`", mine_->path, type_like(*theirs_));
  }

  std::string padding(std::uint64_t bits) const {
    return "`" + padding_in(copy_.language, bits, "pad") + "`";
  }

  std::string pack() const {
    if (copy_.language == WrittenIn::Rust) return "make the struct `#[repr(C, packed)]`";
    if (copy_.language != WrittenIn::Go) return "give the record `__attribute__((packed))`";
    return mine_ ? text("Go cannot pack a struct, so declare '{0}' as `[{1}]byte`", mine_->path,
                        mine_->bits() / 8)
                 : "Go cannot pack a struct, so declare its widest members as `[N]byte`";
  }

  Wording moved() const {
    Wording words{text("{0} is at {1}, but {2} is at {3}", member(), position(mine_->begin),
                       original_member(), position(theirs_->begin))};
    const bool is_early = mine_->begin < theirs_->begin;
    const std::uint64_t gap =
        is_early ? theirs_->begin - mine_->begin : mine_->begin - theirs_->begin;
    switch (fault_.cause) {
      case Cause::RustOrder:
        return {words.message, "without #[repr(C)], Rust orders the fields as it likes",
                "add `#[repr(C)]` above the struct"};
      case Cause::Order:
        return {words.message, "the members stand in another order",
                "declare them in the original's order"};
      case Cause::MissingMember:
        return {words.message, text("the copy lacks '{0}'", fault_.other),
                text("add it, or {0}, before '{1}'", padding(gap), mine_->path)};
      case Cause::ExtraMember:
        return {words.message, text("the original has no '{0}'", fault_.other),
                "remove that member"};
      case Cause::Packing:
        return {words.message,
                text("the original is packed, and the copy aligns it to {0}", mine_->member->align),
                pack()};
      default:
        break;
    }
    if (mine_->member->align != theirs_->member->align) {
      words.cause = text("it is aligned to {0} in the copy, and to {1} in the original",
                         mine_->member->align, theirs_->member->align);
    }
    // After an earlier fault, only the original's own hole is sure to be what is missing.
    const std::uint64_t hole = theirs_->begin - theirs_->earliest_bit;
    const bool follows_shift = mine_->earliest_bit != theirs_->earliest_bit && hole > 0 &&
                               mine_->member->align < theirs_->member->align;
    words.advice =
        is_early || follows_shift
            ? text("add {0} before '{1}'", padding(follows_shift ? hole : gap), mine_->path)
            : text("remove {0} of padding or alignment before '{1}'", describe_bits(gap),
                   mine_->path);
    return words;
  }

  Wording elements() const {
    const std::string sizes =
        text("{0} is made of words of {1}, and {2} of words of {3}", member(),
             describe_bits(mine_->member->type.element_bits), original_member(),
             describe_bits(theirs_->member->type.element_bits));
    const bool is_luck = fault_.kind == Kind::WordsByLuck;
    return {is_luck ? sizes + ", which agree only as a little-endian bitmap" : sizes, types(),
            retype()};
  }

  Wording resized() const {
    const std::string message = text("{0} has {1} bytes, but {2} has {3}", phrases_.subject(),
                                     copy_.size, original(), original_.size);
    const bool is_shorter = copy_.size < original_.size;
    const std::uint64_t gap =
        8 * (is_shorter ? original_.size - copy_.size : copy_.size - original_.size);
    switch (fault_.cause) {
      case Cause::MissingMember:
        return {message,
                text("the copy ends before the end of '{0}', and the record carries no size",
                     fault_.other),
                text("add what is missing, or {0}, at its end", padding(gap))};
      case Cause::ExtraMember:
        return {message,
                text("'{0}' reaches past the original's end, and the record carries no size",
                     fault_.other),
                "remove it, or name the headers of the kernel that has it"};
      case Cause::GoEmptyTail:
        return {message, "Go pads a struct that ends in a field without size",
                text("remove '{0}'", fault_.other)};
      case Cause::Packing:
        return {message, text("the copy is aligned to {0}, which pads its end", copy_.align),
                pack()};
      default:
        return {message, "the padding at their ends differs, so arrays and ioctl numbers do too",
                is_shorter ? text("add {0} at its end", padding(gap))
                           : text("remove {0} of padding from its end", describe_bits(gap))};
    }
  }

  const Phrases& phrases_;
  const MirrorFault& fault_;
  const Record& copy_;
  const Record& original_;
  const std::optional<Field>& mine_;
  const std::optional<Field>& theirs_;
};

}  // namespace

Wording words_of(const Phrases& phrases, const MirrorFault& fault) {
  return MirrorWords(phrases, fault).all();
}

}  // namespace abiparity
