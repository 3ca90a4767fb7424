#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "gen/c_names.hpp"
#include "gen/compat_choices.hpp"
#include "gen/compat_shape.hpp"
#include "model/layout.hpp"

namespace abiparity {
namespace {

bool is_number(const Type& type) {
  return type.element_bits <= 64 && (type.kind == TypeKind::Integer ||
                                     type.kind == TypeKind::Enum || type.kind == TypeKind::Pointer);
}

std::uint64_t width_of(const Member& member) {
  return member.is_bit_field ? member.bit_size : member.type.element_bits;
}

/// Two 32-bit words for each 64-bit one, as BITS_TO_LONGS gives.
bool is_bitmap(const Type& user, const Type& native) {
  return user.kind == TypeKind::Integer && native.kind == TypeKind::Integer &&
         user.element_bits == 32 && native.element_bits == 64 && user.extents.back() > 1 &&
         (user.extents.back() + 1) / 2 == native.extents.back();
}

/// Writes the function of one direction. Both sides name a member by the same expression.
class ConverterWriter {
 public:
  ConverterWriter(const Record& user, const Record& native, CompatShapes& shapes, bool from_compat)
      : user_(user),
        native_(native),
        shapes_(shapes),
        choices_(native, shapes.options.choices),
        from_compat_(from_compat) {}

  Error write(Converters& converters) {
    if (Error error = choices_.check()) return error;
    const Place top{"", user_.align, native_.align};
    if (Error error = native_.is_union
                          ? convert_union(user_.members, native_.members, 0, 0, nullptr, top)
                          : convert_all(user_.members, native_.members, top)) {
      return error;
    }
    const std::string twin = shapes_.twin_name(native_);
    converters.calls = calls_;
    if (for_patch()) {
      converters.code +=
          function_head("static void", shapes_.converter_name(native_, from_compat_),
                        {(from_compat_ ? native_.name : twin) + " *to",
                         "const " + (from_compat_ ? twin : native_.name) + " *from"}) +
          "\tmemset(to, 0, sizeof(*to));\n" + code_ + "}\n";
      return Error::success();
    }
    converters.code +=
        text("\nstatic inline int {0}({1} *to,\n\t\tconst {2} *from{3})\n{{\n",
             shapes_.converter_name(native_, from_compat_), from_compat_ ? native_.name : twin,
             from_compat_ ? twin : native_.name, choices_.has_count() ? ", size_t room" : "");
    if (!calls_.empty()) converters.code += "\tint error;\n\n";
    converters.code += "\tmemset((void *)to, 0, sizeof(*to));\n";
    converters.code += (code_.empty() ? "\t(void)from;\n" : code_) + "\treturn 0;\n}\n";
    return Error::success();
  }

 private:
  /// What precedes a member's name, and how well that is aligned on each side.
  struct Place {
    std::string prefix;
    std::uint64_t user_align;
    std::uint64_t native_align;
  };

  template <typename... Args>
  void line(const char* format, Args&&... args) {
    code_ += std::string(depth_, '\t') + text(format, std::forward<Args>(args)...) + "\n";
  }

  bool for_patch() const { return shapes_.options.for_patch; }

  void fail_if(const std::string& condition, const char* error) {
    if (for_patch()) return;
    line("if ({0})", condition);
    line("\treturn {0};", error);
  }

  void open(const std::string& head) {
    line("{0}{{", head.empty() ? "" : head + " ");
    ++depth_;
  }

  void close() {
    --depth_;
    line("{0}", "}");
  }

  /// Gives the index's name.
  std::string open_loop(const std::string& end, std::uint64_t begin = 0) {
    std::string index = text("i{0}", depth_);
    open(text("for (size_t {0} = {1}; {0} < {2}; {0}++)", index, begin, end));
    return index;
  }

  const Member& source(MemberSides sides) const {
    return *(from_compat_ ? sides.user : sides.native);
  }
  const Member& target(MemberSides sides) const {
    return *(from_compat_ ? sides.native : sides.user);
  }

  bool is_const(const Member& native) const { return native.type.is_const || in_const_; }
  static bool is_volatile(const Member& native) { return native.type.is_volatile; }

  Error convert_all(const std::vector<Member>& user, const std::vector<Member>& native,
                    const Place& place) {
    for (const MemberSides& sides : pair_members(user, native)) {
      if (Error error = convert_member(sides, place)) return error;
    }
    return Error::success();
  }

  Error convert_member(MemberSides sides, const Place& place) {
    const Member& either = sides.either();
    const std::string name = place.prefix + either.name;
    const bool is_alike = sides.user && sides.native && shapes_.alike(*sides.user, *sides.native);
    // A name is no proof, so padding stays zero only where its elements do not pair up.
    const bool pairs_up = sides.user && sides.native &&
                          sides.user->type.kind == sides.native->type.kind &&
                          sides.user->type.extents == sides.native->type.extents &&
                          !either.type.is_aggregate() && !either.is_bit_field;
    if (!is_alike && !pairs_up && either.purpose == Purpose::Padding) return Error::success();
    if (!sides.user || !sides.native) {
      if (either.bit_size == 0 && !either.type.is_flexible()) return Error::success();
      return fail("an #if gives '{0}' to {1} only", name,
                  (sides.user ? shapes_.pair.user : shapes_.pair.kernel)->label);
    }
    const Type& user = sides.user->type;
    const Type& native = sides.native->type;
    if (user.extents.size() != native.extents.size() ||
        user.is_flexible() != native.is_flexible() ||
        user.is_aggregate() != native.is_aggregate() || !user.record != !native.record ||
        (user.is_aggregate() && user.kind != native.kind)) {
      return fail("'{0}' is '{1}' on one side and '{2}' on the other", name, user.spelling,
                  native.spelling);
    }
    if (native.is_flexible()) return convert_flexible(sides, name, place);
    if (is_alike && !native.is_aggregate()) {
      copy(either, name);
      return Error::success();
    }
    return convert_rows(sides, name, 0, place);
  }

  Error convert_flexible(MemberSides sides, const std::string& name, const Place& place) {
    if (!is_open_ended(*sides.native, native_) || for_patch()) return Error::success();
    Expected<std::string> count = choices_.count_of(*sides.native);
    if (!count || count->empty()) return count.takeError();
    if (depth_ > 1) return choices_.refuse_count(*sides.native);
    // A negative count becomes a large one.
    fail_if(text("({0})from->{1} > room", shapes_.integer(64, false), *count), "-EMSGSIZE");
    const std::string index = open_loop(text("(size_t)from->{0}", *count));
    const std::string element = text("{0}[{1}]", name, index);
    if (sides.native->type.is_aggregate()) line("memset(&to->{0}, 0, sizeof(to->{0}));", element);
    Error error = convert_rows(sides, element, 1, place);
    close();
    return error;
  }

  /// From the array dimension `level` inwards.
  Error convert_rows(MemberSides sides, const std::string& name, std::size_t level,
                     const Place& place) {
    const Type& user = sides.user->type;
    const Type& native = sides.native->type;
    if (native.record && user.extents == native.extents && !choices_.of(sides.native) &&
        shapes_.is_verbatim(*user.record, *native.record)) {
      copy_bytes(*sides.native, name);
      return Error::success();
    }
    if (level == native.extents.size()) return convert_element(sides, name, place);
    const bool is_last = level + 1 == native.extents.size();
    if (is_last && is_bitmap(user, native)) {
      convert_bitmap(name, user.extents.back());
      return Error::success();
    }
    const std::uint64_t from_length = source(sides).type.extents[level];
    const std::uint64_t to_length = target(sides).type.extents[level];
    if (from_length != to_length && (!is_last || !is_number(native))) {
      return fail("'{0}' has {1} elements on one side and {2} on the other", name,
                  user.extents[level], native.extents[level]);
    }
    if (from_length > to_length && !for_patch()) {
      const std::string index = open_loop(std::to_string(from_length), to_length);
      fail_if(text("from->{0}[{1}]", name, index), "-EOVERFLOW");
      close();
    }
    const std::string index = open_loop(std::to_string(std::min(from_length, to_length)));
    Error error = convert_rows(sides, text("{0}[{1}]", name, index), level + 1, place);
    close();
    return error;
  }

  /// By value, so that bit n stays bit n whatever the byte order.
  void convert_bitmap(const std::string& name, std::uint64_t narrow_words) {
    const std::string u32 = shapes_.integer(32, false);
    const std::string u64 = shapes_.integer(64, false);
    const std::string i = open_loop(std::to_string(narrow_words));
    if (from_compat_) {
      line("to->{0}[{1} / 2] |= ({2})({3})from->{0}[{1}] << ({1} % 2 * 32);", name, i, u64, u32);
    } else {
      line("to->{0}[{1}] = ({3})(({2})from->{0}[{1} / 2] >> ({1} % 2 * 32));", name, i, u64, u32);
    }
    close();
    if (!from_compat_ && narrow_words % 2 != 0) {
      fail_if(text("({0})from->{1}[{2}] >> 32", u64, name, narrow_words / 2), "-EOVERFLOW");
    }
  }

  Error convert_element(MemberSides sides, const std::string& name, const Place& outer) {
    const Member& user = *sides.user;
    const Member& native = *sides.native;
    if (!native.type.is_aggregate()) return convert_scalar(sides, name);
    const llvm::SaveAndRestore inside(in_const_, is_const(native));
    const Place place{native.name.empty() ? name : name + ".",
                      std::min(outer.user_align, user.align),
                      std::min(outer.native_align, native.align)};
    if (native.type.record && !(native.type.record->is_union && choices_.of(&native))) {
      call(sides, name, place);
      return Error::success();
    }
    if (native.type.record) {
      return convert_union(user.type.record->members, native.type.record->members, 0, 0, &native,
                           place);
    }
    if (native.type.kind == TypeKind::Struct)
      return convert_all(user.members, native.members, place);
    return convert_union(user.members, native.members, user.bit_offset, native.bit_offset, &native,
                         place);
  }

  void call(MemberSides sides, const std::string& name, const Place& place) {
    const Record& user = *sides.user->type.record;
    const Record& native = *sides.native->type.record;
    calls_.push_back(sides);
    const std::string function = shapes_.converter_name(native, from_compat_);
    const bool has_count = CompatChoices(native, shapes_.options.choices).has_count();
    const char* room = has_count && !for_patch() ? ", 0" : "";
    const char* kept = for_patch() ? "" : "error = ";
    if (place.user_align >= user.align && place.native_align >= native.align) {
      const bool casts = is_const(*sides.native) || is_volatile(*sides.native);
      line("{5}{0}({3}&to->{1}, {4}&from->{1}{2});", function, name, room, casts ? "(void *)" : "",
           casts ? "(const void *)" : "", kept);
      fail_if("error", "error");
      return;
    }
    // In a packed record it may lie where no pointer to its type can point.
    const std::string twin = shapes_.twin_name(native);
    open("");
    line("{0} before;", from_compat_ ? twin : native.name);
    line("{0} after;\n", from_compat_ ? native.name : twin);
    line("memcpy(&before, &from->{0}, sizeof(before));", name);
    line("{2}{0}(&after, &before{1});", function, room, kept);
    fail_if("error", "error");
    line("memcpy((void *)&to->{0}, &after, sizeof(after));", name);
    close();
  }

  Error convert_scalar(MemberSides sides, const std::string& name) {
    const Member& from = source(sides);
    const Member& to = target(sides);
    if (!is_number(from.type) || !is_number(to.type)) {
      if (from.type.kind != to.type.kind || from.type.element_bits != to.type.element_bits) {
        return fail("'{0}' ({1}) has another format on each side", name,
                    sides.native->type.spelling);
      }
      copy_bytes(*sides.native, name);
      return Error::success();
    }
    std::string value = "from->" + name;
    if (sides.native->type.kind == TypeKind::Pointer) {
      convert_pointer(sides, name);
      return Error::success();
    }
    if (width_of(from) != width_of(to) && from.type.is_signed && !to.type.is_signed) {
      fail_if(value + " < 0", "-EOVERFLOW");
    }
    if (width_of(to) >= width_of(from) || for_patch()) {
      assign(*sides.native, name, value);
      return Error::success();
    }
    const std::uint64_t bits = std::max<std::uint64_t>(8, llvm::PowerOf2Ceil(width_of(to)));
    assign(*sides.native, name, text("({0}){1}", shapes_.integer(bits, to.type.is_signed), value));
    if (from.type.is_signed == to.type.is_signed) {
      fail_if(text("to->{0} != {1}", name, value), "-EOVERFLOW");
    } else {
      fail_if(text("({0}){1} >> {2}", shapes_.integer(64, false), value,
                   width_of(to) - (to.type.is_signed ? 1 : 0)),
              "-EOVERFLOW");
    }
    return Error::success();
  }

  void convert_pointer(MemberSides sides, const std::string& name) {
    const bool for_kernel = shapes_.options.kernel_dialect;
    // The top bit of an s390 pointer is no part of the address.
    const bool has_31_bits = shapes_.pair.user->abi->name == "s390";
    const std::uint64_t bits = has_31_bits ? 31 : width_of(*sides.user);
    const std::string value = "from->" + name;
    if (from_compat_) {
      const std::string address =
          for_kernel
              ? text("compat_ptr({0})", value)
              : text("(uintptr_t){0}", has_31_bits ? text("({0} & 0x7fffffff)", value) : value);
      assign(*sides.native, name,
             for_patch() ? address : text("(__typeof__(to->{0})){1}", name, address));
      return;
    }
    if (bits < width_of(*sides.native)) {
      fail_if(text("(uintptr_t){0} >> {1}", value, bits), "-EOVERFLOW");
    }
    line("to->{0} = {1};", name,
         for_kernel
             ? text("ptr_to_compat((void __user *){0})", value)
             : text("({0})(uintptr_t){1}", shapes_.integer(width_of(*sides.user), false), value));
  }

  void assign(const Member& native, const std::string& name, const std::string& value) {
    if (!from_compat_ || !is_const(native)) {
      line("to->{0} = {1};", name, value);
      return;
    }
    open("");
    line("__typeof__(to->{0}) value = {1};\n", name, value);
    line("memcpy((void *)&to->{0}, (const void *)&value, sizeof(value));", name);
    close();
  }

  void copy_bytes(const Member& native, const std::string& name) {
    const bool casts = is_const(native) || is_volatile(native);
    line("memcpy({1}&to->{0}, {2}&from->{0}, sizeof(to->{0}));", name, casts ? "(void *)" : "",
         casts ? "(const void *)" : "");
  }

  void copy(const Member& native, const std::string& name) {
    if (!native.type.is_array() && is_number(native.type) &&
        native.type.kind != TypeKind::Pointer) {
      assign(native, name, "from->" + name);
    } else if (native.bit_size > 0) {
      copy_bytes(native, name);
    }
  }

  /// Every view of a union that is alike on both sides, without clearing what another view wrote.
  Error copy_views(const std::vector<Member>& members, const std::string& prefix) {
    for (const Member& member : members) {
      if (is_open_ended(member, native_)) {
        Expected<std::string> count = choices_.count_of(member);
        if (!count) return count.takeError();
        if (!count->empty()) return choices_.refuse_count(member);
      } else if (member.is_inline_aggregate() && !member.type.is_array()) {
        const std::string inner = member.name.empty() ? prefix : prefix + member.name + ".";
        if (Error error = copy_views(member.members, inner)) return error;
      } else if (member.is_bit_field) {
        copy(member, prefix + member.name);
      } else if (member.bit_size > 0) {
        copy_bytes(member, prefix + member.name);
      }
    }
    return Error::success();
  }

  /// `holder` is null where the record itself is the union.
  Error convert_union(const std::vector<Member>& user, const std::vector<Member>& native,
                      std::uint64_t user_start, std::uint64_t native_start, const Member* holder,
                      const Place& place) {
    const std::vector<MemberSides> views = pair_members(user, native);
    if (const CompatChoice* choice = choices_.of(holder))
      return convert_chosen(*choice, views, place);
    if (shapes_.alike(user, user_start, native, native_start)) {
      // Of names for one number the last will do. Those before it may be kept for programs only.
      const bool are_synonyms = !native.empty() && llvm::all_of(native, [&](const Member& view) {
        return is_number(view.type) && !view.type.is_array() && !view.is_bit_field &&
               view.bit_size == native.back().bit_size;
      });
      return copy_views(are_synonyms ? std::vector{native.back()} : native, place.prefix);
    }
    const auto is_like_first = [&](MemberSides view) {
      const auto matches = [](const Member* a, const Member* b) {
        return a && b && is_number(a->type) && !a->type.is_array() && !a->is_bit_field &&
               a->bit_size == b->bit_size && a->type.is_signed == b->type.is_signed;
      };
      return matches(view.user, views[0].user) && matches(view.native, views[0].native);
    };
    if (llvm::all_of(views, is_like_first)) {
      return convert_scalar(views[0], place.prefix + views[0].native->name);
    }
    return choices_.ask_for_view(holder, native);
  }

  Error convert_chosen(const CompatChoice& choice, const std::vector<MemberSides>& views,
                       const Place& place) {
    const auto convert_view = [&](const std::string& name) -> Error {
      for (const MemberSides& view : views) {
        if (is_view_named(view.either(), name)) return convert_member(view, place);
      }
      if (name == "none") return Error::success();
      return refuse(choice, text("the union has no member '{0}'", name));
    };
    if (!choice.use.empty()) return convert_view(choice.use);
    line("switch (from->{0}) {{", choice.tag);
    for (const auto& [value, name] : choice.cases) {
      line("{0}:", value == "default" ? value : "case " + value);
      ++depth_;
      if (Error error = convert_view(name)) return error;
      line("break;");
      --depth_;
    }
    if (!choice.cases.contains("default")) {
      line("default:");
      line("\t{0};", for_patch() ? "break" : "return -EINVAL");
    }
    line("{0}", "}");
    return Error::success();
  }

  const Record& user_;
  const Record& native_;
  CompatShapes& shapes_;
  const CompatChoices choices_;
  const bool from_compat_;
  std::size_t depth_ = 1;
  /// The members that are being written lie in a const struct or union.
  bool in_const_ = false;
  std::string code_;
  std::vector<MemberSides> calls_;
};

}  // namespace

Expected<Converters> write_converters(const Record& user, const Record& native,
                                      CompatShapes& shapes, Ways ways) {
  Converters converters;
  for (const bool from_compat : {true, false}) {
    if (ways == (from_compat ? Ways::ToCompat : Ways::FromCompat)) continue;
    if (Error error = ConverterWriter(user, native, shapes, from_compat).write(converters)) {
      return error;
    }
  }
  return converters;
}

}  // namespace abiparity
