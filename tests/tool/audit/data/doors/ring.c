#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "doors.h"
#include "ring.h"

int map_ring(struct ring *ring, struct vm_area_struct *area)
{
	struct ring_head *head = ring->pages;

	/* The long after these is never used. */
	head->head = head->tail = 0;
	return vm_insert_page(area, area->vm_start, vmalloc_to_page(ring->pages));
}

/* This one is the kernel's own copy. */
void count(struct stamp *stamp) { stamp->time++; }
