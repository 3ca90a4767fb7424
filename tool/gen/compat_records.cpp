#include "gen/compat_records.hpp"

#include "gen/c_names.hpp"

namespace abiparity {

const Record* time_record_in(const Record& record) {
  if (llvm::is_contained({"timeval", "timespec", "itimerval", "itimerspec", "timex", "utimbuf"},
                         llvm::StringRef(record.name).split(' ').second)) {
    return &record;
  }
  for (const Field& field : flatten(record)) {
    const RecordPtr& inner = field.member->type.record;
    if (const Record* found = inner ? time_record_in(*inner) : nullptr) return found;
  }
  return nullptr;
}

void CompatRecords::declare(const Record& user, const Record& native) {
  if (!declared_.insert(subject_of(native)).second) return;
  for (const Field& field : flatten(native)) {
    if (field.member->is_shadowed) shadowed.insert(field.member->name);
  }
  declare_inner(user.members, native.members);
  twins += "\n" + write_twin(user, native, shapes);
}

void CompatRecords::declare_inner(const std::vector<Member>& user,
                                  const std::vector<Member>& native) {
  for (const auto& [own, other] : pair_members(user, native)) {
    if (!own || !other) continue;
    declare_inner(own->members, other->members);
    if (own->type.record && other->type.record &&
        !shapes.is_verbatim(*own->type.record, *other->type.record)) {
      declare(*own->type.record, *other->type.record);
    }
  }
}

bool CompatRecords::convert(const Record& user, const Record& native, Ways ways) {
  const auto [known, is_new] = converted_.try_emplace({subject_of(native), ways}, false);
  if (!is_new) return known->second;
  Error error = add_converters(user, native, ways);
  known->second = !error;
  if (error) left.push_back({native.name, native.location, toString(std::move(error))});
  return known->second;
}

bool CompatRecords::was_asked_for(const Record& native) const {
  return converted_.contains({subject_of(native), Ways::Both});
}

Error CompatRecords::add_converters(const Record& user, const Record& native, Ways ways) {
  if (!is_c_record(native)) return fail("it is declared in C++, and converters are C");
  if (!shapes.can_name(native)) return fail("C has no name for it; give it a tag");
  if (user.is_union != native.is_union) return fail("it is a union on one side only");
  const bool is_from_header = shapes.options.kernel_dialect && !shapes.options.for_patch;
  if (const Record* hidden = is_from_header ? time_record_in(native) : nullptr) {
    return fail("kernel code has no '{0}', so it declares this record differently or not at all",
                hidden->name);
  }
  // The twin serves a converter written by hand as well.
  declare(user, native);
  for (const bool from_compat : {true, false}) {
    const auto& broken = shapes.options.broken_converters;
    const auto found = broken.find(shapes.converter_name(native, from_compat));
    if (found != broken.end()) return fail("they would not compile: {0}", found->second);
  }
  Expected<Converters> written = write_converters(user, native, shapes, ways);
  if (!written) return written.takeError();
  for (const MemberSides& call : written->calls) {
    if (convert(*call.user->type.record, *call.native->type.record, ways)) continue;
    return fail("its member '{0}' is a '{1}', which has none", call.native->name,
                call.native->type.record->name);
  }
  converters += written->code;
  return Error::success();
}

}  // namespace abiparity
