#include "audit/kernel/program_view.hpp"

#include <llvm/Support/MathExtras.h>

#include "model/padding.hpp"
#include "read/read.hpp"

namespace abiparity::audit {
namespace {

using Kind = code::Type::Kind;
using Width = code::Type::Width;

bool is_i386(const Abi& abi) { return abi.name == "i386"; }

Member member_of(const Type& type) {
  return {.bit_size = type.element_bits * type.element_count(), .type = type};
}

void shift(std::vector<Member>& members, std::uint64_t bits) {
  for (Member& member : members) {
    member.bit_offset += bits;
    shift(member.members, bits);
  }
}

}  // namespace

const ProgramView::Header& ProgramView::header(const std::string& path, const Abi& abi) {
  if (const auto known = headers_.find({path, &abi}); known != headers_.end()) return known->second;
  std::vector<SidePtr> sides;
  for (const AbiPair& pair : pairs_) {
    for (const Abi* side : {pair.user, pair.kernel}) {
      if (!headers_.try_emplace({path, side}).second) continue;
      sides.push_back(std::make_shared<const Side>(
          Side{.label = side->name, .abi = side, .source = HeaderFiles{.paths = {path}}}));
    }
  }
  auto interfaces = read_sides(sides, {.jobs = 1});
  if (!interfaces) {
    consumeError(interfaces.takeError());
    return headers_[{path, &abi}];
  }
  for (const Interface& interface : *interfaces) {
    Header& header = headers_[{path, &interface.abi()}];
    for (const Unit& unit : interface.units) {
      for (const RecordPtr& record : unit.records) header.records[record->name] = record;
      for (const Constant& constant : unit.constants) {
        if (constant.validity == Validity::Valid) header.constants[constant.name] = constant;
      }
    }
  }
  return headers_[{path, &abi}];
}

std::string ProgramView::header_of(code::ConstantRef constant) {
  const code::Id file = constant->definition.file;
  return llvm::is_contained(constant.file->public_headers, file) ? constant.string(file) : "";
}

RecordPtr ProgramView::from_header(code::TypeRef type, const Abi& abi) {
  if (!type->is_public || !type->record_name) return nullptr;
  return header(type.string(type->place.file), abi).records.lookup(type.string(type->record_name));
}

Shape ProgramView::shape_of(const Type& user, const Type& kernel) {
  return {member_of(user), member_of(kernel), /*is_from_header=*/true};
}

Shape ProgramView::shape_of(code::TypeRef type, AbiPair pair) {
  Shape shape{lay_out(type, pair.user), lay_out(type, nullptr)};
  // A header can name members differently for the kernel, and both sides must name them alike.
  const RecordPtr wide = from_header(type, *pair.kernel);
  shape.is_from_header = wide && from_header(type, *pair.user);
  if (shape.is_from_header && wide->size == type->size) shape.kernel.type.record = wide;
  return shape;
}

RecordPtr ProgramView::kernel_record(code::TypeRef type) {
  return type && type->is_record() ? lay_out(type, nullptr).type.record : nullptr;
}

Member ProgramView::lay_out(code::TypeRef type, const Abi* abi) {
  Member result{.align = type->align};
  if (type->kind == Kind::Array) {
    result = lay_out(type.type(type->element), abi);
    result.type.extents.insert(result.type.extents.begin(), type->count);
  } else if (type->is_record()) {
    RecordPtr record = abi ? from_header(type, *abi) : nullptr;
    if (!record) {
      Record made{.name = type.string(type->record_name),
                  .is_union = type->kind == Kind::Union,
                  .location = locate_(*type.file, type->place)};
      lay_out_fields(type, abi, made);
      record = std::make_shared<const Record>(std::move(made));
    }
    result.align = record->align;
    result.type = {.canonical = record->name,
                   .kind = record->is_union ? TypeKind::Union : TypeKind::Struct,
                   .element_bits = record->size * 8,
                   .record = record->name.empty() ? nullptr : record};
    if (record->name.empty()) result.members = record->members;
  } else {
    const bool shrinks = abi && (type->kind == Kind::Pointer || type->width == Width::Long ||
                                 (type->width == Width::KernelLong && abi->name != "x32"));
    const std::uint64_t size = shrinks ? 4 : type->size;
    if (abi) result.align = std::clamp<std::uint64_t>(size, 1, is_i386(*abi) ? 4 : 8);
    if (type->stated_align) result.align = type->stated_align;
    result.type = {.canonical = type.string(type->spelling),
                   .kind = type->kind == Kind::Pointer ? TypeKind::Pointer : TypeKind::Integer,
                   .is_signed = type->is_signed,
                   .element_bits = size * 8};
  }
  result.type.spelling = type.string(type->spelling);
  result.bit_size = result.type.element_bits * result.type.element_count();
  return result;
}

void ProgramView::lay_out_fields(code::TypeRef type, const Abi* abi, Record& record) {
  std::uint64_t end = 0;
  record.align = std::max(type->stated_align, 1U);
  for (const code::Field& field : type.file->fields_of(*type)) {
    Member member = lay_out(type.type(field.type), abi);
    member.name = type.string(field.name);
    member.location = locate_(*type.file, field.place);
    if (field.packing) member.align = std::min<std::uint64_t>(member.align, field.packing);
    member.align = std::max<std::uint64_t>(member.align, field.stated_align);
    const std::uint64_t start = record.is_union ? 0 : end;
    member.bit_offset = llvm::alignTo(start, member.align * 8);
    if (field.bit_width) {
      const bool fits = start % (member.align * 8) + field.bit_width <= member.bit_size;
      if (fits || field.packing) member.bit_offset = start;
      member.bit_size = field.bit_width;
      member.is_bit_field = true;
    }
    if (!abi) member.bit_offset = field.bit_offset;
    shift(member.members, member.bit_offset);
    end = std::max(end, member.bit_end());
    record.align = std::max(record.align, member.align);
    if (!member.name.empty() || member.type.is_aggregate())
      record.members.push_back(std::move(member));
  }
  mark_padding(record.members);
  record.size = abi ? llvm::alignTo(llvm::divideCeil(end, 8), record.align) : type->size;
}

}  // namespace abiparity::audit
