// Looks a finding's subject up on any side. Fixes and generated code use it to get from a
// name back to its declaration.

#pragma once

#include <map>
#include <set>
#include <span>

#include "model/finding.hpp"

namespace abiparity {

/// What a finding is about: a name, and the SourceFile::name that declares it.
struct Subject {
  std::string name;
  std::string file;

  auto operator<=>(const Subject&) const = default;
};

inline Subject subject_of(const Finding& finding) {
  return {finding.subject, finding.subject_location.file()};
}

/// Finds declarations by subject. The interfaces must outlive it.
class DeclarationIndex {
 public:
  explicit DeclarationIndex(std::span<const Interface> interfaces) {
    for (const Interface& interface : interfaces) {
      for (const Unit& unit : interface.units) add(interface.side, unit);
    }
  }

  RecordPtr record(const SidePtr& side, const Subject& subject) const {
    return find(records_, {side.get(), subject.name, subject.file});
  }
  const Constant* constant(const SidePtr& side, const Subject& subject) const {
    return find(constants_, {side.get(), subject.name, subject.file});
  }

 private:
  using Key = std::tuple<const Side*, std::string_view, std::string_view>;

  void add(const SidePtr& side, const Unit& unit) {
    for (const RecordPtr& record : unit.records) {
      records_.try_emplace({side.get(), record->name, record->location.file()}, record);
    }
    for (const Constant& constant : unit.constants) {
      constants_.try_emplace({side.get(), constant.name, constant.location.file()}, &constant);
    }
  }

  template <typename T>
  static T find(const std::map<Key, T>& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : found->second;
  }

  std::map<Key, RecordPtr> records_;
  std::map<Key, const Constant*> constants_;
};

}  // namespace abiparity
