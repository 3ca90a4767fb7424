/* Reads a counter around a loop, without a system call where the kernel allows. */
#include <inttypes.h>
#include <pmu64/pmu64.h>
#include <stdio.h>

static int fail(void) {
  fputs(pmu64_error_message(), stderr);
  fputc('\n', stderr);
  return 1;
}

int main(void) {
  const char* event = "instructions:u";
  pmu64_self_counter* counter = NULL;
  pmu64_status status = pmu64_self_counter_open(event, &counter);
  if (status == PMU64_NOT_SUPPORTED) {
    event = "task-clock";
    status = pmu64_self_counter_open(event, &counter);
  }
  if (status != PMU64_OK) return fail();

  pmu64_count before;
  pmu64_count after;
  uint32_t method = 0;
  if (pmu64_self_counter_read(counter, &before, NULL) != PMU64_OK) return fail();
  for (volatile int round = 0; round < 100000; ++round) continue;
  if (pmu64_self_counter_read(counter, &after, &method) != PMU64_OK) return fail();

  printf("%" PRIu64 " %s by %s\n", after.raw - before.raw, event, pmu64_read_method_name(method));
  pmu64_self_counter_close(counter);
  return 0;
}
