// The quick save, which F5 writes and F9 loads. Each says how it went in a notice.
#ifndef KITH_HOST_QUICK_SAVE_H
#define KITH_HOST_QUICK_SAVE_H

#include "host/host.h"

void kith_quick_save(kith_host *host);

// True if it has replaced the state.
bool kith_quick_load(kith_host *host);

#endif
