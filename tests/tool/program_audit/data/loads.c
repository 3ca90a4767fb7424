/* A line that ends in "=> LEVEL RULE" must have that finding, and no other line may have one.
   "on ABI" names the only user's ABI that has it. */
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

struct regs { __u64 abi, words[8]; };
struct clock { volatile __u32 sequence; volatile __u64 ticks; };
#define ONCE(x) (*(volatile __typeof__(x) *)&(x))
#define ONCE_BY_UNION(x) ({ union { __typeof__(x) value; char bytes[1]; } u; copy(&(x), u.bytes, sizeof(x)); u.value; })
void copy(const volatile void *, void *, int);
int next_bit(const unsigned long *, int);
void use(uint64_t);

void words(struct regs *r, struct perf_event_attr *attr, uint64_t *any) {
  use(((unsigned long *)r->words)[2]); // => error words-as-longs
  void *opaque = &r->words[1];
  size_t *sizes = opaque; // => error words-as-longs
  unsigned long own[8];
  memcpy(own, r->words, sizeof own); // => error words-as-longs
  use(*(long *)any); // => warning words-as-longs
  next_bit((unsigned long *)&attr->sample_regs_user, 0); // => error words-as-longs on ppc
  use(((uint32_t *)r->words)[2]);
  use(((char *)r->words)[2]);
}

void torn(struct perf_event_mmap_page *page, struct clock *clock) {
  use(page->data_head); // => error torn-load
  use(ONCE(page->aux_head)); // => error torn-load
  use(ONCE_BY_UNION(page->data_head)); // => error torn-load
  volatile __u64 *head = &page->data_head;
  while (page->data_tail != *head) use(0); // => error torn-load
  use(clock->ticks); // => warning torn-load
  use(__atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE)); // => note torn-load on ppc
  use(page->data_tail);
  use((uint32_t)page->data_head);
  use(page->data_head & 0xffff);
}
uint64_t read_twice(struct perf_event_mmap_page *page) {
  uint64_t first, second;
  do {
    first = ONCE(page->data_head);
    second = ONCE(page->data_head);
  } while (first != second);
  return first;
}
uint64_t under_a_sequence_count(struct clock *clock) {
  uint32_t before;
  uint64_t ticks;
  do {
    before = clock->sequence;
    ticks = clock->ticks;
  } while (clock->sequence != before);
  return ticks;
}

struct reading { __u64 value, enabled; };
void received(struct perf_event_header *header, struct reading *r, int fd, const char *text) {
  use(*(unsigned long *)(header + 1)); // => error words-as-longs
  use(((unsigned long *)r)[1]); // => error words-as-longs
  sscanf(text, "%lx", &r->value); // => error words-as-longs
  sscanf(text, "%llx", &r->value);
  unsigned long id;
  ioctl(fd, PERF_EVENT_IOC_ID, &id); // => warning words-as-longs
  ioctl(fd, PERF_EVENT_IOC_PERIOD, &id); // => warning words-as-longs
  ioctl(fd, _IOR('x', 1, unsigned long), &id);
}

struct own_page { char start[1024]; __u64 data_head, data_tail; };
struct ring { __u64 head, tail, size; };
struct guarded { __u32 lock; __u64 ticks; };
void own_records(struct own_page *page, volatile struct ring *ring, volatile struct guarded *g) {
  use(page->data_head); // => error torn-load
  uint64_t head;
  memcpy(&head, &page->data_head, sizeof head); // => error torn-load
  use(ring->head); // => warning torn-load
  ring->tail = ring->tail + ring->size;
  use(g->ticks);
}
uint64_t until_the_count_agrees(struct clock *clock) {
  for (;;) {
    const uint32_t before = clock->sequence;
    const uint64_t ticks = clock->ticks;
    if (clock->sequence == before) return ticks;
  }
}
void by_kernel(struct perf_event_mmap_page *page, int kernel_is_64_bit) {
  if (kernel_is_64_bit) use(page->data_head); // => error torn-load
  else use(page->data_head);
}
