// Works out one diagnosis. diagnosis.cpp finds the member and the line, and doubts.cpp holds the
// reasons for which a difference proves nothing.

#pragma once

#include "kernel_audit/verdict/diagnosis.hpp"

namespace abiparity::audit {

class Doctor {
 public:
  Doctor(const Replay& replay, const Difference& difference)
      : replay_(replay),
        world_(replay.world),
        model_(replay.model),
        layout_(replay.reading.layout),
        difference_(difference),
        native_uses_(region_uses(world_, replay.native)),
        compat_uses_(region_uses(world_, replay.compat)),
        facts_(result_.facts),
        native_(difference.native),
        compat_(difference.compat) {}

  Diagnosis diagnose();

 private:
  Diagnosis conclude(CallCause cause, symbolic::Where where) {
    facts_.cause = cause;
    result_.where = where;
    return result_;
  }
  bool is_natives(const symbolic::Step& step) const {
    return std::ranges::count(replay_.native.replayed, step.node, &symbolic::Step::node) > 0;
  }
  std::pair<symbolic::ObjectId, const Cell*> cell_in(symbolic::Term read) {
    return cell_of(world_, layout_, read->a, read->offset());
  }

  // diagnosis.cpp
  void find_pointer();
  bool find_parting();
  std::pair<symbolic::Term, symbolic::Term> narrowest(symbolic::Term one, symbolic::Term other);
  void find_culprit(bool has_parted);
  void prefer_displaced_pointer();
  bool is_untouched(const Cell& cell);
  symbolic::Where last_own_step();
  symbolic::Where copy_site();
  symbolic::Where store_site();
  symbolic::Where last_branch();
  const Register* culprits_register();
  Diagnosis explain();
  Diagnosis explain_acceptance();
  bool has_wrong_sign();
  bool arrives_whole();

  // doubts.cpp
  Diagnosis unless_in_doubt(Diagnosis found);
  Diagnosis doubt(const std::string& callee, symbolic::Where where);
  bool comes_from_program();
  bool is_idle();
  bool is_in_unfilled_arm();
  bool is_taken_as_raw();
  const symbolic::Step* own_reckoning();
  bool is_by_design();
  const symbolic::Event* native_check();
  const symbolic::Step* own_test_of_state();
  bool is_placed_by_program(symbolic::ObjectId id);
  bool picks_own_elements();
  bool are_tests_of_room(symbolic::Term native, symbolic::Term compat);
  bool is_artefact();

  const Replay& replay_;
  symbolic::World& world_;
  symbolic::Model& model_;
  const Layout& layout_;
  const Difference& difference_;
  RegionUses native_uses_;
  RegionUses compat_uses_;
  Diagnosis result_;
  CallFacts& facts_;
  /// The two values that differ, and what they are made of.
  symbolic::Term native_;
  symbolic::Term compat_;
  Reads native_reads_;
  Reads compat_reads_;
  llvm::SmallVector<symbolic::Term> only_native_;
  bool is_stray_ = false;
  bool has_parted_ = false;
  /// The input that arrives wrongly, and whether it arrives at all.
  symbolic::Term culprit_ = nullptr;
  bool is_missing_ = false;
  symbolic::ObjectId region_{UINT32_MAX};
  const Cell* cell_ = nullptr;
};

}  // namespace abiparity::audit
