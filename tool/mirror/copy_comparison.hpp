// Compares one copy with one original, and finds the faults that are the copy's own. A member that
// has only moved with an earlier one is no fault, and neither is a faulty record inside.

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/facts/mirror.hpp"

namespace abiparity {

struct CopyFault {
  MirrorFault facts;
  Both<std::optional<Field>> fields;

  Level level() const;
};

struct CopyComparison {
  Both<RecordPtr> records;
  std::vector<CopyFault> faults;
  /// The records inside that are copies in their own right.
  std::vector<const CopyComparison*> inner;
  /// It has an error, or one of those has.
  bool is_broken = false;
  /// The path of a member that could not be compared, and else empty.
  std::string unread_member;
  bool is_too_large = false;

  /// Of the members that hold data: how many each side has, and how many pair up by name.
  Both<std::size_t> value_count;
  std::size_t named_alike = 0;
  /// It holds a string, a slice or the like, whose bytes mean nothing to a kernel.
  bool holds_managed_value = false;
};

/// Compares two records once, however many hold them.
class CopyComparer {
 public:
  explicit CopyComparer(bool big_endian) : big_endian_(big_endian) {}

  const CopyComparison& compare(const RecordPtr& copy, const RecordPtr& original);

 private:
  bool big_endian_;
  std::map<std::pair<const Record*, const Record*>, CopyComparison> known_;
};

}  // namespace abiparity
