# bench/shim/run builds libperf and links it with this.
add_library(pmu64_compare STATIC compare.cpp)
target_link_libraries(pmu64_compare PRIVATE pmu64)
