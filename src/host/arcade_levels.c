#include "host/arcade_levels.h"

#include "arcade/arcade.h"
#include "core/reflect/value_reader.h"
#include "scene/graph/scene.h"

static bool has_scene(const kith_level *level)
{
    return level && kith_optional(&level->document, "arcade");
}

static kith_status check_level(void *user, const kith_level *level)
{
    return has_scene(level) ? kith_read_arcade_scene(user, level->path, level->asset_root)
                            : KITH_OK;
}

// The scene in force must not depend on the levels in between, which a save does not record.
static void level_changed(void *user)
{
    kith_arcade *arcade = user;
    const kith_scene *graph = kith_scene_of(arcade->sim);
    arcade->scene = has_scene(graph->level) ? kith_find_arcade_scene(arcade, graph->level->path)
                                            : arcade->first;
    KITH_ASSERT(arcade->scene);
    if (!graph->previous_level && arcade->first == &arcade->own) arcade->first = arcade->scene;
}

static kith_status populate(void *user)
{
    kith_arcade *arcade = user;
    if (!has_scene(kith_current_level(arcade->sim))) return KITH_OK;
    KITH_TRY(kith_attach_arcade_systems(arcade->sim, arcade->scene->systems));
    return kith_arcade_populate(arcade->sim, NULL);
}

kith_status kith_add_arcade_levels(kith_sim *sim)
{
    static const kith_scene_hooks hooks = {
        .check_level = check_level, .level_changed = level_changed, .populate = populate};
    KITH_TRY(kith_add_scene(sim));
    kith_plugin plugin = {.name = KITH_ARCADE_LEVELS, .user = kith_arcade_of(sim), .scene = &hooks};
    return kith_add_scene_plugin(kith_scene_of(sim), &plugin);
}
