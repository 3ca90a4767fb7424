#include "doors.h"
#include "ring.h"

static void *at(struct ring *ring, int offset) { return ring->pages + offset; }

void fill(struct ring *ring, int index)
{
	struct ring_slot *slots = at(ring, 64);
	struct ring_stamp *stamp = at(ring, 32);

	slots[index].sum = 1;
	stamp->time = 2;
}
