#include "kernel_audit/verdict/layout.hpp"

#include <set>

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::ObjectId;
using symbolic::Term;

constexpr std::size_t max_cells = 6000;

/// Whether a size is a count of the program's, times that of an element.
bool is_counted(Term size, int depth = 0) {
  if (size->kind == Kind::Choice && depth < 4)
    return is_counted(size->b, depth + 1) || is_counted(size->c, depth + 1);
  if (size->kind == Kind::SignExtend) return is_counted(size->a);
  if (size->kind == Kind::Concat && size->a->is(0)) return is_counted(size->b);
  if (size->kind != Kind::Multiply) return false;
  Term count = size->a;
  while (count->kind == Kind::SignExtend || (count->kind == Kind::Concat && count->a->is(0)))
    count = count->b ? count->b : count->a;
  return count->kind == Kind::Read || count->kind == Kind::Choice;
}

/// Bytes of a length that the code works out are a bitmap, although they are kept in longs, or
/// text, although a record of the kernel's begins with them.
bool is_plain_bytes(const Sighting& sighting) {
  const code::TypeRef type = sighting.view->type;
  if (!sighting.copied || sighting.copied->is_constant() || type->is_public) return false;
  const code::TypeRef element =
      type->kind == code::Type::Kind::Array ? type.type(type->element) : type;
  if (element->kind == code::Type::Kind::Integer)
    return !element->is_signed && !is_counted(sighting.copied);
  if (!type->is_record() || type->count == 0 || is_multiple(sighting.copied, type->size))
    return false;
  const code::TypeRef first = type.type(type.file->fields_of(*type).front().type);
  return first->kind == code::Type::Kind::Array && first.type(first->element)->size == 1;
}

const std::vector<Member>& members_of(const Member& member) {
  return member.type.record ? member.type.record->members : member.members;
}

std::string label_of(const Member& arm) {
  return arm.name.empty() && !members_of(arm).empty() ? label_of(members_of(arm).front())
                                                      : arm.name;
}

std::string label_of(code::FieldRef arm) {
  const code::TypeRef type = arm.type(arm->type);
  if (arm->name || !type->is_record() || type->count == 0) return arm.name();
  return label_of({arm.file, &arm.file->fields[type->first_field]});
}

/// Whether `inner` is `outer`'s first member, or that member's, and so on.
bool starts_with(const Member& outer, const std::string& inner) {
  return llvm::any_of(members_of(outer), [&](const Member& member) {
    return member.bit_offset == (outer.type.record ? 0 : outer.bit_offset) &&
           (member.type.canonical == inner || starts_with(member, inner));
  });
}

/// Longs whose number follows their width, so that they fill the same bytes on both sides.
bool holds_bitmap(const Member& user, const Member& kernel) {
  if (kernel.is_padding()) return false;
  if (!kernel.type.is_aggregate())
    return kernel.type.is_array() && user.type.element_bits == 32 && kernel.type.element_bits == 64;
  return llvm::any_of(llvm::zip(members_of(user), members_of(kernel)),
                      [](const auto& pair) { return std::apply(holds_bitmap, pair); });
}

Member element_of(Member array) {
  array.type.extents.clear();
  array.bit_size = array.type.element_bits;
  return array;
}

class Builder {
 public:
  Builder(const LayoutRequest& request, Choices& choices, Layout& layout, ObjectId region,
          const RegionUse& use)
      : request_(request), choices_(choices), layout_(layout), region_(region), use_(use) {}

  void build() {
    for (const RegionUse::Touch& touch : use_.touches) {
      const auto most = static_cast<std::int64_t>(
          std::min<std::uint64_t>(touch.move->size->high, symbolic::unbounded));
      touched_ = std::max(touched_, touch.offset + most);
    }
    std::map<std::int64_t, std::vector<const Sighting*>> by_offset;
    if (region_ == request_.argument) by_offset[0];
    std::set<const symbolic::Move*> plain;
    for (const Sighting& sighting : use_.sightings) {
      const bool is_used = sighting.view->is_accessed || sighting.copied;
      if (is_plain_bytes(sighting)) plain.insert(sighting.move);
      if (sighting.offset >= 0 && is_used) by_offset[sighting.offset].push_back(&sighting);
    }
    for (auto& [offset, sightings] : by_offset) {
      if (offset >= end_.native && !result_.is_open_array) add_open_bitmap(offset, sightings);
      std::erase_if(sightings, [&](const Sighting* it) {
        return plain.contains(it->move) && !it->view->type->is_public;
      });
      if (offset >= end_.native && !result_.is_open_array) add_records(offset, sightings);
    }
    if (result_.ends.empty()) return check_shifted();
    if (touched_ > result_.native_size() && !result_.is_open_array) add_payload();
    result_.is_alike =
        result_.native_size() == result_.compat_size() &&
        llvm::all_of(result_.cells, [](const Cell& cell) { return cell.native == cell.compat; });
    check_shifted();
    layout_.regions[region_] = std::move(result_);
  }

 private:
  /// In bytes.
  struct At {
    std::int64_t native = 0;
    std::int64_t compat = 0;
  };
  struct Option {
    Shape shape;
    std::vector<std::string> names;
    Term copied = nullptr;
  };
  struct Naming {
    std::string path;
    std::string holder;
    std::string member;
    bool is_padding = false;
    bool is_in_union = false;
  };

  void add_payload() {
    result_.payload = {end_.native, end_.compat};
    for (const Sighting& it : use_.sightings) {
      const code::TypeRef type = it.view->type;
      if (it.offset != 0 || type->kind != code::Type::Kind::Struct || type->size != touched_ ||
          type->count == 0)
        continue;
      const code::Field& last = type.file->fields_of(*type).back();
      const auto end = static_cast<std::int64_t>(last.bit_offset / 8 + type.type(last.type)->size);
      if (end >= end_.native && end_.native != end_.compat) result_.hole = {end, touched_ - end};
    }
  }

  void check_shifted() {
    for (const Sighting& sighting : use_.shifted) {
      const code::TypeRef type = sighting.view->type;
      if (!type || !type->is_wide || placed_.contains(type_name(type))) continue;
      const std::optional<Shape> shape = request_.programs.shape_of(type, request_.program);
      if (!shape || (type->is_record() && !means_alike(shape->user, shape->kernel)))
        layout_.unplaced = sighting.view;
    }
  }

  /// One for each type that is not a part of another.
  std::vector<Option> options_among(llvm::ArrayRef<const Sighting*> sightings, bool records_only) {
    const auto is_record = [](const Sighting* it) {
      const code::TypeRef type = it->view->type;
      // A union of the kernel's own is only room for whichever arm is used.
      return type->is_record() && (type->kind != code::Type::Kind::Union || type->is_public);
    };
    records_only |= llvm::any_of(sightings, is_record);
    std::vector<Option> options;
    for (const Sighting* sighting : sightings) {
      const code::TypeRef type = sighting->view->type;
      const bool holds_records =
          type->kind == code::Type::Kind::Array && type.type(type->element)->is_record();
      if (type->size == 0 ||
          (type->is_record() ? !is_record(sighting) : records_only && !holds_records) ||
          (!type->is_record() && !type->is_wide))
        continue;
      // The kernel may copy what it calls a public record into a larger one of its own.
      if (!type->is_public && type->is_record() && sighting->copied &&
          llvm::any_of(sightings, [&](const Sighting* it) {
            return it->view->type->is_public && it->view->type->is_record() &&
                   it->copied == sighting->copied && it->view->type->size < type->size &&
                   sighting->copied->is(type->size);
          }))
        continue;
      const std::string name = type_name(type);
      const auto known =
          llvm::find_if(options, [&](const Option& it) { return it.names.front() == name; });
      if (known != options.end()) {
        if (!known->copied || (sighting->copied && sighting->copied->high > known->copied->high))
          known->copied = sighting->copied;
        continue;
      }
      std::optional<Shape> shape = request_.programs.shape_of(type, request_.program);
      if (shape) options.push_back({std::move(*shape), {name}, sighting->copied});
      if (!shape) layout_.unplaced = sighting->view;
    }
    std::ranges::stable_sort(options, std::greater(),
                             [](const Option& it) { return it.shape.kernel_size(); });
    std::vector<Option> outermost;
    for (Option& option : options) {
      const Type& type = option.shape.kernel.type;
      const auto holder = llvm::find_if(outermost, [&](const Option& other) {
        return !type.is_aggregate() || starts_with(other.shape.kernel, type.canonical) ||
               (other.shape.kernel.type.is_array() &&
                other.shape.kernel.type.canonical == type.canonical) ||
               (means_alike(other.shape.user, other.shape.kernel) &&
                means_alike(option.shape.user, option.shape.kernel));
      });
      if (holder == outermost.end()) {
        outermost.push_back(std::move(option));
      } else {
        holder->names.push_back(option.names.front());
      }
    }
    return outermost;
  }

  Option& choose(std::vector<Option>& options, std::int64_t offset) {
    Option& chosen = options[choices_.choose(options.size())];
    if (options.size() == 1) return chosen;
    for (const Option& other : options) {
      layout_.has_chosen_twin |= chosen.shape.user_size() != chosen.shape.kernel_size() &&
                                 other.shape.kernel_size() == chosen.shape.user_size();
    }
    Fork& fork = layout_.forks.emplace_back(Fork{chosen.names, {}, region_, offset});
    for (const Option& other : options) {
      if (&other != &chosen) llvm::append_range(fork.others, other.names);
    }
    return chosen;
  }

  void add_records(std::int64_t offset, llvm::ArrayRef<const Sighting*> sightings) {
    const bool is_start = region_ == request_.argument && offset == 0;
    std::vector<Option> options = options_among(sightings, is_start && request_.counts_bytes);
    if (const std::optional<Shape>& declared = request_.declared; is_start && declared) {
      // A number often names another type than the one that is copied, such as a pointer to it.
      const bool is_outgrown = !options.empty() &&
                               options.front().shape.kernel_size() > declared->kernel_size() &&
                               touched_ > declared->kernel_size();
      const bool is_telling = declared->kernel.type.is_aggregate() ||
                              (options.empty() && declared->kernel.type.kind != TypeKind::Pointer &&
                               touched_ == declared->kernel_size() && use_.sightings.empty());
      if (is_telling && !is_outgrown) {
        const bool is_repeated =
            !options.empty() && options.front().shape.kernel_size() == declared->kernel_size();
        options = {{*declared, {}, is_repeated ? options.front().copied : nullptr}};
      }
    }
    if (options.empty()) return;
    add_repeated(choose(options, offset), offset);
  }

  /// On big-endian, a bitmap of a length that the code works out is not plain bytes.
  void add_open_bitmap(std::int64_t offset, llvm::ArrayRef<const Sighting*> sightings) {
    if (!request_.program.pair.kernel->big_endian) return;
    for (const Sighting* it : sightings) {
      const code::TypeRef type = it->view->type;
      const code::TypeRef word =
          type->kind == code::Type::Kind::Array ? type.type(type->element) : type;
      if (!is_plain_bytes(*it) || word->kind != code::Type::Kind::Integer || !word->is_wide)
        continue;
      std::optional<Shape> shape = request_.programs.shape_of(word, request_.program);
      if (!shape || !is_multiple(it->copied, word->size)) {
        layout_.unplaced = it->view;
        continue;
      }
      shape->user.type.extents = {2};
      shape->user.bit_size = shape->kernel.bit_size;
      shape->kernel.type.extents = {1};
      return add_repeated({*shape, {}, it->copied}, offset);
    }
  }

  void add_repeated(const Option& option, std::int64_t offset) {
    const Shape& shape = option.shape;
    std::int64_t count = 1;
    if (option.copied && shape.kernel_size() > 0 &&
        is_multiple(option.copied, shape.kernel_size())) {
      const bool is_open = !option.copied->is_constant();
      count = static_cast<std::int64_t>(std::min<std::uint64_t>(
          std::max<std::uint64_t>(option.copied->high / shape.kernel_size(), 1),
          is_open ? request_.elements : max_cells));
      result_.is_open_array =
          is_open && option.copied->high > static_cast<std::uint64_t>(count * shape.kernel_size());
    }
    if (means_alike(shape.user, shape.kernel) && end_.native == end_.compat) {
      count = 1;
      result_.is_open_array = false;
    }
    if (result_.ends.empty()) result_.shape = shape;
    type_ = shape.kernel.type.record && !shape.kernel.type.is_array()
                ? shape.kernel.type.record->name
                : shape.kernel.type.spelling;
    At at{offset, end_.compat + offset - end_.native};
    add_bytes({}, end_, offset - end_.native);
    for (std::int64_t i = 0; i < count && !layout_.is_too_large; ++i) {
      flexible_.reset();
      const std::size_t index = result_.ends.size();
      add(shape.user, shape.kernel, at, {index > 0 || count > 1 ? text("[{0}]", index) : ""});
      at = {at.native + shape.kernel_size(), at.compat + shape.user_size()};
      result_.ends.emplace_back(at.native, at.compat);
    }
    end_ = at;
    if (flexible_ && count == 1) add_flexible();
  }

  /// The elements of an array of unknown length start where it does, not where its record ends.
  void add_flexible() {
    auto [shape, at, naming] = *flexible_;
    if (touched_ <= result_.native_size()) return;
    end_ = at;
    if (means_alike(shape.user, shape.kernel)) return;
    const std::int64_t room =
        (touched_ - at.native + shape.kernel_size() - 1) / shape.kernel_size();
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

  Cell& add_cell(const Naming& naming, ByteSpan native, ByteSpan compat) {
    layout_.is_too_large |= result_.cells.size() > max_cells;
    Cell& cell = result_.cells.emplace_back(
        Cell{naming.path, type_, naming.holder, naming.member, native, compat});
    cell.is_padding = naming.is_padding;
    cell.is_in_union = naming.is_in_union;
    return cell;
  }

  void add_bytes(const Naming& naming, At at, std::int64_t size) {
    if (size > 0) add_cell(naming, {at.native, size}, {at.compat, size});
  }

  /// Plain bytes, in which the code may see a record.
  void add_room(const Naming& naming, At at, std::int64_t size) {
    std::map<std::int64_t, std::vector<const Sighting*>> inside;
    for (const Sighting& it : use_.sightings) {
      const code::TypeRef type = it.view->type;
      if (it.offset >= at.native && it.offset + type->size <= at.native + size &&
          type->is_record() && it.view->is_accessed && type->record_name && !it.is_copied_on &&
          !it.view->arm && !llvm::is_contained(open_, type_name(type))) {
        inside[it.offset].push_back(&it);
      }
    }
    for (const auto& [offset, sightings] : inside) {
      std::vector<Option> options = options_among(sightings, true);
      if (llvm::all_of(options, [&](const Option& it) {
            return means_alike(it.shape.user, it.shape.kernel);
          }))
        continue;
      const Shape& shape = choose(options, offset).shape;
      const std::int64_t before = offset - at.native;
      add_bytes(naming, at, before);
      add(shape.user, shape.kernel, {offset, at.compat + before}, naming);
      const std::int64_t used = before + shape.kernel_size();
      return add_room(naming, {at.native + used, at.compat + before + shape.user_size()},
                      size - used);
    }
    add_bytes(naming, at, size);
  }

  bool swaps_words(const Member& user, const Member& kernel) const {
    return request_.program.pair.kernel->big_endian && holds_bitmap(user, kernel);
  }

  bool means_alike(const Member& user, const Member& kernel) const {
    return is_laid_out_alike(user, kernel) && !swaps_words(user, kernel);
  }

  /// A bitmap's first 32 bits are the low half of the kernel's first long, which big-endian puts
  /// last.
  void add_bitmap(std::uint64_t words, At at, const Naming& naming) {
    for (std::int64_t place = 0; place < static_cast<std::int64_t>((words + 1) / 2 * 2); ++place) {
      const std::int64_t word = place ^ 1;
      if (word >= static_cast<std::int64_t>(words) || layout_.is_too_large) continue;
      Naming element = naming;
      element.path += text("[{0}]", word);
      add_cell(element, {at.native + 4 * place, 4}, {at.compat + 4 * word, 4}).is_number = true;
    }
  }

  /// `at` is where the two members start.
  void add(const Member& user, const Member& kernel, At at, const Naming& naming) {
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
      if (!result_.cells.empty())
        result_.cells.back().spare_bits = -(skipped + kernel.bit_size) % 8;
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
      for (std::uint64_t i = 0;
           i < std::min(user.type.element_count(), kernel.type.element_count()); ++i) {
        Naming element = naming;
        element.path += text("[{0}]", i);
        add(own, other,
            {at.native + bytes(i * other.bit_size), at.compat + bytes(i * own.bit_size)}, element);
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
    cell.has_slack =
        cell.native.size > cell.compat.size && cell.compat.offset + cell.native.size <= union_end_;
  }

  void add_member(const Member& user, const Member& kernel, const Member& own, const Member& other,
                  At at, Naming naming) {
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

  void add_struct(const Member& user, const Member& kernel, At at, const Naming& naming) {
    const std::vector<Member>& own = members_of(user);
    const std::vector<Member>& others = members_of(kernel);
    const auto namesake = [](const std::vector<Member>& members, const Member& member) {
      const auto found = llvm::find_if(
          members, [&](const Member& it) { return label_of(it) == label_of(member); });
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

  void add_union(const Member& user, const Member& kernel, At at, const Naming& naming) {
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
      add_room(naming, at, static_cast<std::int64_t>(arm.bit_size / 8));
    } else {
      add_member(user, kernel, own[chosen], arm, at, naming);
    }
    union_end_ = outer_end;
  }

  struct Flexible {
    Shape element;
    At at;
    Naming naming;
  };

  const LayoutRequest& request_;
  Choices& choices_;
  Layout& layout_;
  ObjectId region_;
  const RegionUse& use_;
  RegionLayout result_;
  std::int64_t touched_ = 0;
  At end_;
  std::string type_;
  std::optional<Flexible> flexible_;
  std::int64_t union_end_ = 0;
  std::vector<std::string> open_;
  std::set<std::string> placed_;
  std::map<std::string, std::size_t> arms_;
};

}  // namespace

std::size_t Choices::choose(std::size_t count) {
  if (count <= 1) return 0;
  if (next_ == digits_.size()) digits_.emplace_back(0, count);
  return std::min(digits_[next_++].first, count - 1);
}

bool Choices::advance() {
  digits_.resize(std::exchange(next_, 0));
  while (!digits_.empty() && ++digits_.back().first == digits_.back().second) digits_.pop_back();
  return !digits_.empty();
}

std::string arm_name(code::FieldRef arm) {
  return text("{0}/{1}", label_of(arm), arm.type(arm->record)->size);
}

std::string type_name(code::TypeRef type) {
  if (type->is_record() && !type->record_name)
    return text("{0}:{1}", type.string(type->place.file), type->place.line);
  return type.string(type->spelling);
}

Layout lay_out(const LayoutRequest& request, Choices& choices) {
  Layout layout;
  for (const auto& [region, use] : request.uses)
    Builder(request, choices, layout, region, use).build();
  return layout;
}

}  // namespace abiparity::audit
