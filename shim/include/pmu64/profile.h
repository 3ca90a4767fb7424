/* The C API of libpmu64-profile: samples with their stacks unwound and named, from a recording or
 * from a sampler that drains in the background. Statuses and messages are those of pmu64.h. */
#ifndef PMU64_PROFILE_H
#define PMU64_PROFILE_H

#include "pmu64.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Why a stack ends where it does. */
enum {
  PMU64_STACK_COMPLETE = 0,
  PMU64_STACK_COPY_TOO_SMALL = 1,
  PMU64_STACK_NO_UNWIND_INFORMATION = 2,
  PMU64_STACK_BAD_RETURN_ADDRESS = 3,
  PMU64_STACK_FRAMES_NOT_RECORDED = 4
};

/* A name that is not known is "". Names last until their handle is closed. */
typedef struct pmu64_location {
  pmu64_u64 address;
  pmu64_u64 file_offset;
  pmu64_u64 symbol_offset;
  const char* object;
  const char* symbol;
  uint32_t mode;
  uint32_t reserved;
} pmu64_location;

/* Valid only during the visitor's call. Later versions may add members at its end. */
typedef struct pmu64_resolved_sample {
  pmu64_sample sample;
  pmu64_location location;
  const char* command;
  const pmu64_location* stack; /* sample.frame_count of them, innermost first */
  uint32_t stack_end;          /* a PMU64_STACK_ value */
  uint32_t reserved;
} pmu64_resolved_sample;

typedef void pmu64_resolved_visitor(void* context, const pmu64_resolved_sample* sample);

/* Recordings. */

typedef struct pmu64_profile pmu64_profile;

pmu64_status pmu64_profile_open(const char* path, pmu64_profile** profile);
/* Null past the last event. */
const char* pmu64_profile_event_name(const pmu64_profile* profile, uint32_t index);
/* Once through the file. `symfs` and `kallsyms` are as in pmu64 report, or null. */
pmu64_status pmu64_profile_read(pmu64_profile* profile, const char* symfs, const char* kallsyms,
                                pmu64_resolved_visitor* visit, void* context);
/* After reading: what was lost, refused or cut short. Null past the last. */
const char* pmu64_profile_warning(const pmu64_profile* profile, uint32_t index);
void pmu64_profile_close(pmu64_profile* profile);

/* Sampling in the background. */

enum {
  PMU64_CALL_GRAPH_NONE = 0,
  PMU64_CALL_GRAPH_FP = 1,
  PMU64_CALL_GRAPH_DWARF = 2,
  PMU64_CALL_GRAPH_UNWOUND = 3 /* as pmu64 record -g */
};

/* A member left 0 takes its default, as do all if the options are null. */
typedef struct pmu64_background_options {
  pmu64_u64 period;
  pmu64_u64 frequency;
  uint32_t call_graph;  /* a PMU64_CALL_GRAPH_ value */
  uint32_t stack_bytes; /* to copy for PMU64_CALL_GRAPH_DWARF (8192) */
  pmu64_u64 reserved[3];
} pmu64_background_options;

typedef struct pmu64_background_sampler pmu64_background_sampler;

/* `visit` is called on another thread. Null events are cycles, or else cpu-clock. A null target is
 * the calling thread. */
pmu64_status pmu64_background_start(const char* events, const pmu64_target* target,
                                    const pmu64_background_options* options,
                                    pmu64_resolved_visitor* visit, void* context,
                                    pmu64_background_sampler** sampler);
/* Returns once every sample has been visited. */
pmu64_status pmu64_background_stop(pmu64_background_sampler* sampler);
/* After stopping. Null past the last. */
const char* pmu64_background_warning(const pmu64_background_sampler* sampler, uint32_t index);
/* Stops it first, if need be. */
void pmu64_background_close(pmu64_background_sampler* sampler);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
