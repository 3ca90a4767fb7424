#include "drift/type_changes.hpp"

#include <llvm/ADT/STLExtras.h>

#include "drift/type_meaning.hpp"
#include "model/layout.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

bool is_void(const Type& type) { return type.canonical == "void"; }

/// A record that is only declared has no kind.
bool is_record(const Type& type) {
  return type.is_aggregate() ||
         (type.kind == TypeKind::Other && type.element_bits == 0 && !type.is_function());
}

/// Whether it takes `...`, and its calling convention.
StringRef manner_of(const Type& function) {
  const StringRef signature = function.signature;
  return signature.substr(std::min(signature.find("..."), signature.rfind(')')));
}

/// Two formats can have one size: long double and __float128, double and float _Complex.
bool is_other_float(const Type& was, const Type& is) {
  const auto is_complex = [](const Type& it) { return StringRef(it.canonical).contains("omplex"); };
  const bool has_one_format = was.element_bits == 32 || was.element_bits == 64;
  return is_complex(was) != is_complex(is) || (!has_one_format && was.canonical != is.canonical);
}

/// Its members, and those of the records in it, however those are grouped.
std::vector<Field> values_in(const Record& record) {
  constexpr std::size_t most_opened = 1000;
  return flatten(contents_of(record), [](const Field& field, std::size_t count) {
    return !field.member->type.is_array() && count < most_opened;
  });
}

}  // namespace

std::optional<fact::InnerType> TypeChange::inner() const {
  if (!is_inner) return std::nullopt;
  return fact::InnerType{argument, {*types.left, *types.right}};
}

StringRef alias_name(const Type& type) {
  StringRef name = type.spelling;
  while (name.consume_front("const ") || name.consume_front("volatile ")) {
  }
  name = name.split('[').first;
  return name == "this" || name.find_first_of(" *&(<") != StringRef::npos ? "" : name;
}

class TypeChanges::Walk {
 public:
  explicit Walk(const TypeChanges& all) : all_(all) {}

  /// `at` holds what is known of the way here.
  void compare(const Type& was, const Type& is, TypeChange at, bool is_pointed_to) {
    if (!seen_.insert({&was, &is}).second) return;
    at.types = {&was, &is};
    const StringRef name = alias_name(is);
    if (!name.empty() && name == alias_name(was) && (name != was.canonical || name != is.canonical))
      at.alias = at.types;

    if (is_void(was) || is_void(is)) {
      // `void *` says nothing of what is there, and old callers ignore a result in registers.
      if (is_pointed_to || (is_void(was) && is_void(is))) return;
      return add(at, Meaning::Signature, is_void(was) && !is_record(is) ? kReview : kBreaking);
    }
    if (was.is_function() != is.is_function()) return add(at, Meaning::Kind, kBreaking);
    if (was.is_function()) return compare_functions(was, is, at);
    // `[]` leaves the length open.
    if (!was.is_flexible() && !is.is_flexible() && was.extents != is.extents) {
      if (was.element_count() != is.element_count()) return add(at, Meaning::Size, kBreaking);
      if (was.is_array() && is.is_array()) return add(at, Meaning::Division, kBreaking);
    }
    if (is_record(was) && is_record(is)) return compare_records(was, is, at, is_pointed_to);
    if (is_record(was) || is_record(is)) {
      const bool is_handle =
          is_pointed_to && !definition(is_record(was) ? was : is, is_record(was));
      return add(at, Meaning::Kind, is_handle ? kReview : kBreaking);
    }
    compare_scalars(was, is, at, is_pointed_to);
  }

  std::vector<TypeChange> changes;

 private:
  void add(TypeChange change, Meaning meaning, Level level) {
    change.meaning = meaning;
    change.level = level;
    changes.push_back(change);
  }

  void compare_parts(const Type& was, const Type& is, TypeChange at, bool is_pointed_to) {
    at.is_inner = true;
    for (const auto& [old_part, new_part] : llvm::zip(was.parts, is.parts))
      compare(*old_part, *new_part, at, is_pointed_to);
  }

  void compare_functions(const Type& was, const Type& is, const TypeChange& at) {
    // An older snapshot has no parts.
    if (was.parts.empty() || is.parts.empty()) return;
    if (was.parts.size() != is.parts.size() || manner_of(was) != manner_of(is))
      return add(at, Meaning::Signature, kBreaking);
    unsigned number = 0;
    for (const auto& [old_part, new_part] : llvm::zip(was.parts, is.parts)) {
      TypeChange inner = at;
      inner.is_inner = true;
      if (!at.argument && new_part->spelling != "this") inner.argument = number++;
      compare(*old_part, *new_part, inner, /*is_pointed_to=*/false);
    }
  }

  void compare_scalars(const Type& was, const Type& is, const TypeChange& at, bool is_pointed_to) {
    if (was.element_bits != is.element_bits) return add(at, Meaning::Size, kBreaking);
    const Both<bool> is_float{was.kind == TypeKind::Float, is.kind == TypeKind::Float};
    if (is_float.left != is_float.right || (is_float.left && is_other_float(was, is)))
      return add(at, Meaning::Kind, kBreaking);
    if (was.kind == TypeKind::Pointer && is.kind == TypeKind::Pointer)
      return compare_parts(was, is, at, /*is_pointed_to=*/true);
    const Meaning meaning = change_of_meaning(was, is, all_.abi_, /*both_have_symbols=*/true);
    // An integer may carry an address, but `long *` and `long **` differ in a load.
    if (meaning != Meaning::Same)
      add(at, meaning, meaning == Meaning::Kind && is_pointed_to ? kBreaking : kReview);
  }

  const Record* definition(const Type& type, bool is_old) const {
    if (type.record) return type.record.get();
    const llvm::ArrayRef<RecordPtr> found = all_.records_.on(is_old)->named(type.canonical);
    if (found.empty() || (is_old && all_.is_opaque_ && all_.is_opaque_(*found.front())))
      return nullptr;
    return found.front().get();
  }

  void compare_records(const Type& was, const Type& is, const TypeChange& at, bool is_pointed_to) {
    const auto template_of = [](const Type& it) {
      return StringRef(it.canonical).split('<').first;
    };
    const std::size_t earlier = changes.size();
    if (template_of(was) == template_of(is)) compare_parts(was, is, at, /*is_pointed_to=*/true);
    if (changes.size() > earlier) return;
    const Record* before = definition(was, /*is_old=*/true);
    const Record* after = definition(is, /*is_old=*/false);
    if (without_tag(was.canonical) == without_tag(is.canonical)) {
      // One that has no name is compared nowhere else.
      if (!before && was.element_bits != is.element_bits && was.element_bits && is.element_bits)
        add(at, Meaning::Size, kBreaking);
    } else if (!before || !after) {
      add(at, Meaning::Record, is_pointed_to ? kReview : kBreaking);
    } else if (before->size != after->size) {
      add(at, Meaning::Size, kBreaking);
    } else {
      add(at, Meaning::Record, same_layout(*before, *after) ? kReview : kBreaking);
    }
  }

  /// For two records of other names: whether each value lies where one like it lay.
  bool same_layout(const Record& before, const Record& after) {
    // Records that point to each other are taken to agree until something shows otherwise.
    const auto [known, is_new] = all_.same_layout_.try_emplace({&before, &after}, true);
    if (!is_new) return known->second;
    const std::vector<Field> now = values_in(after);
    const bool is_same = llvm::all_of(values_in(before), [&](const Field& field) {
      return !field.holds_data() || llvm::any_of(now, [&](const Field& other) {
        if (other.is_open || other.range() != field.range()) return false;
        const auto inner = all_.between(field.member->type, other.member->type);
        return inner.empty() || inner.front().level != kBreaking;
      });
    });
    return all_.same_layout_[{&before, &after}] = is_same;
  }

  const TypeChanges& all_;
  llvm::SmallDenseSet<std::pair<const Type*, const Type*>, 16> seen_;
};

std::vector<TypeChange> TypeChanges::between(const Type& was, const Type& is) const {
  Walk walk(*this);
  walk.compare(was, is, {}, /*is_pointed_to=*/false);
  std::ranges::stable_sort(walk.changes, std::greater(), &TypeChange::level);
  return std::move(walk.changes);
}

}  // namespace abiparity
