abiparity_add_part(rewrite
  SOURCES asserts.cpp attach.cpp c_names.cpp changes.cpp compat.cpp compat_choices.cpp
          compat_convert.cpp compat_shape.cpp compat_twin.cpp declaration.cpp draft.cpp header_style.cpp
          member_uses.cpp mend.cpp patch.cpp plan_conditionals.cpp plan_constant.cpp
          plan_record.cpp propose.cpp tokens.cpp
  USES extract policy rules)
