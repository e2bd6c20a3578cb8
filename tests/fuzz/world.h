// A simulation with a scene and physics, and what must hold of any state that it accepted.
#ifndef TESTS_FUZZ_WORLD_H
#define TESTS_FUZZ_WORLD_H

#include "target.h"

#include <kith/level.h>
#include <kith/mesh_source.h>
#include <kith/physics.h>
#include <kith/picking.h>
#include <kith/save.h>

static inline kith_sim *make_world(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "arena";
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_non_null(sim);
    assert_int_equal(kith_add_physics(sim), KITH_OK);
    return sim;
}

static inline bool enter(kith_sim *sim, const char *path)
{
    kith_level *level = kith_level_read(path, NULL, NULL, NULL);
    return level && kith_enter_level(sim, level, NULL) == KITH_OK;
}

// It steps, and whatever it then saves it also loads, to the same hash.
static inline void exercise(kith_sim *sim, kith_save_format format)
{
    for (int i = 0; i < 2; i++) kith_step(sim);
    kith_arena *arena = kith_arena_create(NULL);
    uint64_t hash = kith_hash(sim);
    const void *bytes;
    size_t size;
    if (kith_save_memory(sim, format, arena, &bytes, &size) == KITH_OK) {
        assert_ok(kith_last_error(sim), kith_load_memory(sim, bytes, size));
        assert_int_equal(kith_hash(sim), hash);
    }
    kith_arena_destroy(arena);
}

#endif
