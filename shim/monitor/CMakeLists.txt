# The pmu64 program: a folder for each command. It sees only the libraries' public headers.
if(CMAKE_CROSSCOMPILING)
  set(opencsd_default OFF)
else()
  set(opencsd_default ON)
endif()
option(PMU64_WITH_OPENCSD "Build pmu64 trace (needs OpenCSD and inih)" ${opencsd_default})

pmu64_folder(common SOURCES text_output.cpp workload.cpp USES pmu64)
pmu64_folder(info SOURCES info.cpp USES pmu64_common)
pmu64_folder(stat SOURCES stat.cpp stat_table.cpp USES pmu64_common)
pmu64_folder(record
    SOURCES host_description.cpp output_file.cpp record.cpp running_tasks.cpp tracing_data.cpp
    USES pmu64_common)
pmu64_folder(script
    SOURCES sample_printer.cpp script.cpp script_fields.cpp task_table.cpp
    USES pmu64_common)

if(PMU64_WITH_OPENCSD)
  find_library(OPENCSD_C_LIBRARY opencsd_c_api REQUIRED DOC "Debian: libopencsd-dev")
  find_library(OPENCSD_LIBRARY opencsd REQUIRED DOC "Debian: libopencsd-dev")
  find_library(INIH_LIBRARY inih REQUIRED DOC "Debian: libinih-dev")
  pmu64_folder(trace
      SOURCES coresight_decoder.cpp crash_guard.cpp ini_file.cpp mapped_file.cpp snapshot.cpp
              trace.cpp
      USES pmu64_common ${OPENCSD_C_LIBRARY} ${OPENCSD_LIBRARY} ${INIH_LIBRARY})
else()
  pmu64_folder(trace SOURCES trace_without_opencsd.cpp USES pmu64_common)
endif()

add_executable(pmu64_monitor main.cpp)
target_link_libraries(pmu64_monitor PRIVATE
    pmu64_common pmu64_info pmu64_record pmu64_script pmu64_stat pmu64_trace)
set_target_properties(pmu64_monitor PROPERTIES OUTPUT_NAME pmu64)
# Optimising CLI11 would triple the build's time, and speed up nothing that matters.
target_compile_options(pmu64_monitor PRIVATE -O0)
