/* An index that is guarded against speculation is still the index. */
#include_next <linux/nospec.h>

#undef array_index_nospec
#define array_index_nospec(index, size) ((__typeof__(index))__abiparity_same(index))
#undef array_index_mask_nospec
#define array_index_mask_nospec(index, size) ((unsigned long)(index) < (size) ? ~0UL : 0UL)
