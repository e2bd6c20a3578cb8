// Checking bindings with no window, for `kith check`.
#ifndef KITH_APP_CONTROLS_BINDINGS_H
#define KITH_APP_CONTROLS_BINDINGS_H

#include <kith/controls.h>

// Reports each binding in the list that kith_app_bind would refuse.
kith_status kith_check_bindings(kith_sim *sim, const kith_value *bindings, kith_report *report);

#endif
