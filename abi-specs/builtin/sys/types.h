#pragma once

/* Only types that no feature macro changes: off_t and time_t need the real headers. */

#include <stddef.h>
#include <stdint.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef int pid_t;
typedef unsigned int uid_t, gid_t, mode_t;
