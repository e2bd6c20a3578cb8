#include "core/base/assert.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void kith_assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: Kith has a bug: assertion failed: %s\n", file, line, condition);
    abort();
}
