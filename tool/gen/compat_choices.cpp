#include "gen/compat_choices.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "model/layout.hpp"

namespace abiparity {
namespace {

/// Follows "header.kind" through records with and without names, but into no array.
const Member* member_at(const std::vector<Member>& members, llvm::StringRef path) {
  const auto [name, rest] = path.split('.');
  for (const Member& member : members) {
    if (member.name.empty()) {
      if (const Member* inner = member_at(member.members, path)) return inner;
    } else if (member.name == name && !member.type.is_array()) {
      if (name == path) return &member;
      return member_at(member.type.record ? member.type.record->members : member.members, rest);
    }
  }
  return nullptr;
}

std::string name_of_view(const Member& view) {
  return view.name.empty() && !view.members.empty() ? name_of_view(view.members[0]) : view.name;
}

bool is_counted(const CompatChoice& choice) { return !choice.count.empty() && choice.count != "0"; }

}  // namespace

bool is_view_named(const Member& view, const std::string& name) {
  if (!view.name.empty()) return view.name == name;
  return llvm::any_of(view.members,
                      [&](const Member& inner) { return is_view_named(inner, name); });
}

Error refuse(const CompatChoice& choice, const std::string& reason) {
  return fail("{0}:{1}: {2}", choice.location.path(), choice.location.line, reason);
}

CompatChoices::CompatChoices(const Record& record, const std::vector<CompatChoice>& all)
    : record_(record) {
  for (const CompatChoice& choice : all) {
    if (choice.record == record.name) choices_.push_back(&choice);
  }
  paths_[nullptr] = "";
  for (const Field& field : flatten(record)) paths_[field.member] = field.path;
}

Error CompatChoices::check() const {
  for (const CompatChoice* choice : choices_) {
    const auto entry =
        llvm::find_if(paths_, [&](const auto& known) { return known.second == choice->member; });
    if (entry == paths_.end())
      return refuse(*choice, text("it has no member '{0}'", choice->member));
    const Member* member = entry->first;
    if (of(member) != choice) return refuse(*choice, "an earlier entry answers the same question");
    const bool is_union = member ? member->type.kind == TypeKind::Union : record_.is_union;
    const bool is_flexible = member && member->type.is_flexible();
    if (choice->count.empty() ? !is_union || is_flexible : !is_flexible) {
      return refuse(*choice, text("'{0}' is not a {1}", member ? choice->member : record_.name,
                                  choice->count.empty() ? "union" : "flexible array"));
    }
    const std::string& number = is_counted(*choice) ? choice->count : choice->tag;
    if (number.empty()) continue;
    const Member* found = member_at(record_.members, number);
    if (!found || (found->type.kind != TypeKind::Integer && found->type.kind != TypeKind::Enum)) {
      return refuse(*choice, text("it has no integer member '{0}' outside an array", number));
    }
  }
  return Error::success();
}

const CompatChoice* CompatChoices::of(const Member* member) const {
  const auto path = paths_.find(member);
  if (path == paths_.end()) return nullptr;
  const auto choice = std::ranges::find(choices_, path->second, &CompatChoice::member);
  return choice == choices_.end() ? nullptr : *choice;
}

bool CompatChoices::has_count() const {
  return llvm::any_of(choices_, [](const CompatChoice* choice) { return is_counted(*choice); });
}

std::string CompatChoices::entry_for(const Member* member) const {
  std::string entry = text("\n  compat:\n    - record: {0}", record_.name);
  return member ? entry + text("\n      member: \"{0}\"", paths_.at(member)) : entry;
}

Expected<std::string> CompatChoices::count_of(const Member& array) const {
  if (const CompatChoice* choice = of(&array)) return is_counted(*choice) ? choice->count : "";
  if (!paths_.contains(&array)) return refuse_count(array);
  return fail(
      "say in the spec how many elements '{0}' has:{1}\n"
      "      count: MEMBER   # or 0, to convert only the fixed part",
      paths_.at(&array), entry_for(&array));
}

Error CompatChoices::refuse_count(const Member& array) const {
  return fail("the flexible array '{0}' lies in a union or an array, so it cannot be counted",
              array.name);
}

Error CompatChoices::ask_for_view(const Member* holder, const std::vector<Member>& views) const {
  std::vector<std::string> names;
  llvm::transform(views, std::back_inserter(names), name_of_view);
  const std::string list = llvm::join(names, ", ");
  if (!paths_.contains(holder)) {
    return fail("a union of {0} lies inside a union of another record; give that one the choice",
                list);
  }
  return fail(
      "say in the spec which member of {0} is in use:{1}\n"
      "      use: MEMBER   # one of {2}; or give 'tag' and 'cases'",
      holder ? "the union '" + paths_.at(holder) + "'" : "the union", entry_for(holder), list);
}

}  // namespace abiparity
