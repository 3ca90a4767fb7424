set(uses input policy report run support)
abiparity_check_uses(cli "${uses}")
list(TRANSFORM uses PREPEND abiparity_)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(abiparity ${sources})
target_link_libraries(abiparity PRIVATE CLI11::CLI11 ${uses})
target_compile_definitions(abiparity PRIVATE ABIPARITY_VERSION="${PROJECT_VERSION}")
# Mostly CLI11, where build time counts for more than speed. Not -O0: the linker would give
# these files' copies of std::string's functions to Clang as well.
target_compile_options(abiparity PRIVATE -O1)
# Relocating Clang's tables at each start takes as long as parsing a header.
target_link_options(abiparity PRIVATE -no-pie)
