/* monitor.c on libpmu64, which does the ring, the head's halves and the byte order. */
#include <inttypes.h>
#include <pmu64/pmu64.h>
#include <stdio.h>
#include <unistd.h>

static void keep_address(void* where, const pmu64_sample* sample, const pmu64_frame* frames,
                         const uint64_t* values) {
  (void)frames;
  (void)values;
  *(uint64_t*)where = sample->ip;
}

int main(void) {
  const pmu64_sampler_options options = {.period = 1000000};
  pmu64_sampler* sampler = NULL;
  pmu64_status status = pmu64_sampler_start("cpu-clock:k", NULL, &options, &sampler);
  uint64_t where = 0;
  while (status == PMU64_OK && where == 0) {
    getppid();
    status = pmu64_sampler_drain(sampler, keep_address, &where);
  }
  if (status != PMU64_OK) {
    fprintf(stderr, "%s\n", pmu64_error_message());
    return 1;
  }
  printf("0x%" PRIx64 "\n", where);
  pmu64_sampler_close(sampler);
  return 0;
}
