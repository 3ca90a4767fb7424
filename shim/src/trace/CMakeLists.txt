set(sources branch_tracker.cpp instruction_range.cpp instruction_sampler.cpp)
target_sources(pmu64 PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY pmu64 PROPERTIES UNITY_GROUP trace)
