set(sources
    event_index.cpp
    features.cpp
    file_io.cpp
    input.cpp
    preamble.cpp
    reader.cpp
    time_order.cpp
    writer.cpp)
target_sources(pmu64 PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY pmu64 PROPERTIES UNITY_GROUP perfdata)
