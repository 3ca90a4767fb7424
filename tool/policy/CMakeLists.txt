abiparity_add_part(
  policy
  SOURCES baseline.cpp baseline_json.cpp comment_waivers.cpp matching.cpp policy.cpp roles.cpp
          spec.cpp spec_yaml.cpp user_file.cpp
  USES abi model)
