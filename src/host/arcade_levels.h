// The `arcade` key of levels. kith::arcade knows of no levels, so the host joins the two.
#ifndef KITH_HOST_ARCADE_LEVELS_H
#define KITH_HOST_ARCADE_LEVELS_H

#include <kith/arcade.h>

// From here on, each level puts its 2D scene in force, whether it is entered or a load leads to it.
// Needs kith_add_arcade first.
kith_status kith_add_arcade_levels(kith_sim *sim);

#endif
