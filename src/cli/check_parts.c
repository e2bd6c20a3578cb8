// Checks of what a level may hold or name, and which may also be a file of its own.
#include "arcade/arcade.h"
#include "cli/check.h"
#include "core/reflect/value_reader.h"
#include "host/pitfalls.h"

#include <kith/migration.h>

// So that each layout and template meets empty domains.
static void check_and_despawn(kith_sim *sim)
{
    kith_warn_of_missing_systems(sim);
    for (kith_entity entity = kith_first(sim, NULL); entity; entity = kith_next(sim, NULL, entity))
        kith_despawn(sim, entity);
}

void check_unspawned_arcade(kith_sim *sim)
{
    const kith_value *arcade = &kith_arcade_of(sim)->scene->data;
    const kith_value *templates = kith_value_find(arcade, "templates");
    const kith_value *layouts = kith_value_find(arcade, "layouts");
    for (int i = 0; templates && i < templates->count; i++) {
        check_and_despawn(sim);
        kith_arcade_spawn_template(sim, templates->as.members[i].key, kith_value_null());
    }
    for (int i = 0; layouts && i < layouts->count; i++) {
        check_and_despawn(sim);
        kith_arcade_populate(sim, layouts->as.members[i].key);
    }
    kith_warn_of_missing_systems(sim);
}

void check_arcade(file_check *check)
{
    kith_sim *sim = create_check_sim(check, "check");
    if (sim && kith_add_arcade_file(sim, check->path, check->assets) == KITH_OK) {
        check_sprites(sim);
        kith_arcade_populate(sim, NULL);
        check_unspawned_arcade(sim);
    }
    kith_sim_destroy(sim);
}

void check_migrations(file_check *check)
{
    kith_sim *sim = create_check_sim(check, "check");
    if (sim) kith_add_migration_file(sim, check->path);
    kith_sim_destroy(sim);
}

void check_lone_bindings(file_check *check)
{
    check->left_out = "syntax only; bindings are checked with the level that names them";
}
