/* Counts a block of code. Usage: example_count_c [EVENTS] */
#include <inttypes.h>
#include <pmu64/pmu64.h>
#include <stdio.h>

enum { most_events = 16 };
static volatile char memory[8 << 20];

static int fail(void) {
  fputs(pmu64_error_message(), stderr);
  fputc('\n', stderr);
  return 1;
}

int main(int argc, char** argv) {
  const char* events = argc > 1 ? argv[1] : "task-clock,page-faults";
  pmu64_counters* counters = NULL;
  pmu64_count counts[most_events];

  if (pmu64_counters_start(events, NULL, &counters) != PMU64_OK) return fail();
  for (size_t i = 0; i < sizeof memory; i += 64) memory[i] = 1;
  if (pmu64_counters_read(counters, counts, most_events) != PMU64_OK) return fail();

  for (uint32_t event = 0; event < pmu64_counters_size(counters); ++event) {
    printf("%" PRIu64 " %s\n", counts[event].value, pmu64_counters_name(counters, event));
  }
  pmu64_counters_close(counters);
  return 0;
}
