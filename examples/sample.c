/* Samples this thread once a millisecond, and prints where it was. */
#include <inttypes.h>
#include <pmu64/pmu64.h>
#include <stdio.h>

static int fail(void) {
  fputs(pmu64_error_message(), stderr);
  fputc('\n', stderr);
  return 1;
}

static void print_sample(void* samples, const pmu64_sample* sample, const pmu64_frame* frames,
                         const uint64_t* values) {
  (void)frames;
  (void)values;
  printf("0x%" PRIx64 " %s\n", sample->ip, sample->mode == PMU64_MODE_KERNEL ? "kernel" : "user");
  ++*(uint32_t*)samples;
}

int main(void) {
  const pmu64_sampler_options options = {.period = 1000000};
  pmu64_sampler* sampler = NULL;
  if (pmu64_sampler_start("cpu-clock", NULL, &options, &sampler) != PMU64_OK) return fail();

  uint32_t samples = 0;
  while (samples < 20) {
    for (volatile int round = 0; round < 1000000; ++round) continue;
    if (pmu64_sampler_drain(sampler, print_sample, &samples) != PMU64_OK) return fail();
  }

  printf("%" PRIu32 " samples, %" PRIu64 " lost\n", samples, pmu64_sampler_lost(sampler));
  pmu64_sampler_close(sampler);
  return 0;
}
