// Checks a save by loading it: as it is if its level and game are at hand, and otherwise in
// outline.
#include "cli/check.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/sim/plugin.h"

#include <kith/level.h>
#include <kith/save.h>

static const char *text_at(const kith_value *map, const char *key)
{
    const kith_value *value = kith_value_find(map, key);
    return value && value->kind == KITH_VALUE_STRING ? value->as.string : NULL;
}

// Copies the map with, or without, the listed keys. Null without memory.
static kith_member *filter_map(kith_arena *arena, kith_value *map, const char *const *keys,
                               bool keep_listed)
{
    kith_member *members = KITH_NEW(arena, kith_member, map->count);
    int count = 0;
    for (int i = 0; members && i < map->count; i++) {
        const char *const *key = keys;
        while (*key && !kith_streq(*key, map->as.members[i].key)) key++;
        if ((*key != NULL) == keep_listed) members[count++] = map->as.members[i];
    }
    map->as.members = members;
    map->count = count;
    return members;
}

// Leaves what means the same in every game, and registers a class with no behaviors to take it.
static kith_status outline_entity(file_check *check, kith_sim *sim, kith_value *entity)
{
    static const char *const behaviors[] = {"attached", "detached", NULL};
    static const char *const node_fields[] = {"parentID", "tags", "enabled", NULL};
    const kith_class stand_in = {.name = text_at(entity, "name"), .node = true};
    if (stand_in.name && !kith_find_class(kith_registry_of(sim), stand_in.name))
        KITH_TRY(kith_register_class(kith_registry_of(sim), NULL, &stand_in, &check->report));
    kith_member *members = filter_map(check->arena, entity, behaviors, false);
    for (int i = 0; members && i < entity->count; i++) {
        kith_value *state = &members[i].value;
        if (!kith_streq(members[i].key, "state") || state->kind != KITH_VALUE_MAP) continue;
        bool has_node = kith_value_find(state, "nodeName") != NULL;
        if (!filter_map(check->arena, state, has_node ? node_fields : node_fields + 1, true))
            members = NULL;
    }
    return members ? KITH_OK : KITH_OUT_OF_MEMORY(&check->report);
}

static kith_status restore_outline(file_check *check, kith_sim *sim, kith_value snapshot)
{
    static const char *const keys[] = {"format", "simulation", "step",     "stepsPerSecond",
                                       "random", "ids",        "entities", NULL};
    if (!filter_map(check->arena, &snapshot, keys, true)) return KITH_OUT_OF_MEMORY(&check->report);
    kith_value *entities = (kith_value *)kith_value_find(&snapshot, "entities");
    kith_value *items = KITH_NEW(check->arena, kith_value, entities->count);
    if (!items) return KITH_OUT_OF_MEMORY(&check->report);
    for (int i = 0; i < entities->count; i++) {
        items[i] = entities->as.items[i];
        KITH_TRY(outline_entity(check, sim, &items[i]));
    }
    entities->as.items = items;
    return kith_restore(sim, &snapshot);
}

static void check_outline(file_check *check, const kith_value *snapshot, const char *left_out)
{
    static const game_library no_game = {0};
    file_check gameless = *check;
    gameless.game = &no_game;
    kith_sim *sim = create_check_sim(&gameless, "check");
    if (sim) restore_outline(check, sim, *snapshot);
    kith_sim_destroy(sim);
    check->left_out = left_out;
}

// Looks under --assets; or else beside the save, then beside the last level that was checked.
static const char *find_level(const file_check *check, const char *file, const char **root)
{
    const char *beside[] = {check->path, check->last_level};
    for (int i = 0; i < KITH_COUNT_OF(beside) && beside[i]; i++) {
        const char *path;
        *root = check->assets ? check->assets : kith_folder_of(check->arena, beside[i]);
        if (*root &&
            kith_resolve_asset(check->arena, *root, *root, file, NULL, &path, NULL) == KITH_OK)
            return path;
    }
    return NULL;
}

// The level's own problems are the save's only if the game is there to rule out the usual cause.
static bool enter_saved_level(file_check *check, kith_sim *sim, const char *path, const char *root)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = true;
    if (!check->game->handle) kith_sim_report(sim)->on_problem = NULL;
    kith_level *level = kith_level_read(path, root, NULL, kith_sim_report(sim));
    bool entered = level && kith_enter_level(sim, level, &entering) == KITH_OK;
    *kith_sim_report(sim) = check->report;
    return entered;
}

void check_save(file_check *check)
{
    kith_value snapshot;
    if (kith_read_save(check->arena, check->path, &snapshot, &check->report) != KITH_OK) return;
    const char *file = text_at(kith_value_find(&snapshot, "level"), "file");
    const char *root = NULL;
    const char *level = file ? find_level(check, file, &root) : NULL;
    if (file && !level) {
        check_outline(check, &snapshot, "structure only: give --assets to find its level");
        return;
    }

    kith_sim *sim = create_check_sim(check, "check");
    if (!sim) return;
    if (level ? enter_saved_level(check, sim, level, root) : check->game->handle != NULL)
        kith_load_file(sim, check->path);
    else
        check_outline(check, &snapshot,
                      level ? "structure only: its level does not load, perhaps for want of --game"
                            : "structure only: give --game to check its state");
    kith_sim_destroy(sim);
}
