// Pairs the members that a type has for the two programs.

#include "kernel_audit/verdict/layout_builder.hpp"

namespace abiparity::audit {
namespace {

std::string label_of(const Member& arm) {
  return arm.name.empty() && !members_of(arm).empty() ? label_of(members_of(arm).front())
                                                      : arm.name;
}

std::string label_of(code::FieldRef arm) {
  const code::TypeRef type = arm.type(arm->type);
  if (arm->name || !type->is_record() || type->count == 0) return arm.name();
  return label_of({arm.file, &arm.file->fields[type->first_field]});
}

/// Longs whose number follows their width, so that they fill the same bytes on both sides.
bool holds_bitmap(const Member& user, const Member& kernel) {
  if (kernel.is_padding()) return false;
  if (!kernel.type.is_aggregate())
    return kernel.type.is_array() && user.type.element_bits == 32 && kernel.type.element_bits == 64;
  return llvm::any_of(llvm::zip(members_of(user), members_of(kernel)),
                      [](const auto& pair) { return std::apply(holds_bitmap, pair); });
}

/// "[1][0]", for an element that is counted through all extents.
std::string subscripts(const Type& array, std::uint64_t index) {
  std::string result;
  for (const std::uint64_t extent : llvm::reverse(array.extents)) {
    result.insert(0, text("[{0}]", index % extent));
    index /= extent;
  }
  return result;
}

Member element_of(Member array) {
  array.type.extents.clear();
  array.bit_size = array.type.element_bits;
  return array;
}

}  // namespace

/// The elements of an array of unknown length start where it does, not where its record ends.
void LayoutBuilder::add_flexible() {
  auto [shape, at, naming] = *flexible_;
  if (touched_ <= result_.native_size()) return;
  end_ = at;
  if (means_alike(shape.user, shape.kernel)) return;
  const std::int64_t room = (touched_ - at.native + shape.kernel_size() - 1) / shape.kernel_size();
  const std::int64_t count = std::min<std::int64_t>(room, request_.elements);
  result_.is_open_array = count < room;
  for (std::int64_t i = 0; i < count; ++i) {
    Naming own = naming;
    own.path += text("[{0}]", i);
    add(shape.user, shape.kernel, end_, own);
    end_ = {end_.native + shape.kernel_size(), end_.compat + shape.user_size()};
    result_.ends.emplace_back(end_.native, end_.compat);
  }
}

Cell& LayoutBuilder::add_cell(const Naming& naming, ByteSpan native, ByteSpan compat) {
  layout_.is_too_large |= result_.cells.size() > max_cells;
  Cell& cell = result_.cells.emplace_back(
      Cell{naming.path, type_, naming.holder, naming.member, native, compat});
  cell.is_padding = naming.is_padding;
  cell.is_in_union = naming.is_in_union;
  return cell;
}

void LayoutBuilder::add_bytes(const Naming& naming, At at, std::int64_t size) {
  if (size > 0) add_cell(naming, {at.native, size}, {at.compat, size});
}

bool LayoutBuilder::swaps_words(const Member& user, const Member& kernel) const {
  return request_.program.pair.kernel->big_endian && holds_bitmap(user, kernel);
}

bool LayoutBuilder::means_alike(const Member& user, const Member& kernel) const {
  return is_laid_out_alike(user, kernel) && !swaps_words(user, kernel);
}

/// A bitmap's first 32 bits are the low half of the kernel's first long, which big-endian puts
/// last.
void LayoutBuilder::add_bitmap(std::uint64_t words, At at, const Naming& naming) {
  for (std::int64_t place = 0; place < static_cast<std::int64_t>((words + 1) / 2 * 2); ++place) {
    const std::int64_t word = place ^ 1;
    if (word >= static_cast<std::int64_t>(words) || layout_.is_too_large) continue;
    Naming element = naming;
    element.path += text("[{0}]", word);
    add_cell(element, {at.native + 4 * place, 4}, {at.compat + 4 * word, 4}).is_number = true;
  }
}

/// `at` is where the two members start.
void LayoutBuilder::add(const Member& user, const Member& kernel, At at, const Naming& naming) {
  if (layout_.is_too_large) return;
  const auto bytes = [](std::uint64_t bits) { return static_cast<std::int64_t>(bits / 8); };
  if (kernel.type.is_flexible()) {
    if (kernel.type.element_bits > 0)
      flexible_ = {{element_of(user), element_of(kernel)}, at, naming};
    return;
  }
  placed_.insert(kernel.type.canonical);
  if (kernel.is_bit_field) {
    const std::uint64_t skipped = kernel.bit_offset % 8;
    const std::int64_t shared =
        result_.cells.empty()
            ? 0
            : result_.cells.back().native.offset + result_.cells.back().native.size - at.native;
    const std::int64_t start = skipped > 0 ? std::clamp<std::int64_t>(shared, 0, 1) : 0;
    layout_.is_too_large |= skipped != user.bit_offset % 8;
    Naming run = naming;
    run.member.clear();
    add_bytes(run, {at.native + start, at.compat + start},
              bytes(skipped + kernel.bit_size + 7) - start);
    if (!result_.cells.empty()) result_.cells.back().spare_bits = -(skipped + kernel.bit_size) % 8;
    return;
  }
  if (kernel.type.is_array()) {
    if (means_alike(user, kernel)) return add_room(naming, at, bytes(kernel.bit_size));
    const Member own = element_of(user);
    const Member other = element_of(kernel);
    const bool is_plain =
        !kernel.type.is_aggregate() && user.type.element_count() != kernel.type.element_count();
    if (is_plain && swaps_words(user, kernel))
      return add_bitmap(std::min(user.type.element_count(), 2 * kernel.type.element_count()), at,
                        naming);
    if (is_plain) return add_room(naming, at, bytes(std::min(user.bit_size, kernel.bit_size)));
    for (std::uint64_t i = 0; i < std::min(user.type.element_count(), kernel.type.element_count());
         ++i) {
      Naming element = naming;
      element.path += subscripts(kernel.type, i);
      add(own, other, {at.native + bytes(i * other.bit_size), at.compat + bytes(i * own.bit_size)},
          element);
    }
    return;
  }
  if (kernel.type.is_aggregate() && user.type.is_aggregate()) {
    open_.push_back(kernel.type.canonical);
    Naming inner = naming;
    inner.is_in_union |= kernel.type.kind == TypeKind::Union;
    if (kernel.type.record) inner.holder = kernel.type.record->name;
    kernel.type.kind == TypeKind::Union ? add_union(user, kernel, at, inner)
                                        : add_struct(user, kernel, at, inner);
    open_.pop_back();
    return;
  }
  if (kernel.bit_size > 64 || user.bit_size > kernel.bit_size || kernel.type.is_aggregate())
    return add_bytes(naming, at, bytes(std::min(user.bit_size, kernel.bit_size)));
  Cell& cell =
      add_cell(naming, {at.native, bytes(kernel.bit_size)}, {at.compat, bytes(user.bit_size)});
  cell.is_number = true;
  cell.is_signed = user.type.is_signed;
  cell.is_pointer = kernel.type.kind == TypeKind::Pointer;
  cell.is_bool = kernel.type.canonical == "_Bool" || kernel.type.canonical == "bool";
  cell.has_slack =
      cell.native.size > cell.compat.size && cell.compat.offset + cell.native.size <= union_end_;
}

void LayoutBuilder::add_member(const Member& user, const Member& kernel, const Member& own,
                               const Member& other, At at, Naming naming) {
  const auto offset = [](const Member& holder, const Member& member) {
    return static_cast<std::int64_t>(
        (member.bit_offset - (holder.type.record ? 0 : holder.bit_offset)) / 8);
  };
  if (!other.name.empty()) {
    naming.path += (naming.path.empty() ? "" : ".") + other.name;
    naming.member = other.name;
    naming.is_padding |= other.is_padding();
  }
  add(own, other, {at.native + offset(kernel, other), at.compat + offset(user, own)}, naming);
}

void LayoutBuilder::add_struct(const Member& user, const Member& kernel, At at,
                               const Naming& naming) {
  const std::vector<Member>& own = members_of(user);
  const std::vector<Member>& others = members_of(kernel);
  const auto namesake = [](const std::vector<Member>& members, const Member& member) {
    const auto found =
        llvm::find_if(members, [&](const Member& it) { return label_of(it) == label_of(member); });
    return found == members.end() ? nullptr : &*found;
  };
  // A header may give a 32-bit program two numbers in place of a record that holds them.
  std::deque<const Member*> spare;
  for (const Member& member : own) {
    if (!namesake(others, member) && !member.is_padding()) spare.push_back(&member);
  }
  for (const Member& other : others) {
    if (const Member* partner = namesake(own, other)) {
      add_member(user, kernel, *partner, other, at, naming);
      continue;
    }
    if (other.is_padding()) continue;
    const bool is_split =
        other.type.record && !spare.empty() && !spare.front()->type.is_aggregate();
    for (Member part : is_split ? members_of(other) : std::vector{other}) {
      if (spare.empty()) break;
      if (is_split) part.bit_offset += other.bit_offset;
      add_member(user, kernel, *spare.front(), part, at, naming);
      spare.pop_front();
    }
  }
}

void LayoutBuilder::add_union(const Member& user, const Member& kernel, At at,
                              const Naming& naming) {
  const std::vector<Member>& own = members_of(user);
  const std::vector<Member>& others = members_of(kernel);
  const auto name_of = [&](const Member& arm) {
    return text("{0}/{1}", label_of(arm), kernel.bit_size / 8);
  };
  // Arms that are alike on both sides, and of one size, are one way to read the bytes.
  std::vector<std::vector<std::size_t>> ways;
  const auto is_alike = [&](std::size_t arm) {
    return own.size() != others.size() || means_alike(own[arm], others[arm]);
  };
  for (const auto& [index, arm] : llvm::enumerate(others)) {
    const bool is_filler = arm.type.is_array() && !arm.type.is_aggregate() &&
                           arm.bit_size == kernel.bit_size && is_alike(index);
    if (is_filler || !request_.is_used(name_of(arm), naming.holder, label_of(arm))) continue;
    const auto way = llvm::find_if(ways, [&, index = index](const std::vector<std::size_t>& it) {
      return is_alike(index) && is_alike(it.front()) &&
             others[it.front()].bit_size == others[index].bit_size;
    });
    (way == ways.end() ? ways.emplace_back() : *way).push_back(index);
  }
  if (llvm::all_of(ways, [&](const auto& way) { return is_alike(way.front()); }))
    return add_room(naming, at,
                    static_cast<std::int64_t>(std::min(user.bit_size, kernel.bit_size) / 8));
  // The elements of an array are all read with one arm.
  const auto [entry, is_new] =
      arms_.try_emplace(name_of(kernel) + name_of(others.front()) + name_of(others.back()));
  if (is_new) entry->second = choices_.choose(ways.size());
  const std::size_t chosen = ways[std::min(entry->second, ways.size() - 1)].front();
  if (is_new) {
    Fork& fork = layout_.forks.emplace_back();
    for (const std::vector<std::size_t>& way : ways) {
      for (const std::size_t arm : way)
        (way.front() == chosen ? fork.chosen : fork.others).push_back(name_of(others[arm]));
    }
  }
  const Member& arm = others[chosen];
  const bool is_number = !arm.type.is_aggregate() && !arm.type.is_array();
  const std::int64_t outer_end = std::exchange(
      union_end_, is_number ? at.compat + static_cast<std::int64_t>(user.bit_size / 8) : 0);
  if (is_alike(chosen) && !is_number) {
    // The other arms have readings of their own.
    for (const Member& other : others) open_.push_back(other.type.canonical);
    add_room(naming, at, static_cast<std::int64_t>(arm.bit_size / 8));
    open_.resize(open_.size() - others.size());
  } else {
    add_member(user, kernel, own[chosen], arm, at, naming);
  }
  union_end_ = outer_end;
}

std::string arm_name(code::FieldRef arm) {
  return text("{0}/{1}", label_of(arm), arm.type(arm->record)->size);
}

}  // namespace abiparity::audit
