#pragma once

/* What the kernel dialect of generated code uses. Its types are in prelude.h. */

#include <linux/types.h>
#include <stddef.h>

void *compat_ptr(compat_uptr_t address);
compat_uptr_t ptr_to_compat(void *pointer);
