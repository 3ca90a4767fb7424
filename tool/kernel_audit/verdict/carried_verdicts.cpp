#include "kernel_audit/verdict/carried_verdicts.hpp"

#include <set>

#include "kernel_audit/entries/owner.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

/// A member, and where it starts in the outermost record, in bits.
struct Placed {
  const Member& member;
  std::uint64_t start = 0;

  const std::vector<Member>& parts() const { return members_of(member); }
  Placed part(const Member& inner) const {
    return {inner, start + inner.bit_offset - (member.type.record ? 0 : member.bit_offset)};
  }
  ByteSpan bytes() const {
    return {static_cast<std::int64_t>(start / 8),
            static_cast<std::int64_t>((member.bit_size + 7) / 8)};
  }
};

struct Mismatch {
  std::string path;
  ByteSpan user;
  ByteSpan kernel;
};

/// A member without a name adds nothing.
std::string path_to(const std::string& holder, const std::string& member) {
  return holder + (holder.empty() || member.empty() ? "" : ".") + member;
}

/// The first member for which `counts` holds, and that lies elsewhere or has another size.
std::optional<Mismatch> first_mismatch(
    Placed user, Placed kernel, const std::string& path,
    llvm::function_ref<bool(const std::string&, ByteSpan)> counts) {
  const Type& type = kernel.member.type;
  const Mismatch whole{path, user.bytes(), kernel.bytes()};
  if (!type.is_aggregate() || !user.member.type.is_aggregate()) {
    const bool is_alike =
        user.start == kernel.start && is_laid_out_alike(user.member, kernel.member);
    return is_alike || !counts(path, whole.kernel) ? std::nullopt : std::optional(whole);
  }
  for (const auto& [index, other] : llvm::enumerate(kernel.parts())) {
    if (other.is_padding()) continue;
    const std::string inner = path_to(path, other.name);
    const bool is_in_step = index < user.parts().size() && user.parts()[index].name == other.name;
    const auto own = is_in_step ? user.parts().begin() + static_cast<std::ptrdiff_t>(index)
                                : std::ranges::find(user.parts(), other.name, &Member::name);
    if (own == user.parts().end()) {
      if (counts(inner, kernel.part(other).bytes()))
        return Mismatch{inner, {}, kernel.part(other).bytes()};
      continue;
    }
    if (auto found = first_mismatch(user.part(*own), kernel.part(other), inner, counts))
      return found;
  }
  const bool has_other_stride = type.is_array() && type.element_count() != 1 &&
                                type.element_bits != user.member.type.element_bits;
  if (!has_other_stride || !counts(path, whole.kernel)) return std::nullopt;
  const auto second = [](const Placed& array) {
    const auto size = static_cast<std::int64_t>(array.member.type.element_bits / 8);
    return ByteSpan{array.bytes().offset + size, size};
  };
  return Mismatch{path + "[1]", second(user), second(kernel)};
}

/// Whether one path is the other, or leads into it.
bool overlap(llvm::StringRef one, llvm::StringRef other) {
  if (one.size() > other.size()) std::swap(one, other);
  return one.empty() ||
         (other.consume_front(one) && (other.empty() || other[0] == '.' || other[0] == '['));
}

/// A record of the file that has the program's layout for the kernel.
code::TypeRef twin_in(const code::File& file, const Shape& shape, ProgramView& programs) {
  const std::vector<Member>& members = Placed{shape.user}.parts();
  for (const code::Type& entry : file.types) {
    const code::TypeRef type{&file, &entry};
    if (!entry.is_record() || entry.count == 0 || members.empty() ||
        entry.size != shape.user_size() ||
        file.strings[file.fields[entry.first_field].name] != members.front().name)
      continue;
    if (!first_mismatch({programs.as_in_kernel(type)}, {shape.user}, "",
                        [](auto&, auto) { return true; }))
      return type;
  }
  return {};
}

/// The arms of the record's unions that point to a record of the kernel's, and so serve only the
/// kernel's own callers.
void add_kernels_arms(code::TypeRef type, const std::string& path, std::set<std::string>& arms) {
  for (const code::Field& field : type.file->fields_of(*type)) {
    const std::string& name = type.string(field.name);
    const std::string inner = path_to(path, name);
    const code::TypeRef own = type.type(field.type);
    const code::TypeRef pointee = pointee_of(*type.file, field.type);
    if (type->kind == code::Type::Kind::Union && pointee && !own->is_user_address &&
        owner_of(pointee) == Owner::Kernel)
      arms.insert(inner);
    add_kernels_arms(own, inner, arms);
  }
}

/// For a record that differs: whether the kernel may have code for the program's layout.
bool may_be_converted(const Carried& record, code::SymbolRef function, const Shape& shape,
                      ProgramView& programs,
                      llvm::function_ref<std::vector<const code::File*>()> translators) {
  const code::File& home = *function.file;
  if (record.has_narrow_form) return true;
  if (llvm::none_of(own_functions(home), asks_width)) return false;
  if (twin_in(home, shape, programs)) return true;
  // Memory is mapped by one call and used by others, so the caller's width says nothing.
  if (record.kind == CallKind::Mapping) {
    return llvm::any_of(home.fields, [&](const code::Field& field) {
      return field.is_read && llvm::StringRef(home.strings[field.name]).contains("compat_mmap");
    });
  }
  return (function->is_function && asks_width(function)) ||
         llvm::any_of(translators(), [&](const code::File* file) {
           return bool{twin_in(*file, shape, programs)};
         });
}

}  // namespace

CarriedVerdict judge_carried(const Carried& record, ProgramView& programs, Program program,
                             bool is_in_tree,
                             llvm::function_ref<std::vector<const code::File*>()> translators) {
  const code::TypeRef type = record.type;
  CarriedVerdict verdict{{.kind = record.kind, .type = type.string(type->spelling)},
                         &record.uses.front()};
  CallFacts& facts = verdict.facts;
  if (!type->is_wide) return verdict;
  const std::optional<Shape> shape = programs.shape_of(type, program);
  if (!shape) {
    facts.cause = CallCause::UnknownLayout;
    return verdict;
  }
  const auto use_of = [&](const std::string& path) {
    return llvm::find_if(record.uses,
                         [&](const Carried::Use& it) { return overlap(it.path, path); });
  };
  std::set<std::string> kernels_arms;
  add_kernels_arms(type, "", kernels_arms);
  const std::optional<Mismatch> moved = first_mismatch(
      {shape->user}, {shape->kernel}, "", [&](const std::string& path, ByteSpan bytes) {
        return use_of(path) != record.uses.end() && !kernels_arms.contains(path) &&
               (!record.bytes || bytes.offset < record.bytes);
      });
  const bool is_shorter = shape->user_size() < shape->kernel_size();
  const bool is_refused = is_shorter && record.is_size_checked;
  if (!moved && !is_refused && !(is_shorter && record.is_followed)) return verdict;
  if (record.is_converted) {
    facts.cause = CallCause::Converted;
    return verdict;
  }

  // What is sent lies somewhere behind a record of the kernel's own. And Linux gives programs a
  // header for what it maps, so any other record may only lie beside that.
  const bool is_mapped = record.kind == CallKind::Mapping;
  if (owner_of(type) == Owner::Kernel ||
      (is_mapped && is_in_tree && owner_of(type) != Owner::Programs)) {
    facts.cause = is_mapped ? CallCause::LostMapping : CallCause::UnknownLayout;
    return verdict;
  }

  facts.cause = is_refused ? CallCause::RecordRefused : CallCause::Unconverted;
  facts.user_record = shape->user.type.record;
  facts.kernel_record = shape->kernel.type.record;
  facts.is_outward = record.is_outward;
  const Mismatch shown = moved && !is_refused
                             ? *moved
                             : Mismatch{"", {0, shape->user_size()}, {0, shape->kernel_size()}};
  facts.member = shown.path;
  facts.user_bytes = shown.user;
  facts.kernel_bytes = shown.kernel;
  const std::string& place = shown.path.empty() ? facts.type : shown.path;
  facts.witness =
      shown.user.offset == shown.kernel.offset
          ? Witness{{}, Witness::Shows::Size, place, shown.kernel.size, shown.user.size}
          : Witness{{}, Witness::Shows::Offset, place, shown.kernel.offset, shown.user.offset};
  if (const auto use = use_of(shown.path); use != record.uses.end()) verdict.use = &*use;
  if (may_be_converted(record, verdict.use->function, *shape, programs, translators)) {
    facts = {.cause = is_mapped ? CallCause::ChosenLayout : CallCause::UnprovenConverter,
             .kind = facts.kind,
             .type = facts.type};
  }
  return verdict;
}

}  // namespace abiparity::audit
