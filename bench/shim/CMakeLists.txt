# bench/shim/run builds libperf and links it with this.
add_library(pmu64_compare STATIC compare.cpp)
target_link_libraries(pmu64_compare PRIVATE pmu64)
# As for the peer: otherwise where a loop happens to lie moves its speed by a fifth.
target_compile_options(pmu64_compare PRIVATE -falign-loops=64)
