/* Profiles this thread in the background, and counts the samples below one function. */
#include <pmu64/profile.h>
#include <stdio.h>
#include <string.h>

struct totals {
  unsigned samples;
  unsigned below_work;
};

__attribute__((noinline)) void work(void) {
  for (volatile int step = 0; step < 20000000;) step = step + 1;
}

static void count(void* context, const pmu64_resolved_sample* resolved) {
  struct totals* totals = context;
  ++totals->samples;
  for (uint32_t frame = 0; frame < resolved->sample.frame_count; ++frame) {
    if (strcmp(resolved->stack[frame].symbol, "work") == 0) ++totals->below_work;
  }
}

int main(void) {
  struct totals totals = {0, 0};
  const pmu64_background_options options = {.frequency = 1000,
                                            .call_graph = PMU64_CALL_GRAPH_DWARF};
  pmu64_background_sampler* sampler = NULL;
  pmu64_status status =
      pmu64_background_start("cpu-clock:u", NULL, &options, count, &totals, &sampler);
  if (status == PMU64_OK) {
    work();
    status = pmu64_background_stop(sampler);
  }
  pmu64_background_close(sampler);
  if (status != PMU64_OK) {
    fprintf(stderr, "%s\n", pmu64_error_message());
    return 1;
  }
  printf("%u of %u samples are below work()\n", totals.below_work, totals.samples);
  return 0;
}
