/* One arm of a union serves only the kernel's own callers. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "doors.h"

static struct ring_event *events;

int map(struct vm_area_struct *area, bool is_for_kernel)
{
	if (is_for_kernel)
		events->waiter = current;
	else
		events->number = 1;
	return remap_vmalloc_range(area, events, 0);
}
