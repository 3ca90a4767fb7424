if(CMAKE_CROSSCOMPILING)
  set(opencsd_default OFF)
else()
  set(opencsd_default ON)
endif()
option(PMU64_WITH_OPENCSD "Build pmu64 trace (needs OpenCSD and inih)" ${opencsd_default})

set(sources
    host_description.cpp
    output_file.cpp
    record.cpp
    running_tasks.cpp
    sample_printer.cpp
    script.cpp
    script_fields.cpp
    task_table.cpp
    text_output.cpp
    tracing_data.cpp)

if(PMU64_WITH_OPENCSD)
  find_library(OPENCSD_C_LIBRARY opencsd_c_api REQUIRED DOC "Debian: libopencsd-dev")
  find_library(OPENCSD_LIBRARY opencsd REQUIRED DOC "Debian: libopencsd-dev")
  find_library(INIH_LIBRARY inih REQUIRED DOC "Debian: libinih-dev")
  target_link_libraries(pmu64_monitor PRIVATE ${OPENCSD_C_LIBRARY} ${OPENCSD_LIBRARY} ${INIH_LIBRARY})
  list(APPEND sources coresight_decoder.cpp crash_guard.cpp ini_file.cpp mapped_file.cpp
                      snapshot.cpp trace.cpp)
else()
  list(APPEND sources trace_without_opencsd.cpp)
endif()

target_sources(pmu64_monitor PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY pmu64_monitor
                            PROPERTIES UNITY_GROUP profile)
