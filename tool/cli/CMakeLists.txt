add_executable(abiparity
  abis.cpp
  check.cpp
  drift.cpp
  dump.cpp
  explain.cpp
  fix.cpp
  gen.cpp
  input_options.cpp
  main.cpp
  output_options.cpp
  policy_options.cpp)
target_link_libraries(abiparity PRIVATE
  CLI11::CLI11
  abiparity_drift
  abiparity_drift_sides
  abiparity_extract
  abiparity_policy
  abiparity_report
  abiparity_rewrite
  abiparity_snapshot
  abiparity_rules)
target_compile_definitions(abiparity PRIVATE ABIPARITY_VERSION="${PROJECT_VERSION}")
# Mostly CLI11, where build time counts for more than speed. Not -O0: the linker would give
# these files' copies of std::string's functions to Clang as well.
target_compile_options(abiparity PRIVATE -O1)
# Relocating Clang's tables at each start takes as long as parsing a header.
target_link_options(abiparity PRIVATE -no-pie)
