#include "doors.h"
#include "ring.h"

static void *at(struct ring *ring, int offset) { return ring->pages + offset; }

static void find_stamp(struct ring *ring, struct ring_stamp **found) { *found = at(ring, 32); }

void fill(struct ring *ring, int index)
{
	struct ring_slot *slots = at(ring, 64);
	struct ring_stamp *stamp;

	find_stamp(ring, &stamp);
	slots[index].sum = 1;
	stamp->time = 2;
}
