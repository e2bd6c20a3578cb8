// Levels: a YAML file, the Blender scene that it names, and the entities that they make. Part of
// kith::scene.
#ifndef KITH_LEVEL_H
#define KITH_LEVEL_H

#include <kith/scene.h>

KITH_BEGIN_C

typedef struct kith_level kith_level;

// Reads a level and its scene. Paths in it that start with `/` are under `asset_root`, which if
// null is the level's folder, and no file outside that is read. `allocator` may be null. Null on
// failure.
kith_level *kith_level_read(const char *path, const char *asset_root,
                            const kith_allocator *allocator, kith_report *report);

// Frees a level that was never given to kith_enter_level. Null is ignored.
void kith_level_destroy(kith_level *level);

// The level's `name`, which a simulation that starts in it should take as its own.
const char *kith_level_name(const kith_level *level);

// The options of kith_enter_level and kith_change_level.
typedef struct kith_entering_def {
    uint32_t abi;
    // Skip the markers and `place`, because a save is about to be loaded.
    bool restoring;
    // The entities that survive, with their descendants. One that adopted a node cannot.
    const kith_entity *carry;
    int carry_count;
    // A node of the new level. The carried entities move, together, to put the first one there.
    const char *arrival;
} kith_entering_def;

// Returns a def that spawns the level's entities and carries none.
kith_entering_def kith_default_entering_def(void);

// Registers the level's definitions, despawns every entity that is not carried, puts its scene in
// place of the old one, drops all checkpoints and spawns its entities. For between steps. If it
// fails, the simulation is as it was. Either way it takes `level` over. `entering` may be null.
kith_status kith_enter_level(kith_sim *sim, kith_level *level, const kith_entering_def *entering);

// Reads and enters the level at `path`, which is taken as the present level's own paths are. In a
// step, a hook may call it: the change then waits for the step to end, and if it fails so does the
// step. Of several in one step the first counts.
kith_status kith_change_level(kith_sim *sim, const char *path, const kith_entering_def *entering);

// The level that the simulation is in; null before the first is entered. It lasts until the level
// is left, which a restore may also do.
const kith_level *kith_current_level(const kith_sim *sim);

// After loading a save of a level that has since been edited: spawns the markers and `place`
// entries that the save never saw. What the player destroyed stays destroyed. All or nothing;
// between steps.
kith_status kith_spawn_new_markers(kith_sim *sim);

KITH_END_C

#endif
