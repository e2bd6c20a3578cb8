// A simulation with 2D entities, built from YAML text.
#ifndef TESTS_ARCADE_ARCADE_RIG_H
#define TESTS_ARCADE_ARCADE_RIG_H

#include "scene/scene_rig.h"

#include <kith/arcade.h>

static inline kith_sim *open_arcade(void)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    assert_done(sim, kith_add_arcade(sim, (kith_vec2){800, 600}));
    return sim;
}

static inline kith_entity build_over(kith_sim *sim, const char *data, const char *overrides)
{
    kith_entity entity = kith_arcade_spawn(sim, parse(sim, data), parse(sim, overrides));
    if (!entity) fail_msg("%s", kith_last_error(sim)->message);
    return entity;
}

static inline kith_entity build(kith_sim *sim, const char *data)
{
    return build_over(sim, data, "{}");
}

static inline kith_ArcadeView view_of(kith_sim *sim, kith_entity entity)
{
    kith_ArcadeView view;
    assert_true(kith_Arcade_of(sim, entity, &view));
    return view;
}

#define assert_centre(sim, entity, across, down)                                                   \
    (assert_near(kith_Arcade_transform(view_of(sim, entity)).center.x, across, 1e-3),              \
     assert_near(kith_Arcade_transform(view_of(sim, entity)).center.y, down, 1e-3))

#endif
