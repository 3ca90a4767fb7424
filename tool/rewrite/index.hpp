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

/// The side of a pair whose layouts stay: the 64-bit one, or else the kernel.
inline const Abi* kept_side(AbiPair pair) {
  return pair.user->long_bits > pair.kernel->long_bits ? pair.user : pair.kernel;
}

inline const Abi* moved_side(AbiPair pair) {
  return kept_side(pair) == pair.user ? pair.kernel : pair.user;
}

/// Finds declarations by subject. The interfaces must outlive it.
class Index {
 public:
  explicit Index(std::span<const Interface> interfaces) {
    for (const Interface& interface : interfaces) {
      for (const Unit& unit : interface.units) add(interface.abi, unit);
    }
  }

  RecordPtr record(const Abi* abi, const Subject& subject) const {
    return find(records_, {abi, subject.name, subject.file});
  }
  const Constant* constant(const Abi* abi, const Subject& subject) const {
    return find(constants_, {abi, subject.name, subject.file});
  }
  bool has_header(std::string_view name) const { return headers_.contains(name); }

 private:
  using Key = std::tuple<const Abi*, std::string_view, std::string_view>;

  void add(const Abi* abi, const Unit& unit) {
    headers_.insert(unit.header);
    for (const RecordPtr& record : unit.records) {
      records_.try_emplace({abi, record->name, record->location.file()}, record);
    }
    for (const Constant& constant : unit.constants) {
      constants_.try_emplace({abi, constant.name, constant.location.file()}, &constant);
    }
  }

  template <typename T>
  static T find(const std::map<Key, T>& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : found->second;
  }

  std::set<std::string_view> headers_;
  std::map<Key, RecordPtr> records_;
  std::map<Key, const Constant*> constants_;
};

}  // namespace abiparity
