// Collects the twins and converters of one pair, each once and after those that it needs.
// `gen compat` and the patches of `audit` both get theirs here.

#pragma once

#include "gen/compat_shape.hpp"
#include "model/declaration_index.hpp"

namespace abiparity {

class CompatRecords {
 public:
  CompatRecords(SidePair pair, const CompatOptions& options) : shapes(std::move(pair), options) {}

  CompatShapes shapes;
  /// The caller may take the code out as it grows.
  std::string twins;
  std::string converters;
  /// Members whose names are macros too.
  std::set<std::string> shadowed;
  std::vector<Unconverted> left;

  void declare(const Record& user, const Record& native);
  /// Whether the record has these converters afterwards. If not, `left` says why.
  bool convert(const Record& user, const Record& native, Ways ways = Ways::Both);
  bool was_asked_for(const Record& native) const;

 private:
  void declare_inner(const std::vector<Member>& user, const std::vector<Member>& native);
  Error add_converters(const Record& user, const Record& native, Ways ways);

  std::set<Subject> declared_;
  std::map<std::pair<Subject, Ways>, bool> converted_;
};

inline Subject subject_of(const Record& record) { return {record.name, record.location.file()}; }

/// Linux hides the records that are built on time_t from its own code, and so all that hold them.
/// Null if there is none in this one.
const Record* time_record_in(const Record& record);

}  // namespace abiparity
