#include "server/realm.h"

static bool serves(const realm *all, const char *name)
{
    for (int i = 0; i < all->count; i++)
        if (same(all->zones[i]->name, name)) return true;
    return false;
}

static bool open_next(realm *all, const char *name, kith_error *error)
{
    if (all->count == MAX_ZONES)
        return fail_at(error, NULL, "one process serves at most %d zones", MAX_ZONES);
    world_def def = all->def;
    if (all->count > 0) {
        def.name = name;
        def.zone_file = NULL;
        def.port += def.port ? all->count : 0;
        def.seed += (uint64_t)all->count;
        def.unannounced = true;
    }
    all->zones[all->count] = open_world(&def, error);
    if (!all->zones[all->count]) return false;
    all->count++;
    return true;
}

static int count_editions(const realm *all)
{
    int sum = 0;
    for (int i = 0; i < all->count; i++) sum += all->zones[i]->edition;
    return sum;
}

// A portal to a zone that has no file yet stays shut, so that it can be placed first.
static bool follow_portals(realm *all, kith_error *error)
{
    bool good = true;
    for (int i = 0; good && i < all->count; i++) {
        object_list portals = all->zones[i]->land->by_prefab[Prefab_portal];
        for (int j = 0; good && j < portals.count; j++) {
            const char *name = portals.items[j]->props.portal.zone;
            if (serves(all, name)) continue;
            if (zone_exists(all->def.folder, name))
                good = open_next(all, name, error);
            else
                log_line(all->zones[i], "portal \"%s\" is shut, because there is no %s",
                         portals.items[j]->place.id, zone_path(all->def.folder, name).text);
        }
    }
    all->editions = count_editions(all);
    return good;
}

realm *open_realm(const world_def *def, kith_error *error)
{
    realm *all = allocate(1, sizeof *all);
    all->def = *def;
    all->follows_portals = !def->keeper;
    if (!def->keeper) all->def.keeper = open_local_keeper(def->folder, error);
    if (all->def.keeper && open_next(all, def->name, error) &&
        (!all->follows_portals || follow_portals(all, error)))
        return all;
    close_realm(all);
    return NULL;
}

bool close_realm(realm *all)
{
    for (int i = 0; i < all->count; i++) close_world(all->zones[i]);
    bool saved = close_keeper(all->def.keeper);
    free(all);
    return saved;
}

bool tick_realm(realm *all, double now)
{
    kith_error error;
    if (all->follows_portals && all->editions != count_editions(all) &&
        !follow_portals(all, &error))
        log_line(all->zones[0], "%s", error.message);
    for (int i = 0; i < all->count; i++) tick_world(all->zones[i], now);
    return !all->zones[0]->deposed;
}
