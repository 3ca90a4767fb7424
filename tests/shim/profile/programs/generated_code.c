/* Acts as a JIT compiler for x86: runs a loop in anonymous memory, and prints its perf-PID.map
 * line. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  /* mov $100000000, %ecx; 1: sub $1, %ecx; jnz 1b; ret */
  static const unsigned char loop[] = {0xb9, 0x00, 0xe1, 0xf5, 0x05, 0x83,
                                       0xe9, 0x01, 0x75, 0xfb, 0xc3};
  void* code = mmap(NULL, sizeof loop, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, loop, sizeof loop);
  printf("%d %lx %zx\n", getpid(), (unsigned long)code, sizeof loop);
  ((void (*)(void))code)();
}
