include("${CMAKE_CURRENT_LIST_DIR}/abiparityTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AbiparityCheck.cmake")
