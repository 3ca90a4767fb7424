#include "kernel_audit/verdict/layout.hpp"

#include "kernel_audit/verdict/layout_builder.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Term;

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
  const code::TypeRef element = code::element_of(type);
  if (element->kind == code::Type::Kind::Integer)
    return !element->is_signed && !is_counted(sighting.copied);
  if (!type->is_record() || type->count == 0 || is_multiple(sighting.copied, type->size))
    return false;
  const code::TypeRef first = type.type(type.file->fields_of(*type).front().type);
  return first->kind == code::Type::Kind::Array && first.type(first->element)->size == 1;
}

/// Whether `inner` is `outer`'s first member, or that member's, and so on.
bool starts_with(const Member& outer, const std::string& inner) {
  return llvm::any_of(members_of(outer), [&](const Member& member) {
    return member.bit_offset == (outer.type.record ? 0 : outer.bit_offset) &&
           (member.type.canonical == inner || starts_with(member, inner));
  });
}

}  // namespace

std::optional<Shape> LayoutBuilder::shape_of(code::TypeRef type) {
  layout_.types.push_back(type);
  return request_.programs.shape_of(type, request_.program);
}

void LayoutBuilder::build() {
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

void LayoutBuilder::add_payload() {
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

void LayoutBuilder::check_shifted() {
  for (const Sighting& sighting : use_.shifted) {
    const code::TypeRef type = sighting.view->type;
    if (!type || !type->is_wide || placed_.contains(type_name(type))) continue;
    const std::optional<Shape> shape = shape_of(type);
    if (!shape || (type->is_record() && !means_alike(shape->user, shape->kernel)))
      layout_.unplaced = sighting.view;
  }
}

/// One for each type that is not a part of another.
std::vector<LayoutBuilder::Option> LayoutBuilder::options_among(
    llvm::ArrayRef<const Sighting*> sightings, bool records_only) {
  const auto is_record = [](const Sighting* it) {
    const code::TypeRef type = it->view->type;
    // A union of the kernel's own is only room for whichever arm is used.
    return type->is_record() && (type->kind != code::Type::Kind::Union || type->is_public);
  };
  records_only |= llvm::any_of(sightings, is_record);
  std::vector<Option> options;
  for (const Sighting* sighting : sightings) {
    const code::TypeRef type = sighting->view->type;
    const bool holds_records = code::element_of(type)->is_record();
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
    // One of its own is only room if the program's pointer is typed and the copy counts in that
    // type.
    if (!type->is_public && sighting->copied && llvm::any_of(sightings, [&](const Sighting* it) {
          return it->view->object == region_ && it->view->type->is_public &&
                 it->copied == sighting->copied && !it->copied->is_constant() &&
                 is_multiple(it->copied, it->view->type->size);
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
    std::optional<Shape> shape = shape_of(type);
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

LayoutBuilder::Option& LayoutBuilder::choose(std::vector<Option>& options, std::int64_t offset) {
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

void LayoutBuilder::add_records(std::int64_t offset, llvm::ArrayRef<const Sighting*> sightings) {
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
void LayoutBuilder::add_open_bitmap(std::int64_t offset,
                                    llvm::ArrayRef<const Sighting*> sightings) {
  if (!request_.program.pair.kernel->big_endian) return;
  for (const Sighting* it : sightings) {
    const code::TypeRef type = it->view->type;
    const code::TypeRef word = code::element_of(type);
    if (!is_plain_bytes(*it) || word->kind != code::Type::Kind::Integer || !word->is_wide) continue;
    std::optional<Shape> shape = shape_of(word);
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

void LayoutBuilder::add_repeated(const Option& option, std::int64_t offset) {
  const Shape& shape = option.shape;
  std::int64_t count = 1;
  if (option.copied && shape.kernel_size() > 0 && is_multiple(option.copied, shape.kernel_size())) {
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
  const std::string earlier =
      std::exchange(type_, shape.kernel.type.record && !shape.kernel.type.is_array()
                               ? shape.kernel.type.record->name
                               : shape.kernel.type.spelling);
  At at{offset, end_.compat + offset - end_.native};
  add_bytes({}, end_, offset - end_.native);
  for (std::int64_t i = 0; i < count && !layout_.is_too_large; ++i) {
    flexible_.reset();
    const std::size_t index = result_.ends.size();
    add(shape.user, shape.kernel, at, {earlier == type_ || count > 1 ? text("[{0}]", index) : ""});
    at = {at.native + shape.kernel_size(), at.compat + shape.user_size()};
    result_.ends.emplace_back(at.native, at.compat);
  }
  end_ = at;
  if (flexible_ && count == 1) add_flexible();
}

/// Plain bytes, in which the code may see a record.
void LayoutBuilder::add_room(const Naming& naming, At at, std::int64_t size) {
  std::map<std::int64_t, std::vector<const Sighting*>> inside;
  for (const Sighting& it : use_.sightings) {
    const code::TypeRef type = it.view->type;
    if (it.offset >= at.native && it.offset + type->size <= at.native + size && type->is_record() &&
        type->record_name && (it.is_copied_on ? type->is_public : it.view->is_accessed) &&
        !it.view->arm && !llvm::is_contained(open_, type_name(type))) {
      inside[it.offset].push_back(&it);
    }
  }
  for (const auto& [offset, sightings] : inside) {
    std::vector<Option> options = options_among(sightings, true);
    if (llvm::all_of(options,
                     [&](const Option& it) { return means_alike(it.shape.user, it.shape.kernel); }))
      continue;
    const Option& chosen = choose(options, offset);
    const Shape& shape = chosen.shape;
    const std::int64_t before = offset - at.native;
    add_bytes(naming, at, before);
    // A record that is only room would be found within itself again.
    open_.push_back(chosen.names.front());
    add(shape.user, shape.kernel, {offset, at.compat + before}, naming);
    open_.pop_back();
    const std::int64_t used = before + shape.kernel_size();
    return add_room(naming, {at.native + used, at.compat + before + shape.user_size()},
                    size - used);
  }
  add_bytes(naming, at, size);
}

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

std::string type_name(code::TypeRef type) {
  if (type->is_record() && !type->record_name)
    return text("{0}:{1}", type.string(type->place.file), type->place.line);
  return type.string(type->spelling);
}

Layout lay_out(const LayoutRequest& request, Choices& choices) {
  Layout layout;
  for (const auto& [region, use] : request.uses)
    LayoutBuilder(request, choices, layout, region, use).build();
  return layout;
}

}  // namespace abiparity::audit
