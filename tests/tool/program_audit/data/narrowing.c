/* A line that ends in "=> LEVEL RULE" must have that finding, and no other line may have one. */
#include <endian.h>
#include <inttypes.h>
#include <linux/fuse.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

struct sample { __u64 ip, period; __u32 pid; struct { __u64 cookie; } inner; __u64 regs[4]; __u64 small : 20; };
struct plain { uint64_t address; };
struct private_state { char *name; uint64_t total; };
struct passed { void *buffer; uint64_t offset; };
struct request { __u64 user_data; };
struct completion { __u64 user_data; };
#if __SIZEOF_LONG__ == 8
typedef unsigned long long word;
#else
typedef unsigned word;
#endif
typedef unsigned always_short;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define unlikely(x) __builtin_expect(!!(x), 0)
void use(unsigned long);
void use_wide(uint64_t);

void direct(struct sample *s, struct plain *p) {
  unsigned long a = s->ip; // => warning narrowed-member
  size_t b = s->inner.cookie; // => warning narrowed-member
  uintptr_t c;
  c = p->address; // => warning narrowed-member
  word d = s->regs[1] + 4; // => warning narrowed-member
  use(s->period); // => warning narrowed-member
  use(be64toh(s->ip)); // => warning narrowed-member
  use(__builtin_popcountl(s->regs[0])); // => warning narrowed-member
}
long returned(struct sample *s) { return s->period; } // => warning narrowed-member
unsigned long total;
void summed(struct sample *s) { total += s->period; } // => warning narrowed-member
void with_roles(struct perf_event_attr *attr, struct perf_branch_entry *branch) {
  unsigned long mask = attr->sample_regs_user; // => error narrowed-member
  use((unsigned long)branch->from); // => error narrowed-member
  free((void *)(uintptr_t)branch->to); // => error narrowed-member
}
void printed(struct sample *s) {
  printf("%d %lx\n", s->pid, s->ip); // => warning narrowed-member
  printf("%*s %" PRIx64 " %llu\n", 2, "", (uint64_t)s->ip, s->period);
}

void through_variables(struct sample *s, int which) {
  uint64_t a = 0;
  if (which) a = s->ip;
  use(a); // => warning narrowed-member
  const __u64 *p = s->regs;
  for (int i = 0; i < 4; i++) use(*p++); // => warning narrowed-member
  uint64_t copy;
  memcpy(&copy, &s->ip, sizeof copy);
  use(copy); // => warning narrowed-member
}
static uint64_t ip_of(struct sample *s) { return s->ip; }
static void look_up(uint64_t address) { use(address); } // => warning narrowed-member
static uint64_t same(uint64_t x) { return x; }
void through_calls(struct sample *s) {
  use(ip_of(s)); // => warning narrowed-member
  look_up(s->ip);
  use_wide(same(s->ip));
  use(same(7));
}
static void period_of(struct sample *s, uint64_t *out) { *out = s->period; }
void through_memory(struct sample *s) {
  uint64_t period, stack[2];
  period_of(s, &period);
  use(period); // => warning narrowed-member
  stack[0] = s->ip;
  use(stack[0]); // => warning narrowed-member
}
void after_a_header(struct perf_event_header *header) {
  const uint64_t *word = (const uint64_t *)(header + 1);
  use(*word++); // => warning narrowed-member
  use(*(uint32_t *)(header + 1));
}
void from_a_kernel_header(struct fuse_read_in *in) { use(in->offset); } // => warning narrowed-member
void shared_by_ioctl(int fd, struct passed *p) {
  ioctl(fd, 0, p);
  use(p->offset); // => warning narrowed-member
}
struct chain { __u64 nr, ips[]; };
void probably_small(struct sample *a, struct sample *b, uint64_t size, struct chain *chain) {
  use(chain->nr);
  use(chain->ips[0]); // => warning narrowed-member
  use(a->period / 1000000000);
  use(a->ip - b->ip);
  use(a->period - b->period); // => warning narrowed-member
  use(a->period - size); // => warning narrowed-member
  use(a->period * size / b->period); // => warning narrowed-member
  use(a->period * 100 / b->period); // => note narrowed-member
  use(a->ip & (size - 1)); // => note narrowed-member
}

void wrong_on_both_sides(struct sample *s) {
  int a = s->ip;
  uint32_t b = s->ip;
  always_short c = s->ip;
}
void not_shared(struct private_state *state, uint64_t any) {
  use(state->total);
  use(any);
}
void cast_without_a_role(struct sample *s) { use((unsigned long)s->ip); }
void masked_to_fit(struct sample *s, struct perf_event_mmap_page *page, struct perf_branch_entry *b, size_t size) {
  use(s->ip & 0xffffffff);
  use(s->ip & (size - 1));
  use(s->ip % size);
  use(s->ip >> 32);
  use(s->small);
  use(s->pid);
  use(page->data_size);
  use((unsigned long)b->from & 0xfff);
  use(MIN(s->period, 4096));
  uint64_t a = s->period;
  a &= 0xfff;
  use(a);
}
void split(struct perf_branch_entry *b) {
  use((unsigned long)b->from);
  use(b->from >> 32);
}
void tested(struct sample *s) {
  if (unlikely(s->ip > SIZE_MAX)) return;
  use(s->ip);
  uint64_t n = s->period;
  if (n > 4096) n = 4096;
  use(n);
  if (!(s->inner.cookie >> 32)) use(s->inner.cookie);
}
int tested_afterwards(struct sample *s) {
  size_t n = s->period;
  return n != s->period;
}
void tested_on_one_path(struct sample *s, int careful) {
  if (careful && s->ip > SIZE_MAX) return;
  use(s->ip); // => warning narrowed-member
}
void tested_another(struct sample *s) {
  if (s->ip > SIZE_MAX) return;
  s++;
  use(s->ip); // => warning narrowed-member
}
void dead_on_32_bits(struct sample *s) {
  if (sizeof(long) == 8) use(s->ip);
}
void own_pointers(struct perf_event_attr *attr, struct request *r, struct completion *c, void *mine) {
  attr->bp_addr = (uintptr_t)mine;
  free((void *)(uintptr_t)attr->bp_addr);
  *r = (struct request){.user_data = (uintptr_t)mine};
  uintptr_t back = c->user_data;
}
struct buffer { __u64 address; };
void no_cookie(struct buffer *b, struct plain *p, void *mine) {
  b->address = (uintptr_t)mine;
  use(p->address); // => warning narrowed-member
}
