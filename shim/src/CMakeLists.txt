# libpmu64, which needs only the C and C++ runtimes.
pmu64_folder(system SOURCES file_io.cpp result.cpp system.cpp)
pmu64_folder(records
    SOURCES record.cpp registers.cpp sample.cpp sample_parts.cpp side_band.cpp
    USES pmu64_boost)
pmu64_folder(events
    SOURCES count.cpp event.cpp event_spec.cpp generic_events.cpp group_opener.cpp kernel.cpp
            refusal.cpp sysfs_events.cpp target.cpp
    USES pmu64_records pmu64_system)
target_compile_definitions(pmu64_events PRIVATE PMU64_VERSION="${PROJECT_VERSION}")
pmu64_folder(counting SOURCES counters.cpp self_counter.cpp shared_counter.cpp USES pmu64_events)
pmu64_folder(sampling SOURCES overflow_sampler.cpp ring.cpp sampler.cpp USES pmu64_events)
pmu64_folder(perfdata
    SOURCES event_index.cpp features.cpp input.cpp preamble.cpp reader.cpp time_order.cpp writer.cpp
    USES pmu64_records pmu64_sampling pmu64_system)
pmu64_folder(instructions SOURCES branch_tracker.cpp instruction_range.cpp instruction_sampler.cpp)
pmu64_folder(c_api SOURCES c_api.cpp USES pmu64_counting pmu64_sampling)

pmu64_library(pmu64 system records events counting sampling perfdata instructions c_api)
add_library(pmu64::pmu64 ALIAS pmu64)
# Where users' build scripts have always found it.
set_target_properties(pmu64 PROPERTIES ARCHIVE_OUTPUT_DIRECTORY .. LIBRARY_OUTPUT_DIRECTORY ..)
