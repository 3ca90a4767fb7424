/* Longs may be the program's, or the kernel's own. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

static void *memory;

int map(struct vm_area_struct *area)
{
	((unsigned long *)memory)[1]++;
	return remap_vmalloc_range(area, memory, 0);
}
