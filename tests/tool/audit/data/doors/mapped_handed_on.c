/* The memory goes to a function that is not at hand. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

static void *memory;
void fill_elsewhere(void *memory);

int map(struct vm_area_struct *area)
{
	fill_elsewhere(memory);
	return remap_vmalloc_range(area, memory, 0);
}
