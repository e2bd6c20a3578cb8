#include "host/quick_save.h"

#include "core/os/files.h"
#include "core/os/places.h"
#include "host/reload.h"
#include "scene/graph/level.h"

#include <kith/save.h>

#include <stdio.h>

static kith_status find_path(kith_host *host, char path[KITH_PATH_SIZE])
{
    if (!host->def.quick_save)
        return kith_user_data_path(host->def.name, "quick.sav", path, &host->report);
    snprintf(path, KITH_PATH_SIZE, "%s", host->def.quick_save);
    return KITH_OK;
}

void kith_quick_save(kith_host *host)
{
    if (!kith_host_may_edit(host)) return;
    char path[KITH_PATH_SIZE];
    bool saved = find_path(host, path) == KITH_OK && kith_save_file(host->sim, path) == KITH_OK;
    kith_host_notice(host, saved ? "Saved" : "Could not save");
    if (!saved) return;
    host->quick_hash = kith_hash(host->sim);
    host->quick_restore_count = kith_restore_count(host->sim);
}

// A load makes the level forget what its markers spawned. If the save is this playthrough's own,
// that still holds for the entities that are in it.
static kith_status load(kith_host *host, const char *path)
{
    kith_sim *sim = host->sim;
    const kith_level *level = kith_current_level(sim);
    int count = level ? level->marker_count : 0;
    const char **ids = kith_resize(NULL, NULL, sizeof *ids * ((size_t)count + 1));
    if (!ids) return KITH_OUT_OF_MEMORY(&host->report);
    for (int i = 0; i < count; i++) ids[i] = level->marker_ids[i];

    bool unbroken = host->quick_restore_count == kith_restore_count(sim);
    kith_status status = kith_load_file(sim, path);
    if (status == KITH_OK && unbroken && kith_hash(sim) == host->quick_hash &&
        kith_current_level(sim) == level) {
        for (int i = 0; i < count; i++)
            if (ids[i] && kith_find(sim, ids[i])) level->marker_ids[i] = ids[i];
        host->quick_restore_count = kith_restore_count(sim);
        kith_note_load(host, true);
    }
    kith_free(NULL, ids);
    return status;
}

bool kith_quick_load(kith_host *host)
{
    if (!kith_host_may_edit(host)) return false;
    char path[KITH_PATH_SIZE];
    bool loaded = find_path(host, path) == KITH_OK && load(host, path) == KITH_OK;
    kith_host_notice(host, loaded ? "Loaded" : "Could not load");
    return loaded;
}
