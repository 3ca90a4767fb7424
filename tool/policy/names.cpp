#include "policy/names.hpp"

#include <llvm/ADT/DenseSet.h>

#include "model/layout.hpp"
#include "support/glob.hpp"

namespace abiparity {
namespace {

void apply_to_record(const std::vector<NameClaim>& claims, const RecordPtr& record,
                     llvm::DenseSet<const Record*>& seen) {
  if (!record || !seen.insert(record.get()).second) return;
  for (const Field& field : flatten(*record)) {
    apply_to_record(claims, field.member->type.record, seen);
    for (const NameClaim& claim : claims) {
      if (!matches(claim.record, record->name) && !matches(claim.record, bare_name(record->name)))
        continue;
      for (const auto& [pattern, purpose] : claim.members) {
        // Records are shared, and so const to all who hold them. None has been judged yet.
        if (matches(pattern, field.path)) const_cast<Member*>(field.member)->purpose = purpose;
      }
    }
  }
}

}  // namespace

void apply_names(const std::vector<NameClaim>& claims, std::vector<Interface>& interfaces) {
  if (claims.empty()) return;
  llvm::DenseSet<const Record*> seen;
  for (Interface& interface : interfaces) {
    for (Unit* each : interface.all_units()) {
      Unit& unit = *each;
      for (const RecordPtr& record : unit.records) apply_to_record(claims, record, seen);
      for (Constant& constant : unit.constants) {
        for (const Type& type : constant.measures) apply_to_record(claims, type.record, seen);
        for (const NameClaim& claim : claims) {
          for (const auto& [pattern, role] : claim.constants) {
            if (matches(pattern, constant.name)) constant.role = role;
          }
        }
      }
    }
  }
}

}  // namespace abiparity
