// A small game for the tests of timers, copies, globals, systems and queries.
#ifndef TESTS_WORLD_WORLD_H
#define TESTS_WORLD_WORLD_H

#include "core/rig.h"
#include "world.kith.h"

#include <kith/document.h>
#include <kith/migration.h>
#include <kith/save.h>
#include <kith/scene.h>

kith_sim *open_world_with(kith_sim_def def);
kith_sim *open_world(void);

// Saves `from` and loads that into `to`.
void carry_over(kith_sim *from, kith_sim *to, kith_save_format format);

// The value lasts until the rig is closed.
kith_value parse(kith_sim *sim, const char *yaml);

#endif
