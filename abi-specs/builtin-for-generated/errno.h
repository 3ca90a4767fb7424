#pragma once

/* For compiling generated code where there is no C library. Only the names matter. */

#define EINVAL 1
#define EMSGSIZE 2
#define EOVERFLOW 3
