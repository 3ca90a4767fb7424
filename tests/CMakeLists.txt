# Built from Debian's source, so that cross targets and sanitizers get their own copy.
set(GOOGLETEST_SOURCE /usr/src/googletest/googletest CACHE PATH "GoogleTest's source folder")
add_library(gtest_main STATIC ${GOOGLETEST_SOURCE}/src/gtest-all.cc
                              ${GOOGLETEST_SOURCE}/src/gtest_main.cc)
target_include_directories(gtest_main SYSTEM PUBLIC ${GOOGLETEST_SOURCE}/include
                                             PRIVATE ${GOOGLETEST_SOURCE})
target_compile_options(gtest_main PRIVATE -O0 -w)
find_package(Threads REQUIRED)
target_link_libraries(gtest_main PUBLIC Threads::Threads)

if(ABIPARITY_BUILD_TOOL)
  add_subdirectory(tool)
endif()
if(PMU64_BUILD_LIBRARY)
  add_subdirectory(shim)
endif()
