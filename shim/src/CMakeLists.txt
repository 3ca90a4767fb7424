# libpmu64, which needs only the C and C++ runtimes.
pmu64_folder(system SOURCES file_io.cpp result.cpp system.cpp)
pmu64_folder(records
    SOURCES record.cpp registers.cpp sample.cpp sample_parts.cpp side_band.cpp
    USES pmu64_boost)
pmu64_folder(events
    SOURCES core_kinds.cpp count.cpp cpu_arrivals.cpp event.cpp event_spec.cpp generic_events.cpp
            group_opener.cpp kernel.cpp refusal.cpp sysfs_events.cpp target.cpp
    USES pmu64_records pmu64_system)
target_compile_definitions(pmu64_events PRIVATE PMU64_VERSION="${PROJECT_VERSION}")
pmu64_folder(counting SOURCES counters.cpp self_counter.cpp shared_counter.cpp USES pmu64_events)
pmu64_folder(sampling SOURCES overflow_sampler.cpp ring.cpp sampler.cpp USES pmu64_events)
pmu64_folder(perfdata
    SOURCES bookmarks.cpp deferred_callchains.cpp event_index.cpp features.cpp input.cpp
            preamble.cpp reader.cpp time_order.cpp writer.cpp
    USES pmu64_records pmu64_sampling pmu64_system)
pmu64_folder(instructions SOURCES branch_tracker.cpp instruction_range.cpp instruction_sampler.cpp)
pmu64_folder(c_api SOURCES c_api.cpp USES pmu64_counting pmu64_sampling)

pmu64_library(pmu64 system records events counting sampling perfdata instructions c_api)
add_library(pmu64::pmu64 ALIAS pmu64)
# Where users' build scripts have always found it.
set_target_properties(pmu64 PROPERTIES ARCHIVE_OUTPUT_DIRECTORY .. LIBRARY_OUTPUT_DIRECTORY ..)

if(NOT PMU64_BUILD_PROFILE)
  return()
endif()

# libpmu64-profile. Of libpmu64's folders it takes only inline helpers; the rest is the public API.
if(TARGET pmu64_profile_libraries)
  pmu64_folder(external
      SOURCES compression.cpp demangle.cpp dwarf_tables.cpp elf_file.cpp elf_symbols.cpp
              source_index.cpp tracepoint_formats.cpp vendor_events.cpp
      USES pmu64_system)
  target_link_libraries(pmu64_external PRIVATE pmu64_profile_libraries)
else()
  pmu64_folder(external SOURCES without_libraries.cpp)
endif()
pmu64_folder(host
    SOURCES host_description.cpp running_tasks.cpp thread_memory.cpp tracing_data.cpp vdso.cpp
    USES pmu64_system)
pmu64_folder(machine_code
    SOURCES arm_code_walk.cpp arm_exidx.cpp arm_functions.cpp arm_instruction.cpp calls.cpp
            x86_code_walk.cpp x86_instruction.cpp
    USES pmu64_external)
pmu64_folder(symbols
    SOURCES file_search.cpp kept_code.cpp namer.cpp object_store.cpp symbol_lists.cpp
            symbol_table.cpp task_records.cpp task_table.cpp
    USES pmu64_host pmu64_machine_code)
pmu64_folder(unwind SOURCES frame_rules.cpp machine_state.cpp unwinder.cpp USES pmu64_symbols)
pmu64_folder(resolving SOURCES omissions.cpp profile.cpp resolver.cpp USES pmu64_unwind)
pmu64_folder(recording
    SOURCES background_sampler.cpp callchain_writer.cpp event_setup.cpp live_programs.cpp
            mapped_programs.cpp off_cpu.cpp outer_stacks.cpp recent_records.cpp recorder.cpp
            recording_output.cpp ring_minder.cpp
    USES pmu64_host pmu64_unwind)
pmu64_folder(profile_c_api SOURCES profile_c_api.cpp USES pmu64_c_api)

pmu64_library(pmu64_profile
    external host machine_code symbols unwind resolving recording profile_c_api)
add_library(pmu64::profile ALIAS pmu64_profile)
target_link_libraries(pmu64_profile PUBLIC pmu64 PRIVATE ${pmu64_profile_libraries_files})
if(TARGET pmu64_profile_libraries AND pmu64_library_root)
  file(STRINGS ${pmu64_library_root}/include/elfutils/version.h is_192 REGEX "_ELFUTILS_VERSION[ \t]+192$")
  if(is_192)
    target_sources(pmu64_profile PRIVATE external/elfutils_192.cpp)
    # The libraries that ask for it come later on the linker's line.
    target_link_options(pmu64_profile INTERFACE LINKER:--undefined=eu_tsearch)
  endif()
endif()
set_target_properties(pmu64_profile PROPERTIES
    OUTPUT_NAME pmu64-profile
    EXPORT_NAME profile
    INSTALL_RPATH $ORIGIN
    ARCHIVE_OUTPUT_DIRECTORY ..
    LIBRARY_OUTPUT_DIRECTORY ..)
