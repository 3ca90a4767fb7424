add_executable(abiparity
  abis.cpp
  check.cpp
  explain.cpp
  input_options.cpp
  main.cpp
  output_options.cpp)
target_link_libraries(abiparity PRIVATE
  CLI11::CLI11
  abiparity_extract
  abiparity_report
  abiparity_rules)
target_compile_definitions(abiparity PRIVATE ABIPARITY_VERSION="${PROJECT_VERSION}")
target_precompile_headers(abiparity PRIVATE <CLI/CLI.hpp> <llvm/Support/FormatVariadic.h>)
# Wiring only: optimising CLI11 again in each file would double the build for nothing.
target_compile_options(abiparity PRIVATE -O0)
