#pragma once

/* No functions: a layout cannot depend on one. */

#include <stddef.h>
