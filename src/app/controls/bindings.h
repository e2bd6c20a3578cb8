// Reading and checking bindings with no window.
#ifndef KITH_APP_CONTROLS_BINDINGS_H
#define KITH_APP_CONTROLS_BINDINGS_H

#include <kith/controls.h>

// The list that a file is, or holds under "bindings". It lives in `arena`.
kith_status kith_read_bindings_file(kith_arena *arena, const char *path, kith_value *bindings,
                                    kith_report *report);

// Reports each binding in the list that kith_app_bind would refuse.
kith_status kith_check_bindings(kith_sim *sim, const kith_value *bindings, kith_report *report);

#endif
