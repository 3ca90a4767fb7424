/* A part of a record of the driver's own is mapped. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

struct queue { struct page **pages; unsigned long position __aligned(PAGE_SIZE); };

int map(struct queue *queue, struct vm_area_struct *area) { return remap_vmalloc_range(area, queue, 1); }
