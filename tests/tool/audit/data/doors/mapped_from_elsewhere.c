/* The page comes from a function that is not at hand. */
#include <linux/mm.h>

struct page *status_page(void);

int map(struct vm_area_struct *area) { return vm_insert_page(area, area->vm_start, status_page()); }
