#include "host/reload.h"

#include "core/base/text.h"
#include "host/arguments.h"
#include "host/merge.h"
#include "host/pitfalls.h"
#include "host/start.h"
#include "host/view.h"
#include "host/watch.h"
#include "scene/level/spawn.h"
#include "scene/level/transition.h"

#include <kith/profile.h>

#include <stdio.h>

struct kith_reloader {
    kith_watch watch;
    const kith_level *level; // compared, never followed
    kith_authored authored;  // of that level, as its files were when the game took them up
    uint64_t restore_count;  // the simulation's, when the live IDs of those were found
};

// What a reload makes. It is the game's once all of it is ready.
typedef struct reloading {
    kith_host *host;
    game_library game;
    bool own_library;
    kith_authored authored;
    kith_sim *sim;
    kith_merge merge;
    kith_driver driver;
} reloading;

kith_status kith_begin_watching(kith_host *host)
{
    if (!host->options.watch) return KITH_OK;
    const char *start = host->arcade ? host->arcade : host->options.level;
    host->reloader = KITH_NEW(host->arena, kith_reloader, 1);
    const char *root =
        host->options.assets ? host->options.assets : kith_folder_of(host->arena, start);
    if (!host->reloader || !root) return KITH_OUT_OF_MEMORY(&host->report);
    kith_watch *watch = &host->reloader->watch;
    *watch = (kith_watch){.arena = host->arena, .root = root};
    kith_watch_file(watch, start);
    if (host->options.game) kith_watch_file(watch, host->options.game);
    kith_watch_named_files(watch);
    return watch->failed ? KITH_OUT_OF_MEMORY(&host->report) : KITH_OK;
}

void kith_end_watching(kith_host *host)
{
    if (!host->reloader) return;
    kith_free_authored(&host->reloader->authored);
    kith_free_watch(&host->reloader->watch);
    host->reloader = NULL;
}

// Carried entities may be of classes that only the levels on the way define.
static kith_status follow_levels(const kith_scene *live, kith_sim *sim)
{
    kith_scene *scene = kith_scene_of(sim);
    for (int i = 0; i < live->visits.count; i++) {
        const char *file = live->visits.items[i].file;
        if (kith_streq(file, scene->level->file) || kith_streq(file, live->level->file)) continue;
        kith_level *level;
        KITH_TRY(kith_level_read_named(scene, file, NULL, &level));
        kith_status status = kith_level_define(scene, level);
        kith_level_destroy(level);
        KITH_TRY(status);
    }
    if (kith_streq(scene->level->file, live->level->file)) return KITH_OK;
    return kith_change_level(sim, live->level->file, NULL);
}

// A new game in the level that this one has come to, and what that spawns. Null on failure.
static kith_sim *start_here(const kith_host *host, const game_library *game,
                            kith_authored *authored)
{
    kith_sim *sim = kith_start_game(host, game, false);
    if (sim && (host->arcade || follow_levels(kith_scene_of(host->sim), sim) == KITH_OK) &&
        kith_read_authored(sim, authored) == KITH_OK)
        return sim;
    kith_sim_destroy(sim);
    kith_free_authored(authored);
    return NULL;
}

static bool read_authored(const kith_host *host, const game_library *game, kith_authored *authored)
{
    kith_sim *fresh = start_here(host, game, authored);
    bool read = fresh != NULL;
    kith_sim_destroy(fresh);
    return read;
}

// The levels that the game has come to, and the files that only its compiled classes name.
static void watch_simulation(kith_watch *watch, kith_sim *sim)
{
    const kith_scene *scene = kith_scene_of(sim);
    if (!scene || !scene->level) return;
    const kith_registry *registry = kith_registry_of(sim);
    kith_watch_file(watch, scene->level->path);
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        const char *folder = kith_scene_class_folder(scene, entry);
        if (entry->definition.mesh.source)
            kith_watch_asset(watch, folder, entry->definition.mesh.source);
        if (entry->definition.model) kith_watch_asset(watch, folder, entry->definition.model);
    }
    kith_watch_named_files(watch);
}

static kith_status find_entities(kith_authored *authored, kith_sim *live, bool new_game)
{
    if (!new_game) return kith_recognize_authored(authored, live);
    for (int i = 0; i < authored->count; i++)
        authored->entities[i].live_id = authored->entities[i].id;
    return KITH_OK;
}

// By the time that a file has changed, what it used to say can no longer be read.
void kith_note_authored(kith_host *host, bool new_game)
{
    kith_reloader *self = host->reloader;
    if (!self) return;
    self->level = kith_current_level(host->sim);
    self->restore_count = kith_restore_count(host->sim);
    watch_simulation(&self->watch, host->sim);
    kith_free_authored(&self->authored);
    if (read_authored(host, &host->game, &self->authored))
        find_entities(&self->authored, host->sim, new_game);
}

void kith_note_load(kith_host *host, bool same_playthrough)
{
    kith_reloader *self = host->reloader;
    if (!self || self->level != kith_current_level(host->sim)) return;
    self->restore_count = kith_restore_count(host->sim);
    for (int i = 0; i < self->authored.count; i++) {
        kith_authored_entity *entity = &self->authored.entities[i];
        entity->twin = -1;
        if (!same_playthrough || (entity->live_id && !kith_find(host->sim, entity->live_id)))
            entity->live_id = NULL;
    }
    if (!same_playthrough) kith_recognize_authored(&self->authored, host->sim);
}

// Models and images are read late, or not at all with no window, and a bad one would only be missed
// from the picture. So those that have changed are tried first.
static bool check_file(kith_host *host, const kith_watched_file *file)
{
    const kith_watch *watch = &host->reloader->watch;
    if (file->kind == KITH_FILE_IMAGE) return kith_check_image(file->path, &host->report);
    if (file->kind == KITH_FILE_OTHER && file->named_by >= 0)
        file = &watch->files.items[file->named_by];
    if (file->kind != KITH_FILE_MODEL) return true;
    kith_arena *arena = kith_arena_create(NULL);
    kith_model model;
    kith_status status = arena
                             ? kith_read_gltf(arena, file->path, watch->root, &model, &host->report)
                             : KITH_OUT_OF_MEMORY(&host->report);
    kith_arena_destroy(arena);
    return status == KITH_OK;
}

// One that has been deleted may no longer be needed. If it is, its reader will say so.
static bool take_up_files(reloading *self)
{
    kith_host *host = self->host;
    const kith_watch *watch = &host->reloader->watch;
    for (int i = 0; i < watch->files.count; i++) {
        const kith_watched_file *file = &watch->files.items[i];
        if (!file->changed) continue;
        if (kith_path_exists(file->path) && !check_file(host, file)) return false;
        if (!host->options.game || !kith_streq(file->path, host->options.game)) continue;
        self->own_library = kith_open_game_copy(file->path, &self->game);
        if (!self->own_library) return false;
    }
    return true;
}

static bool prepare(reloading *self)
{
    kith_host *host = self->host;
    kith_authored *old = &host->reloader->authored;
    if (!take_up_files(self)) return false;
    self->sim = start_here(host, &self->game, &self->authored);
    if (!self->sim) return false;
    // Files that were already wrong as the level was entered count as having been as they are now.
    if (!old->arena && (!read_authored(host, &self->game, old) ||
                        kith_recognize_authored(old, host->sim) != KITH_OK))
        return false;
    // The state comes in over the new game, as a load would, so the files are read only once.
    if (kith_check_start_controls(host, self->sim) != KITH_OK ||
        kith_begin_merge(&self->merge, old, &self->authored, host->sim, self->sim) != KITH_OK ||
        kith_merge_state(&self->merge, host->sim, self->sim) != KITH_OK)
        return false;
    if (kith_profiling(host->sim) && kith_start_profile(self->sim) != KITH_OK) return false;
    kith_run_options options = host->options;
    options.steps = host->driver.steps_left(host->driver.user);
    return kith_begin_local_driver(&self->driver, self->sim, &options, KITH_NOT_GIVEN) == KITH_OK;
}

// An earlier state that the edited game refuses is left out of the history, and needs no message.
static bool carry_past_state(void *merge, kith_sim *from, kith_sim *to)
{
    kith_report *report = kith_sim_report(to);
    kith_problem_fn *hearer = report->on_problem;
    report->on_problem = NULL;
    bool carried = kith_merge_state(merge, from, to) == KITH_OK;
    report->on_problem = hearer;
    return carried;
}

#define SWAP(Type, a, b)                                                                           \
    do {                                                                                           \
        Type held = (a);                                                                           \
        (a) = (b);                                                                                 \
        (b) = held;                                                                                \
    } while (0)

// Leaves `self` with what is now old.
static void commit(reloading *self)
{
    kith_host *host = self->host;
    kith_move_view(host, self->sim, carry_past_state, &self->merge);
    kith_end_merge(&self->merge);
    SWAP(kith_sim *, host->sim, self->sim);
    if (host->quick_restore_count != kith_restore_count(self->sim)) host->quick_hash = 0;
    host->quick_restore_count = kith_restore_count(host->sim);
    if (kith_profiling(self->sim)) kith_start_profile(host->sim);
    SWAP(kith_driver, host->driver, self->driver);
    SWAP(game_library, host->game, self->game);
    kith_adopt_callbacks(host);
    SWAP(kith_authored, host->reloader->authored, self->authored);
    host->reloader->level = kith_current_level(host->sim);
    host->reloader->restore_count = kith_restore_count(host->sim);
    kith_host_note_change(host);
    watch_simulation(&host->reloader->watch, host->sim);
    kith_warn_of_shared_fields(host->sim);
    if (host->def.reloaded) host->def.reloaded(host->def.user, host);
}

static bool reload(kith_host *host)
{
    reloading self = {.host = host, .game = host->game};
    bool ready = prepare(&self);
    if (ready) commit(&self);
    kith_end_merge(&self.merge);
    if (self.driver.end) self.driver.end(self.driver.user);
    kith_sim_destroy(self.sim);
    kith_free_authored(&self.authored);
    if (self.own_library) kith_close_game(&self.game);
    return ready;
}

static void announce(kith_host *host, kith_watched_file *file)
{
    file->changed = false;
    fprintf(stderr, "reloaded %s\n", file->path);
    const char *slash = strrchr(file->path, '/');
    char notice[KITH_MESSAGE_SIZE];
    snprintf(notice, sizeof notice, "Reloaded %s", slash ? slash + 1 : file->path);
    kith_host_notice(host, notice);
}

void kith_poll_watch(kith_host *host, double now)
{
    if (!host->reloader) return;
    kith_watch *watch = &host->reloader->watch;
    if (host->reloader->level != kith_current_level(host->sim)) kith_note_authored(host, false);
    if (host->reloader->restore_count != kith_restore_count(host->sim)) kith_note_load(host, false);
    kith_watch_view(host, watch);
    if (watch->failed)
        kith_warn(&host->report, KITH_ERROR_MEMORY, NULL,
                  "out of memory, so some files are not being watched");
    if (!kith_watch_settled(watch, now)) return;
    kith_watch_named_files(watch);
    if (!reload(host)) {
        kith_host_notice(host, kith_last_printed_error());
        return;
    }
    for (int i = 0; i < watch->files.count; i++)
        if (watch->files.items[i].changed) announce(host, &watch->files.items[i]);
}
