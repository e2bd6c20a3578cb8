// Mesa, X11 and D-Bus keep some memory for good, and are unloaded before a leak's stack can name
// them. Tests of the app count Kith's own blocks through an allocator instead.
#include "support/test.h"

#include <stdlib.h>

void ignore_leaks_of_programs(void)
{
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1);
}
