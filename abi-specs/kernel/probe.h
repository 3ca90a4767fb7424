#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What a 64-bit program has, and what a 32-bit one has. */
#define IS_WIDE (sizeof(long) == 8)
#define SIDE(wide, narrow) (IS_WIDE ? (wide) : (narrow))

enum outcome { WORKS, FAILS, NOT_REACHED, CANNOT_TELL };

/* Starts the one line that the probe prints. */
static inline int say(const char *call, enum outcome outcome)
{
	const char *words[] = { "works", "fails", "was not made", "cannot be judged alone" };

	printf("%s %s as a %d-bit program: ", call, words[outcome], SIDE(64, 32));
	return outcome;
}

/* So many zero bytes, and after them a page that cannot be touched. */
static inline char *memory(size_t size)
{
	size_t page = sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
	char *start = mmap(NULL, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED || mprotect(start, room, PROT_READ | PROT_WRITE)) {
		perror("mmap");
		exit(NOT_REACHED);
	}
	return start + room - size;
}

/* Where the low bytes of a 64-bit number lie. */
#define LOW(size) (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8 - (size) : 0)

static inline void put(char *at, size_t size, uint64_t value)
{
	memcpy(at, (char *)&value + LOW(size), size);
}

static inline unsigned long long get(const char *at, size_t size)
{
	uint64_t value = 0;

	memcpy((char *)&value + LOW(size), at, size);
	return value;
}

static inline int any_socket(int family)
{
	int fd = -1;

	for (int type = SOCK_STREAM; type <= SOCK_SEQPACKET && fd < 0; type++)
		fd = socket(family, type, 0);
	return fd;
}
