/* The audit reads this as a 32-bit program, for the sizes of its code::machine_typedefs. */
#include <linux/types.h>

#define SAMPLE(type) struct type { type value; }

SAMPLE(__kernel_uid_t);
SAMPLE(__kernel_gid_t);
SAMPLE(__kernel_mode_t);
SAMPLE(__kernel_ipc_pid_t);
SAMPLE(__kernel_old_dev_t);
