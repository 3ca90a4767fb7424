/* What `audit` runs in place of the kernel's ways to a program's memory. functions.yaml says which
 * stands for which. It includes nothing, so it fits every release and compiles at once. */

typedef unsigned long size;

void *memcpy(void *to, const void *from, size bytes);
void *memset(void *to, int byte, size bytes);
void *kmalloc(size bytes);
int mem_is_zero(const void *start, size bytes);
int in_compat_syscall(void);
long __abiparity_native();
/* Calls that are not followed. Both runs get one result from each, if they give it the same. */
size __abiparity_length(const void *text, size room);
void *__abiparity_find(const void *start, size bytes, int byte);
size __abiparity_count(size wanted);
int __abiparity_parse(const void *text, size bytes, void *result);

#define PROGRAMS(address) ((char *)__abiparity_user(address))
#define TOO_BIG (-7)
#define INVALID (-22)
#define IN_PAGE 0xfff

static size smaller(size one, size other) { return one < other ? one : other; }

size take(void *to, const void *from, size bytes)
{
	if (bytes)
		memcpy(to, PROGRAMS(from), bytes);
	return 0;
}

size give(void *to, const void *from, size bytes)
{
	if (bytes)
		memcpy(PROGRAMS(to), from, bytes);
	return 0;
}

size clear(void *to, size bytes)
{
	if (bytes)
		memset(PROGRAMS(to), 0, bytes);
	return 0;
}

int is_clear(const void *start, size bytes) { return !bytes || mem_is_zero(PROGRAMS(start), bytes); }

int take_growing(char *to, size known, const char *from, size given)
{
	if (given > known && !is_clear(from + known, given - known))
		return TOO_BIG;
	memset(to, 0, known);
	return take(to, from, smaller(known, given));
}

int give_growing(char *to, size given, const char *from, size known)
{
	clear(to, given);
	return give(to, from, smaller(known, given));
}

/* The first call is judged, which starts at position 0. */
long give_from_position(void *to, size wanted, long long *position, const void *from, size held)
{
	give(to, from, smaller(wanted, held));
	return smaller(wanted, held);
}

long take_to_position(void *to, size room, long long *position, const void *from, size offered)
{
	take(to, from, smaller(room, offered));
	return smaller(room, offered);
}

void *duplicate(const void *from, size bytes) { return memcpy(kmalloc(bytes), from, bytes); }
void *take_new(const void *from, size bytes) { return duplicate(PROGRAMS(from), bytes); }
void *take_new_array(const void *from, size count, size each) { return take_new(from, count * each); }

long copy_text(char *to, const char *from, size room)
{
	memcpy(to, from, room);
	return __abiparity_length(to, room);
}

size measure_text(const char *text, size room) { return *PROGRAMS(text) + __abiparity_count(room); }

long take_text(char *to, const char *from, size room)
{
	take(to, from, room);
	return __abiparity_count(room);
}

void *take_new_text(const char *from) { return take_new(from, 64); }

void *take_name(const char *from) { return __abiparity_find(take_new_text(from), 64, 0); }

int parse_text(const char *text, size bytes, unsigned base, void *result)
{
	return __abiparity_parse(take_new(text, bytes), bytes, result);
}

int parse_truth(const char *text, size bytes, void *result) { return parse_text(text, bytes, 0, result); }
int look_up_path(int folder, const char *path, unsigned flags, void *result) { return parse_text(path, 64, 0, result); }

void *find_other_byte(const void *start, int byte, size bytes)
{
	if (byte)
		return __abiparity_find(start, bytes, byte);
	return mem_is_zero(start, bytes) ? 0 : (void *)start;
}

long pin(size start, size count, unsigned flags, char **pages)
{
	if (pages)
		pages[0] = PROGRAMS((void *)start) - (start & IN_PAGE);
	return count;
}

long pin_unlocked(size start, size count, char **pages) { return pin(start, count, 0, pages); }
long pin_remote(void *task, size start, size count, unsigned flags, char **pages) { return pin(start, count, 0, pages); }

/* Lies in the first bytes of a struct iov_iter. */
struct cursor { char *next; size left; };

int open_buffer(int direction, void *start, size bytes, struct cursor *cursor)
{
	cursor->next = PROGRAMS(start);
	cursor->left = bytes;
	return 0;
}

int open_range(int direction, void *start, size bytes, void *list, struct cursor *cursor)
{
	return open_buffer(direction, start, bytes, cursor);
}

/* The kernel reads a list of buffers in its caller's layout. Its first entry stands for all. */
long open_buffers(int direction, void *list, unsigned count, unsigned room, void **copy, struct cursor *cursor)
{
	struct { void *start; size bytes; } wide;
	unsigned narrow[2];

	if (in_compat_syscall()) {
		take(narrow, list, sizeof(narrow));
		wide.start = (void *)(size)narrow[0];
		wide.bytes = narrow[1];
	} else {
		take(&wide, list, sizeof(wide));
	}
	if ((long)wide.bytes < 0)
		return INVALID;
	*copy = 0;
	open_buffer(direction, wide.start, wide.bytes, cursor);
	return wide.bytes;
}

size bytes_left(struct cursor *cursor) { return cursor->left; }

size skip(struct cursor *cursor, size bytes)
{
	cursor->next += bytes;
	cursor->left -= bytes;
	return bytes;
}

void go_back(struct cursor *cursor, size bytes) { skip(cursor, -bytes); }

size take_next(void *to, size bytes, struct cursor *cursor)
{
	if (cursor->left >= bytes) {
		take(to, cursor->next, bytes);
		return skip(cursor, bytes);
	}
	take(to, cursor->next, cursor->left);
	return skip(cursor, cursor->left);
}

int take_all_next(void *to, size bytes, struct cursor *cursor)
{
	return cursor->left >= bytes && take_next(to, bytes, cursor) == bytes;
}

size give_next(const void *from, size bytes, struct cursor *cursor)
{
	if (cursor->left >= bytes) {
		give(cursor->next, from, bytes);
		return skip(cursor, bytes);
	}
	give(cursor->next, from, cursor->left);
	return skip(cursor, cursor->left);
}

/* read() and write(), for a handler that takes an iterator. */
long through_iterator(void *control, void *buffer, size bytes, void *position)
{
	struct cursor cursors[4] = {};

	open_buffer(0, buffer, bytes, cursors);
	return __abiparity_native(control, cursors);
}

int test_bit(size bit, const size *words) { return words[bit / 64] >> bit % 64 & 1; }

unsigned short swap16(unsigned short value) { return value << 8 | value >> 8; }
unsigned swap32(unsigned value) { return (unsigned)swap16(value) << 16 | swap16(value >> 16); }
size swap64(size value) { return (size)swap32(value) << 32 | swap32(value >> 32); }

long refuse(void) { return INVALID; }

/* What a system call finds in place of a handler that gets a verdict of its own. */
long __abiparity_serve();
long (*const any_handler)() = __abiparity_serve;

struct id { unsigned value; };
unsigned __abiparity_mapped(void *namespace, unsigned id);
unsigned map_id(void *namespace, struct id id) { return __abiparity_mapped(namespace, id.value); }

extern char init_user_ns[];
_Bool ns_capable(void *space, int right);

_Bool is_capable(int right) { return ns_capable(init_user_ns, right); }
