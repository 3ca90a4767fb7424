#include "audit/kernel/argument_layout.hpp"

#include "audit/evaluate/memory.hpp"
#include "compare/member_match.hpp"

namespace abiparity::audit {
namespace {

std::int64_t bytes(std::uint64_t bits) { return static_cast<std::int64_t>(bits / 8); }

bool is_record(const View& view) {
  code::TypeRef type = view.type;
  while (type && type->kind == code::Type::Kind::Array) type = type.type(type->element);
  return type && type->is_record();
}

/// A member on both sides, and the byte at which each starts.
struct Position {
  const Member& user;
  const Member& kernel;
  std::int64_t user_begin = 0;
  std::int64_t kernel_begin = 0;
  /// Where the next thing of the program's starts.
  std::int64_t user_limit = 0;
  Spot spot;
};

/// Calls `visit` on each member of a struct or union.
void for_each_member(const Position& outer, llvm::function_ref<void(const Position&)> visit) {
  const Contents user = contents_of(outer.user);
  const Contents kernel = contents_of(outer.kernel);
  const std::int64_t end = outer.user_begin + bytes(outer.user.type.element_bits);
  for (const FieldPair& pair : MemberMatch(user, kernel, {.depth = MatchOptions::Depth::Direct})) {
    if (!pair.both()) continue;
    const Member& narrow = *pair.left->member;
    const Member& wide = *pair.right->member;
    Position inner{narrow,
                   wide,
                   outer.user_begin + bytes(narrow.bit_offset - user.start),
                   outer.kernel_begin + bytes(wide.bit_offset - kernel.start),
                   outer.user.type.is_array() ? end : std::max(end, outer.user_limit),
                   outer.spot};
    for (const Member& next : *user.members) {
      if (next.bit_offset <= narrow.bit_offset || next.purpose == Purpose::Padding) continue;
      inner.user_limit =
          std::min(inner.user_limit, outer.user_begin + bytes(next.bit_offset - user.start));
    }
    if (!inner.spot.path.empty() && !wide.name.empty()) inner.spot.path += '.';
    inner.spot.path += wide.name;
    inner.spot.is_padding |= wide.purpose == Purpose::Padding;
    inner.spot.in_union |= kernel.is_union;
    visit(inner);
  }
}

void find_member(Position at, const Span& span, std::vector<Spot>& found) {
  const Type& wide = at.kernel.type;
  const std::int64_t size = at.kernel.is_bit_field
                                ? bytes(at.kernel.bit_offset % 8 + at.kernel.bit_size + 7)
                                : bytes(at.kernel.bit_size);
  const std::int64_t inside = span.offset - at.kernel_begin;
  const auto add = [&](std::int64_t offset, std::int64_t length) {
    at.spot.bytes = {at.user_begin + offset, length};
    at.spot.is_signed = at.user.type.is_signed;
    at.spot.is_length = !at.spot.is_signed && at.user.type.spelling.ends_with("size_t");
    at.spot.has_room = !wide.is_array() && at.spot.bytes.offset + span.size <= at.user_limit;
    found.push_back(at.spot);
  };
  // What follows a record can only belong to an array at its end.
  if (inside < 0 || (inside >= size && !wide.is_flexible() && !wide.is_aggregate())) return;
  at.spot.is_union = at.kernel.is_bit_field;
  if (at.kernel.is_bit_field) return add(inside, span.size);
  if (span.is_bulk && inside == 0 && wide.kind == TypeKind::Union && !wide.is_array()) {
    at.spot.is_union = true;
    if (span.size == size) return add(0, bytes(at.user.bit_size));
    at.spot.is_union = false;
  }

  const std::int64_t element = std::max<std::int64_t>(bytes(wide.element_bits), 1);
  const std::int64_t user_element = bytes(at.user.type.element_bits);
  if (wide.is_array()) {
    if (inside >= size && !wide.is_flexible()) return;
    at.user_begin += inside / element * user_element;
    at.kernel_begin += inside / element * element;
  }
  if (wide.is_aggregate()) {
    return for_each_member(at, [&](const Position& inner) { find_member(inner, span, found); });
  }
  const std::int64_t in_element = inside % element;
  if (inside + span.size > size && !wide.is_flexible()) return;
  if (element == user_element) return add(in_element, span.size);
  if (in_element != 0) return;
  add(0,
      span.size < element ? std::min(span.size, user_element) : span.size / element * user_element);
}

void find_difference(const Position& at, const Span& span,
                     std::optional<std::pair<Spot, ByteSpan>>& found) {
  const ByteSpan wide{at.kernel_begin, bytes(at.kernel.bit_size)};
  if (found || at.spot.is_padding || !span.overlaps(wide.offset, wide.size)) return;
  const bool is_union = at.kernel.type.kind == TypeKind::Union;
  if (at.kernel.type.kind == TypeKind::Struct) {
    for_each_member(at, [&](const Position& inner) { find_difference(inner, span, found); });
    if (found || at.kernel.type.element_count() < 2) return;
  }
  Spot spot = at.spot;
  spot.bytes = {at.user_begin, is_union ? wide.size : bytes(at.user.bit_size)};
  if (spot.bytes != wide) found.emplace(spot, wide);
}

/// One of Linux's headers may declare both `x32` and `x64`, for programs to choose by their width.
bool is_published_twin(code::TypeRef narrow, code::TypeRef wide) {
  if (!narrow || !wide) return false;
  llvm::StringRef narrow_name = narrow.string(narrow->record_name);
  llvm::StringRef wide_name = wide.string(wide->record_name);
  return narrow_name.consume_back("32") && wide_name.consume_back("64") &&
         narrow_name == wide_name &&
         llvm::StringRef(narrow.string(narrow->place.file)).contains("/include/uapi/");
}

/// The kernel's own wrapper around a bitmap, whose length in bytes is the same for every program.
bool wraps_bitmap(code::TypeRef type) {
  if (!type->is_record() || type->is_public || type->count != 1) return false;
  const code::TypeRef words = type.type(type.file->fields_of(*type).front().type);
  if (words->kind != code::Type::Kind::Array) return false;
  const code::TypeRef word = type.type(words->element);
  return word->width == code::Type::Width::Long && !word->is_signed;
}

bool ends_in_name(llvm::StringRef path, const Span& span) {
  return span.field && path.consume_back(span.field.name()) &&
         (path.empty() || path.ends_with("."));
}

}  // namespace

ArgumentLayout::ArgumentLayout(ProgramView& programs, AbiPair pair, const Trace& native,
                               const Trace& compat, Hints hints)
    : programs_(programs), pair_(pair), native_(native), hints_(std::move(hints)) {
  // Many a number is made with a type that is not what its handler copies.
  const Type* declared = hints_.declared ? &hints_.declared->kernel.type : nullptr;
  if (declared && !declared->is_aggregate()) {
    const bool is_copied = llvm::all_of(native.transfers, [&](const Transfer& transfer) {
      const Span& span = transfer.span;
      return span.region != argument_region ||
             (!is_record(span.copied) && !is_record(span.accessed) &&
              (span.size == hints_.declared->kernel_size() || declared->is_array()));
    });
    if (!is_copied || declared->kind == TypeKind::Pointer || declared->spelling == "size_t")
      hints_.declared.reset();
  }
  // One copy of plain words, whose length the kernel adapts to the caller, moves a bitmap.
  for (const Transfer& wide : native.transfers) {
    hints_.counts_bytes |=
        !is_record(wide.span.copied) && llvm::any_of(compat.transfers, [&](const Transfer& narrow) {
          return narrow.site == wide.site && narrow.span.size != wide.span.size;
        });
  }
  if (hints_.declared) return;
  for (const Transfer& wide : native.transfers) {
    for (const Transfer& narrow : compat.transfers) {
      if (is_published_twin(narrow.span.copied.type, wide.span.copied.type)) {
        published_twins_[wide.span.copied.type.entry] = narrow.span.copied.type;
      }
    }
  }
  for (const Transfer& wide : native.transfers) {
    if (wide.span.region != argument_region || is_record(wide.span.copied) ||
        is_record(wide.span.accessed))
      continue;
    words_shrink_ |= llvm::any_of(compat.transfers, [&](const Transfer& narrow) {
      return narrow.span.region == argument_region && narrow.span.offset == 0 &&
             wide.span.size > 8 && narrow.span.size * 2 == wide.span.size;
    });
  }
}

const Shape* ArgumentLayout::shape_of(code::TypeRef type, Id region) {
  const bool shrinks = words_shrink_ && region == argument_region && !is_record({type});
  const auto [entry, is_new] = shapes_.try_emplace({type.entry, shrinks});
  Shape& shape = entry->second;
  if (is_new) shape = programs_.shape_of(type, pair_);
  if (const auto twin = published_twins_.find(type.entry);
      is_new && twin != published_twins_.end()) {
    shape.user = programs_.shape_of(twin->second, pair_).user;
  }
  if (is_new && shrinks && shape.user.type.element_bits == 64) {
    shape.user.type.element_bits /= 2;
    shape.user.bit_size /= 2;
  }
  return &shape;
}

bool ArgumentLayout::is_bitmap(code::TypeRef type, Id region) const {
  if (region == argument_region || type->width != code::Type::Width::Long || type->is_signed)
    return false;
  return llvm::any_of(native_.transfers, [&](const Transfer& transfer) {
    return transfer.span.region == region && transfer.span.size != type->size;
  });
}

std::vector<ArgumentLayout::Placed> ArgumentLayout::shapes_over(const Span& span) {
  std::vector<Placed> shapes;
  if (hints_.declared && span.region == argument_region)
    shapes.push_back({&*hints_.declared, 0, true});
  View of_field;
  if (span.field && span.field.type(span.field->record)->is_public) {
    of_field = {span.field.type(span.field->record), span.offset - bytes(span.field->bit_offset)};
  }
  for (const View& view : {span.copied, span.accessed, of_field}) {
    if (!view.holds(span.offset) || view.type->size == 0 || wraps_bitmap(view.type)) continue;
    if (!is_record(view) && (hints_.counts_bytes || is_bitmap(view.type, span.region))) continue;
    // A helper's wrapper around an unaligned word describes nothing.
    if (view.type->is_record() && !view.type->record_name && !shapes.empty()) continue;
    shapes.push_back({shape_of(view.type, span.region), view.start});
  }
  return shapes;
}

std::int64_t ArgumentLayout::user_start(Id region, const Placed& placed) {
  if (placed.start == 0) return 0;
  // It lies inside a record, or follows some.
  std::vector<Placed> before;
  if (hints_.declared && region == argument_region) before.push_back({&*hints_.declared, 0, true});
  for (const Transfer& transfer : native_.transfers) {
    if (transfer.span.region != region) continue;
    for (const Placed& other : shapes_over(transfer.span)) {
      if (other.start < placed.start) before.push_back(other);
    }
  }
  for (const Placed& outer : before) {
    std::vector<Spot> found;
    if (outer.start != 0) continue;
    find_member({outer.shape->user, outer.shape->kernel}, {.offset = placed.start, .size = 1},
                found);
    if (!found.empty()) return found.front().bytes.offset;
  }
  const std::int64_t size = placed.shape->kernel_size();
  const bool is_repeated = llvm::all_of(before, [&](const Placed& other) {
    return other.shape->kernel.type.canonical == placed.shape->kernel.type.canonical;
  });
  if (is_repeated && size && placed.start % size == 0)
    return placed.start / size * placed.shape->user_size();
  std::ranges::stable_sort(before, {}, &Placed::start);
  std::int64_t start = placed.start;
  std::int64_t covered = 0;
  for (const Placed& other : before) {
    if (other.start < covered || other.start + other.shape->kernel_size() > placed.start) continue;
    covered = other.start + other.shape->kernel_size();
    start -= other.shape->kernel_size() - other.shape->user_size();
  }
  return start;
}

std::vector<Spot> ArgumentLayout::find_in(const Placed& placed, const Span& span) {
  const Shape& shape = *placed.shape;
  const std::int64_t start = user_start(span.region, placed);
  std::vector<Spot> found;
  const auto look_at = [&](std::int64_t index) {
    const std::int64_t begin = start + index * shape.user_size();
    find_member({shape.user,
                 shape.kernel,
                 begin,
                 placed.start + index * shape.kernel_size(),
                 begin + shape.user_size(),
                 {.shape = &shape,
                  .is_far = placed.start + index * shape.kernel_size() >= 2 * shape.kernel_size() &&
                            shape.kernel.type.is_aggregate()}},
                span, found);
  };
  look_at(0);
  if (found.empty() && !placed.is_declared && shape.kernel_size()) {
    look_at((span.offset - placed.start) / shape.kernel_size());
  }
  return found;
}

std::vector<Spot> ArgumentLayout::find(const Span& span) {
  std::vector<Spot> best{{.bytes = {span.offset, span.size}}};
  int best_score = -1;
  for (const Placed& placed : shapes_over(span)) {
    std::vector<Spot> found = find_in(placed, span);
    if (found.empty()) continue;
    const auto others = std::ranges::stable_partition(
        found, [&](const Spot& spot) { return ends_in_name(spot.path, span); });
    const bool is_named = others.begin() != found.begin();
    if (is_named) found.erase(others.begin(), others.end());
    // A header's word counts for more than the kernel's, unless it only speaks of bytes there.
    const bool is_exact = placed.is_declared && !found.front().is_padding &&
                          (!span.field || span.copied.type == span.accessed.type) &&
                          span.offset < placed.shape->kernel_size() &&
                          (!span.accessed.type ||
                           span.accessed.type->size == placed.shape->kernel_size() || !span.field);
    const int score = is_named && (placed.shape->is_from_header || placed.is_declared)
                          ? 3
                          : (is_exact ? 2 : is_named);
    if (score <= best_score) continue;
    best_score = score;
    best = std::move(found);
  }
  return best;
}

std::optional<std::pair<Spot, ByteSpan>> ArgumentLayout::first_difference(const Span& span) {
  std::optional<std::pair<Spot, ByteSpan>> found;
  for (const Placed& placed : shapes_over(span)) {
    const Shape& shape = *placed.shape;
    find_difference({shape.user,
                     shape.kernel,
                     user_start(span.region, placed),
                     placed.start,
                     0,
                     {.shape = &shape}},
                    span, found);
  }
  return found;
}

Spot ArgumentLayout::end_of(const Span& transfer) {
  Spot end{.bytes = {0, transfer.size ? transfer.end() : unbounded}};
  if (transfer.size == 0) return end;
  for (const Placed& placed : shapes_over(transfer)) {
    const Shape& shape = *placed.shape;
    const std::int64_t length = transfer.end() - placed.start;
    const std::int64_t size = shape.kernel_size();
    if (size == 0 ||
        (end.shape && hints_.declared && !shape.is_from_header &&
         length <= hints_.declared->kernel_size() && transfer.region == argument_region))
      continue;
    std::int64_t user_length = shape.user_size();
    if (length > size) {
      const bool repeats = length % size == 0 && !placed.is_declared;
      user_length = repeats ? length / size * user_length : length - size + user_length;
    }
    user_length += user_start(transfer.region, placed);
    if (!end.shape || user_length > end.bytes.size)
      end = {.bytes = {0, user_length}, .shape = &shape};
  }
  return end;
}

}  // namespace abiparity::audit
