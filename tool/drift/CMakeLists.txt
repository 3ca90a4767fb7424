abiparity_add_part(drift
  SOURCES constant_changes.cpp drift.cpp fingerprints.cpp matching.cpp member_verdicts.cpp
          name_words.cpp new_mismatches.cpp presence_changes.cpp record_changes.cpp shifts.cpp
          slots.cpp value_verdicts.cpp
  USES rules)
# Apart, so that the verdicts link without Clang.
abiparity_add_part(drift_sides SOURCES sides.cpp USES extract snapshot)
