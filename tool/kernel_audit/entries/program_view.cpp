#include "kernel_audit/entries/program_view.hpp"

#include "input/system_headers.hpp"
#include "model/padding.hpp"
#include "read/read.hpp"

namespace abiparity::audit {
namespace {

using Kind = code::Type::Kind;

Member wrapped(const Type& type) {
  return {.bit_size = type.element_bits * type.element_count(), .type = type};
}

Member wrapped(const RecordPtr& record) {
  return wrapped(Type{.spelling = record->name,
                      .canonical = record->name,
                      .kind = record->is_union ? TypeKind::Union : TypeKind::Struct,
                      .element_bits = record->size * 8,
                      .record = record});
}

/// A socket's address is kept in a record whose members only give it size and alignment, and a
/// payload may be declared as pointers for the same reason. A System V message's text is declared
/// as one byte.
bool is_only_room(const Member& member) {
  const Type& type = member.type;
  return (type.record && type.record->name.ends_with("sockaddr_storage")) ||
         member.name == "mtext" ||
         (type.is_flexible() && type.kind == TypeKind::Pointer && member.name == "data");
}

bool holds_room(const Member& member) {
  return is_only_room(member) || llvm::any_of(members_of(member), holds_room);
}

/// The same, with plain bytes for all that is only room.
Member with_plain_room(Member member) {
  Type& type = member.type;
  if (is_only_room(member)) {
    if (member.bit_size == 8) member.bit_size = 0;
    type = {.spelling = type.spelling,
            .canonical = "unsigned char",
            .kind = TypeKind::Integer,
            .element_bits = 8,
            .extents = {member.bit_size / 8}};
  } else if (type.record && holds_room(member)) {
    Record record = *type.record;
    for (Member& part : record.members) part = with_plain_room(std::move(part));
    type.record = std::make_shared<const Record>(std::move(record));
  }
  for (Member& part : member.members) part = with_plain_room(std::move(part));
  return member;
}

Shape with_plain_room(Member user, Member kernel) {
  return {with_plain_room(std::move(user)), with_plain_room(std::move(kernel))};
}

void shift(std::vector<Member>& members, std::uint64_t bits) {
  for (Member& member : members) {
    member.bit_offset += bits;
    shift(member.members, bits);
  }
}

}  // namespace

bool is_laid_out_alike(const Member& user, const Member& kernel) {
  if (user.bit_size != kernel.bit_size) return false;
  if (!user.type.is_aggregate() || !kernel.type.is_aggregate()) {
    // Longs that fill the same bytes on both sides are a bitmap, or room.
    return user.type.is_aggregate() == kernel.type.is_aggregate() &&
           (user.type.element_bits == kernel.type.element_bits || user.is_bit_field ||
            user.bit_size > 0);
  }
  if (user.type.element_bits != kernel.type.element_bits) return false;
  const auto& own = members_of(user);
  const auto& other = members_of(kernel);
  const std::uint64_t own_start = user.type.record ? 0 : user.bit_offset;
  const std::uint64_t other_start = kernel.type.record ? 0 : kernel.bit_offset;
  return std::ranges::equal(own, other, [&](const Member& one, const Member& another) {
    return one.bit_offset - own_start == another.bit_offset - other_start &&
           is_laid_out_alike(one, another);
  });
}

const ProgramView::Header& ProgramView::header(const std::string& path) {
  return header(path, pairs_.front().kernel, false);
}

const ProgramView::Header& ProgramView::header(const std::string& path, const Abi* abi,
                                               bool has_wide_time) {
  if (const auto known = headers_.find({path, abi, has_wide_time}); known != headers_.end())
    return known->second;
  static const FileSystemPtr files = with_resources(llvm::vfs::getRealFileSystem());
  std::vector<SidePtr> sides;
  std::vector<Header*> read;
  const auto add_side = [&](const Abi* side, bool is_wide, std::vector<std::string> flags) {
    const auto [entry, is_new] = headers_.try_emplace({path, side, is_wide});
    if (!is_new) return;
    read.push_back(&entry->second);
    sides.push_back(
        std::make_shared<const Side>(Side{.label = side->name,
                                          .abi = side,
                                          .flags = std::move(flags),
                                          .source = HeaderFiles{.paths = {path}, .files = files}}));
  };
  for (const AbiPair& pair : pairs_) {
    add_side(pair.kernel, false, {});
    add_side(pair.user, false, user_flags_);
    std::vector<std::string> wide{"-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"};
    llvm::append_range(wide, user_flags_);
    add_side(pair.user, true, std::move(wide));
  }
  if (auto interfaces = read_sides(sides, {.jobs = 1, .with_variants = false})) {
    for (const auto& [interface, own] : llvm::zip(*interfaces, read)) {
      for (const Unit& unit : interface.units) {
        for (const RecordPtr& record : unit.records) own->records[record->name] = record;
        for (const Constant& constant : unit.constants) {
          if (constant.validity == Validity::Valid) own->constants[constant.name] = constant;
        }
      }
    }
  } else {
    consumeError(interfaces.takeError());
  }
  return headers_[{path, abi, has_wide_time}];
}

std::string ProgramView::header_of(code::ConstantRef constant) {
  const code::Id file = constant->definition.file;
  return llvm::is_contained(constant.file->public_headers, file) ? constant.string(file) : "";
}

const Constant* ProgramView::constant(const std::string& path, const std::string& name,
                                      Program program) {
  const auto find = [&](bool has_wide_time) -> const Constant* {
    const auto& constants = header(path, program.pair.user, has_wide_time).constants;
    const auto found = constants.find(name);
    return found == constants.end() ? nullptr : &found->second;
  };
  const Constant* own = find(program.has_wide_time);
  if (const Constant* other = find(!program.has_wide_time); own && other) {
    met_time_ |= own->value != other->value ||
                 !std::ranges::equal(own->measures, other->measures,
                                     [](const Type& one, const Type& another) {
                                       return is_laid_out_alike(wrapped(one), wrapped(another));
                                     });
  }
  return own;
}

Shape ProgramView::shape_of(const Type& user, const Type& kernel) {
  return with_plain_room(wrapped(user), wrapped(kernel));
}

std::optional<Shape> ProgramView::from_header(code::TypeRef type, Program program) {
  if (type->kind == Kind::Array) {
    std::optional<Shape> shape = from_header(type.type(type->element), program);
    const std::optional<std::int64_t> own_count =
        shape ? value_of(*type.file, type->count_formula, type->count, program) : std::nullopt;
    if (!own_count) return std::nullopt;
    for (const auto& [side, count] : {std::pair<Member*, std::uint64_t>(&shape->user, *own_count),
                                      {&shape->kernel, type->count}}) {
      side->type.extents.insert(side->type.extents.begin(), count);
      side->bit_size *= count;
    }
    return shape;
  }
  if (!type->is_public || !type->record_name) return std::nullopt;
  const auto find = [&](const Abi* abi, bool has_wide_time) {
    return header(type.string(type->place.file), abi, has_wide_time)
        .records.lookup(type.string(type->record_name));
  };
  const RecordPtr wide = find(program.pair.kernel, false);
  const RecordPtr own = find(program.pair.user, program.has_wide_time);
  if (!wide || !own || wide->size != type->size) return std::nullopt;
  const RecordPtr other = find(program.pair.user, !program.has_wide_time);
  met_time_ |= other && !is_laid_out_alike(wrapped(own), wrapped(other));
  return with_plain_room(wrapped(own), wrapped(wide));
}

std::optional<Shape> ProgramView::shape_of(code::TypeRef type, Program program) {
  if (const auto own = stand_ins_.find(type.string(type->record_name)); own != stand_ins_.end()) {
    const Member byte = wrapped(Type{.kind = TypeKind::Integer, .element_bits = 8});
    return own->second ? Shape{as_in_kernel(own->second), as_in_kernel(type)} : Shape{byte, byte};
  }
  if (std::optional<Shape> shape = from_header(type, program)) return shape;
  const code::TypeRef own = on_programs_branches(type, program);
  if (!type->is_wide && !own->is_wide) return Shape{as_in_kernel(own), as_in_kernel(type)};
  const code::TypeRef placed = laid_out(own, program);
  if (!placed) return std::nullopt;
  return with_plain_room(member_of(own, placed), as_in_kernel(type));
}

Member ProgramView::member_of(code::TypeRef named, code::TypeRef placed) {
  Member result{.align = placed->align};
  if (named->kind == Kind::Array) {
    result = member_of(named.type(named->element), placed.type(placed->element));
    result.type.extents.insert(result.type.extents.begin(), placed->count);
  } else if (named->is_record()) {
    Record record{.name = named.string(named->record_name),
                  .is_union = named->kind == Kind::Union,
                  .size = placed->size,
                  .align = placed->align,
                  .location = locator_.brief(*named.file, named->place)};
    for (const auto& [field, laid] :
         llvm::zip(named.file->fields_of(*named), placed.file->fields_of(*placed))) {
      Member member = member_of(named.type(field.type), placed.type(laid.type));
      member.name = named.string(field.name);
      member.location = locator_.brief(*named.file, field.place);
      member.bit_offset = laid.bit_offset;
      member.is_bit_field = field.bit_width > 0;
      if (member.is_bit_field) member.bit_size = laid.bit_width;
      shift(member.members, member.bit_offset);
      if (!member.name.empty() || member.type.is_aggregate())
        record.members.push_back(std::move(member));
    }
    mark_padding(record.members);
    result.type = {.canonical = record.name,
                   .kind = record.is_union ? TypeKind::Union : TypeKind::Struct,
                   .element_bits = record.size * 8};
    if (record.name.empty()) {
      result.members = std::move(record.members);
    } else {
      result.type.record = std::make_shared<const Record>(std::move(record));
    }
  } else {
    result.type = {.canonical = named.string(named->spelling),
                   .kind = named->kind == Kind::Pointer ? TypeKind::Pointer : TypeKind::Integer,
                   .is_signed = named->is_signed,
                   .element_bits = std::uint64_t{placed->size} * 8};
  }
  result.type.spelling = named.string(named->spelling);
  result.bit_size = result.type.element_bits * result.type.element_count();
  return result;
}

}  // namespace abiparity::audit
