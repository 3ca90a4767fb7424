#include "mirror/cure.hpp"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

#include "compare/member_match.hpp"
#include "mirror/spelling.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// Every compiler aligns a word of at least this size to at least this.
constexpr std::uint64_t surest_align_bits = 32;

Location at_column(Location place, std::size_t column) {
  place.offset = place.offset - place.column + column;
  place.column = column;
  return place;
}

/// These need no header.
std::string builtin_c_type(const Type& type) {
  if (type.kind == TypeKind::Float) return type.element_bits == 32 ? "float" : "double";
  const char* name = type.element_bits == 64   ? "long long"
                     : type.element_bits == 32 ? "int"
                     : type.element_bits == 16 ? "short"
                                               : "char";
  return text("{0}{1}",
              !type.is_signed          ? "unsigned "
              : type.element_bits == 8 ? "signed "
                                       : "",
              name);
}

class CopyEditor {
 public:
  CopyEditor(const Both<RecordPtr>& records, SourceFinder& sources)
      : copy_(*records.left),
        original_(*records.right),
        sources_(sources),
        last_(sources.of(copy_)) {}

  std::vector<Edit> run() {
    if (copy_.is_union || !copy_.unnamed_bits.empty() || last_.source_line().empty()) return {};
    if (sources_.repr_of(copy_) == RustRepr::Default)
      insert_line(at_column(last_, 1), "#[repr(C)]");
    const MemberMatch match(copy_, original_, {.depth = MatchOptions::Depth::Copied});
    const auto place = [&](const MatchedField& field) { return add_member(field); };
    if (match.left.empty() || !llvm::all_of(match.left, place) || !add_tail()) return {};
    return std::move(edits_);
  }

 private:
  bool add_member(const MatchedField& field) {
    const Location place = sources_.of(copy_, field);
    if (field.is_open || field.member->is_bit_field || field.member->is_base || field.bits() == 0 ||
        place.source != last_.source || place.line <= last_.line) {
      return false;
    }
    last_ = place;
    const std::optional<StringRef> type = written_type(field);
    if (!type) return false;
    std::uint64_t align = field.member->align * 8;
    if (!field.partner) {
      if (!field.is_padding || end_ % align != 0) return false;
      return advance(end_ + field.bits(), align, align);
    }
    const MatchedField& theirs = *field.partner;
    const bool is_retyped = field.differs.size || field.differs.element_size || field.differs.kind;
    if (is_retyped) align = theirs.member->type.element_bits;
    if (theirs.member->is_bit_field || align == 0 || theirs.begin < end_ ||
        theirs.begin % align != 0)
      return false;
    const std::uint64_t least_align = is_retyped ? std::min(align, surest_align_bits) : align;
    if (llvm::alignTo(end_, least_align) != theirs.begin)
      insert_line(at_column(last_, 1), padding_to(theirs.begin));
    return (!is_retyped || retype(*type, field, theirs)) &&
           advance(theirs.end(), least_align, align);
  }

  bool advance(std::uint64_t end, std::uint64_t least_align, std::uint64_t most_align) {
    end_ = end;
    align_ = {std::max(align_.left, least_align), std::max(align_.right, most_align)};
    return true;
  }

  bool add_tail() {
    const std::uint64_t size = original_.size * 8;
    // The record may have an alignment of its own, above its members'.
    if (size < end_ || size % std::max(align_.right, copy_.align * 8) != 0) return false;
    if (llvm::alignTo(end_, align_.left) == size) return true;
    const std::size_t line_end = last_.source->content.find('\n', last_.offset);
    const StringRef code = StringRef(last_.source_line()).split("//").first.rtrim();
    if (line_end == std::string::npos ||
        (copy_.language == WrittenIn::Rust && !code.ends_with(",")))
      return false;
    insert_line({last_.source, last_.line + 1, 1, static_cast<std::uint32_t>(line_end + 1)},
                padding_to(size));
    return true;
  }

  /// The member's type on the last line. Empty unless that line declares the member and no more.
  std::optional<StringRef> written_type(const Field& field) const {
    const std::string name = llvm::Regex::escape(field.member->name);
    const char* shape =
        "^[ \t]*([A-Za-z_][A-Za-z0-9_: \t]*[A-Za-z0-9_])[ \t*]+{0}(\\[[^]]*\\])*[ \t]*;";
    if (copy_.language == WrittenIn::Go)
      shape = "^[ \t]*{0}[ \t]+([][A-Za-z0-9_.*]+)([ \t]+`[^`]*`)?";
    if (copy_.language == WrittenIn::Rust) shape = "^[^:,]*{0}:[ \t]*([^,/}]*[^,/} \t]),?";
    const std::string pattern = std::string(shape).replace(StringRef(shape).find("{0}"), 3, name);
    llvm::SmallVector<StringRef> parts;
    if (!llvm::Regex(pattern + "[ \t]*(//.*|/\\*.*\\*/[ \t]*)?$")
             .match(last_.source_line(), &parts))
      return {};
    return parts[1];
  }

  bool retype(StringRef written, const Field& mine, const Field& theirs) {
    const Type& own = mine.member->type;
    const Type& wanted = theirs.member->type;
    const auto is_number = [](const Type& type) {
      return !type.is_array() && (type.kind == TypeKind::Integer || type.kind == TypeKind::Float);
    };
    if (!is_number(own) || !is_number(wanted) || wanted.element_bits > 64 || own.is_const ||
        own.is_volatile)
      return false;
    const bool is_c = copy_.language == WrittenIn::C || copy_.language == WrittenIn::Cxx;
    edits_.push_back({at_column(last_, 1 + (written.data() - last_.source_line().data())),
                      static_cast<std::uint32_t>(written.size()),
                      is_c ? builtin_c_type(wanted) : type_in(copy_.language, theirs)});
    return true;
  }

  std::string padding_to(std::uint64_t bit) const {
    return padding_in(copy_.language, bit - end_, text("pad_at_{0}", end_ / 8));
  }

  /// With the indentation and the ending of the last line.
  void insert_line(const Location& at, const std::string& code) {
    const StringRef line = last_.source_line();
    const StringRef indentation = line.take_front(line.size() - line.ltrim().size());
    const bool has_return = StringRef(last_.source->content).contains("\r\n");
    edits_.push_back({at, 0, indentation.str() + code + (has_return ? "\r\n" : "\n")});
  }

  const Record& copy_;
  const Record& original_;
  SourceFinder& sources_;
  /// The line that was looked at last, and where its member ends in the mended record.
  Location last_;
  std::uint64_t end_ = 0;
  /// The least and the most to which a compiler may align the mended record, in bits.
  Both<std::uint64_t> align_{8, 8};
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> edits_for_copy(const Both<RecordPtr>& records, SourceFinder& sources) {
  return CopyEditor(records, sources).run();
}

}  // namespace abiparity
