abiparity_add_part(rules
  SOURCES arch_constants.cpp check.cpp constants.cpp implicit_padding.cpp ioctls.cpp
          member_placement.cpp member_presence.cpp member_shape.cpp narrow_words.cpp
          pair_check.cpp record_comparison.cpp tail_padding.cpp twins.cpp
  USES compare)
