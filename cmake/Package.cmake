set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The abiparity project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks that headers mean the same to 32-bit and 64-bit code")
set(CPACK_PACKAGE_DESCRIPTION
    "abiparity compares C and C++ headers across ABIs and versions, and mends them.
pmu64 is a perf_event library and monitor with only fixed-width types.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages/headers.txt headers REGEX "^lib")
# The lists leave GCC's version to the system.
execute_process(COMMAND g++ -dumpversion OUTPUT_VARIABLE gcc OUTPUT_STRIP_TRAILING_WHITESPACE)
list(TRANSFORM headers REPLACE @gcc@ "${gcc}")
list(JOIN headers ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
