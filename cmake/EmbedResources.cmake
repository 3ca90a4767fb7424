# Script mode: writes OUTPUT, a C++ source that holds each NAME=PATH of FILES as a resource.
set(arrays "")
set(entries "")
set(index 0)
foreach(entry IN LISTS FILES)
  string(REGEX MATCH "^([^=]*)=(.*)$" _ "${entry}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND arrays "constexpr char file${index}[] = \"${escaped}\";\n")
  string(APPEND entries "{\"${name}\", {file${index}, sizeof file${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"abi/resources.hpp\"
namespace abiparity {
${arrays}constexpr Resource table[] = {
${entries}};
std::span<const Resource> resources() { return table; }
}
")
