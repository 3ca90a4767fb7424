target_sources(pmu64 PRIVATE branch_tracker.cpp instruction_range.cpp instruction_sampler.cpp)
