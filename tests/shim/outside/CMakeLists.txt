# A user's project, in LANGUAGE alone. It fetches REPOSITORY if that is given, or finds an install.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(pmu64 GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(pmu64)
else()
  find_package(pmu64 1 REQUIRED)
endif()

add_executable(user ${SOURCE})
target_link_libraries(user PRIVATE pmu64::pmu64)
