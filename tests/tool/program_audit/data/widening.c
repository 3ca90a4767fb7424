/* A line that ends in "=> LEVEL RULE" must have that finding, and no other line may have one. */
#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

struct request { uint64_t buffer, flags; };
#define BIT(n) (1UL << (n))
#define PAGE_MASK (~(4096UL - 1))
#define GENMASK(high, low) ((~0UL - (1UL << (low)) + 1) & (~0UL >> (8 * sizeof(long) - 1 - (high))))
enum small { FIRST, LAST = 20 };
void use(uint64_t);

void pointers(struct request *r, void *data, char *end) {
  r->buffer = (uint64_t)data; // => error sign-extended-pointer
  r->buffer = (uint64_t)(intptr_t)data; // => error sign-extended-pointer
  r->buffer = (long)data + 8; // => error sign-extended-pointer
  long kept = (long)data;
  *r = (struct request){.buffer = kept}; // => error sign-extended-pointer
  use((unsigned long long)&r->flags); // => warning sign-extended-pointer
  r->buffer = (uintptr_t)data;
  r->buffer = (uint64_t)(unsigned long)(long)data;
  r->buffer = (uint64_t)NULL;
  r->buffer = (uint64_t)&((struct request *)0)->flags;
  r->flags = end - (char *)data;
  r->flags = (long)end - (long)data;
  r->flags = (uint64_t)data & 0xfff;
}

void start_thread(void (*)(void *), void *);
static void on_cpu(void *cpu) { use((long)cpu); }
void number_in_a_pointer(int cpu) { start_thread(on_cpu, (void *)(long)cpu); }

const uint64_t high_flag = 1UL << 40; // => error short-shift
void shifts(struct perf_event_attr *attr, struct request *r, int n, unsigned long high, enum small e) {
  attr->sample_regs_user |= 1UL << n; // => error short-shift
  attr->sample_regs_user &= ~BIT(n); // => error short-shift
  r->flags = (1UL << n) - 1; // => warning short-shift
  if (r->flags & ((size_t)1 << n)) use(0); // => warning short-shift
  r->flags = high << 32; // => error short-shift
  unsigned long bit = 1UL << n;
  r->flags |= bit; // => warning short-shift
  for (int i = 0; i < 64; i++) r->flags |= 1UL << i; // => warning short-shift

  for (int i = 0; i < 32; i++) r->flags |= 1UL << i;
  for (int i = 31; i >= 0; i--) r->flags |= 1UL << i;
  r->flags |= 1ULL << n;
  r->flags |= 1UL << 31;
  r->flags |= 1UL << (n & 31);
  r->flags |= 1UL << (n % (8 * sizeof(long)));
  r->flags |= 1UL << e;
  r->flags |= 1U << n; /* as wrong on 64 bits */
  unsigned narrow = 1UL << n;
  use(narrow);
  use((1UL << n) * 4096);
  if (n < 32) r->flags |= 1UL << n;
}

static unsigned long bit_of(int n) { return 1UL << n; }
void masks(struct request *r, int n) {
  r->flags = GENMASK(39, 32); // => error short-shift
  r->flags = ~0UL >> (64 - n); // => warning short-shift
  r->flags = bit_of(n); // => warning short-shift
  r->flags = bit_of(3);
  r->flags = GENMASK(31, 4);
  r->flags = 4096UL << n;
  if (r->buffer == (unsigned long)-1) use(0); // => warning short-complement
  if (r->buffer == (uint64_t)-1) use(0);
}

void complements(struct perf_branch_entry *b, struct request *r, size_t page, uint32_t narrow) {
  use(b->from & ~(page - 1)); // => error short-complement
  r->buffer &= PAGE_MASK; // => warning short-complement
  r->flags &= ~BIT(3); // => warning short-complement
  unsigned long mask = ~(page - 1);
  use(r->buffer & mask); // => warning short-complement
  uint64_t wide = ~(page - 1);
  use(r->buffer & wide); // => warning short-complement
  use((r->buffer + 7) & -sizeof(long)); // => warning short-complement
  r->flags = ~0UL; // => warning short-complement

  use(r->buffer & ~(uint64_t)(page - 1));
  use(r->buffer & ~0xfff);
  use(r->buffer & ~0xfffL);
  use(r->buffer & ~0xfffU); /* as wrong on 64 bits */
  use(r->buffer & ~0UL);
  use(r->buffer & ~PAGE_MASK);
  use((uint64_t)narrow & ~(page - 1));
  use(page & ~7UL);
  if (r->buffer > ~0UL) use(0);
}
