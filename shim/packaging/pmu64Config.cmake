include("${CMAKE_CURRENT_LIST_DIR}/pmu64Targets.cmake")
