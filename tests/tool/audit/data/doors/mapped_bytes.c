/* Memory in which the code keeps no record. */
#include <linux/mm.h>
#include <linux/vmalloc.h>

static u32 *counts;

int map(struct vm_area_struct *area)
{
	counts[0]++;
	return remap_vmalloc_range(area, counts, 0);
}
