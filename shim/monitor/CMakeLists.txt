# The pmu64 program: a folder for each command. It sees only the libraries' public headers.
find_path(PMU64_CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED DOC "Folder of CLI11's headers")
add_compile_options(-idirafter${PMU64_CLI11_INCLUDE_DIR})

pmu64_folder(common SOURCES sample_filter.cpp text_output.cpp utf8.cpp workload.cpp USES pmu64_profile)
pmu64_folder(info SOURCES info.cpp USES pmu64_common)
pmu64_folder(list SOURCES list.cpp USES pmu64_common)
pmu64_folder(stat
    SOURCES stat.cpp stat_counters.cpp stat_metric.cpp stat_runs.cpp stat_table.cpp
    USES pmu64_common)
pmu64_folder(run
    SOURCES call_filter.cpp caller.cpp counter_instructions.cpp lost_privileges.cpp mends.cpp run.cpp
            supervisor.cpp traced_call.cpp
    USES pmu64_common)
pmu64_folder(record SOURCES control.cpp output_file.cpp record.cpp USES pmu64_common)
pmu64_folder(script SOURCES sample_printer.cpp script.cpp script_fields.cpp USES pmu64_common)
pmu64_folder(top SOURCES hot_spots.cpp screen.cpp top.cpp USES pmu64_common)
pmu64_folder(exports SOURCES firefox.cpp pprof.cpp sample_table.cpp USES pmu64_common)
pmu64_find(pmu64_zlib zlib.h z)
if(TARGET pmu64_zlib)
  target_link_libraries(pmu64_exports PUBLIC pmu64_zlib)
  target_compile_definitions(pmu64_exports PRIVATE PMU64_HAS_ZLIB)
endif()
pmu64_folder(report
    SOURCES call_graph.cpp call_tree.cpp flame_graph.cpp report.cpp report_table.cpp
    USES pmu64_common pmu64_exports)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             report/flame_graph.html report/flame_graph.js)
file(READ report/flame_graph.html markup)
file(READ report/flame_graph.js script)
configure_file(report/flame_graph_assets.hpp.in flame_graph_assets.hpp @ONLY)
target_include_directories(pmu64_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

pmu64_folder(diff SOURCES diff.cpp USES pmu64_report)

if(TARGET pmu64_trace_libraries)
  pmu64_folder(trace
      SOURCES coresight_decoder.cpp crash_guard.cpp ini_file.cpp mapped_file.cpp snapshot.cpp
              trace.cpp
      USES pmu64_common pmu64_trace_libraries)
else()
  pmu64_folder(trace SOURCES trace_without_opencsd.cpp USES pmu64_common)
endif()

add_executable(pmu64_monitor main.cpp)
target_link_libraries(pmu64_monitor PRIVATE
    pmu64_common pmu64_diff pmu64_info pmu64_list pmu64_record pmu64_report pmu64_run pmu64_script pmu64_stat
    pmu64_exports pmu64_top pmu64_trace)
set_target_properties(pmu64_monitor PROPERTIES OUTPUT_NAME pmu64)

# Optimising these would speed up nothing that matters, and for CLI11 triple the build's time.
foreach(target pmu64_monitor pmu64_info pmu64_list pmu64_stat)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
