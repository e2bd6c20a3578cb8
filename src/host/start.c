#include "host/start.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/os/library.h"
#include "core/os/places.h"
#include "host/arguments.h"
#include "host/reload.h"
#include "scene/graph/scene.h"

#include <kith/arcade.h>
#include <kith/save.h>

#include <stdio.h>

// In a build tree the assets' name is that of a file which holds their path, as Git's `.git` can
// be. A game then reads the files that its author edits, and no path is built into the program.
static kith_status find_assets(kith_host *host)
{
    const char *beside = kith_beside_program(host->arena, host->def.assets, &host->report);
    if (!beside) return host->report.last_error.code;
    host->options.assets = beside;
    if (kith_is_folder(beside)) return KITH_OK;
    if (!kith_path_exists(beside))
        return KITH_FAIL(&host->report, KITH_ERROR_IO, &(kith_origin){.file = beside},
                         "the game's assets are not beside its program; move them back, or give "
                         "their folder with --assets");
    kith_buffer text = {0};
    kith_status status = kith_read_file(beside, KITH_PATH_SIZE, NULL, &text, &host->report);
    if (status == KITH_OK)
        host->options.assets =
            kith_arena_substring(host->arena, text.data, strcspn(text.data, "\r\n"));
    kith_buffer_free(&text);
    return host->options.assets ? status : KITH_OUT_OF_MEMORY(&host->report);
}

// A game that has been packaged has none, and can still take up edits to its assets.
static kith_status find_library(kith_host *host)
{
    char name[KITH_PATH_SIZE];
    snprintf(name, sizeof name, "%s" KITH_LIBRARY_EXTENSION, host->def.library);
    const char *path = kith_beside_program(host->arena, name, &host->report);
    if (!path) return host->report.last_error.code;
    if (kith_path_exists(path))
        host->options.game = path;
    else
        kith_warn(&host->report, KITH_ERROR_IO, &(kith_origin){.file = path},
                  "there is no such library, so the game's code will not be reloaded");
    return KITH_OK;
}

kith_status kith_find_game_files(kith_host *host)
{
    const kith_host_def *def = &host->def;
    kith_run_options *options = &host->options;
    if (options->watch && !options->game && def->library) KITH_TRY(find_library(host));
    if (options->assets && !kith_is_folder(options->assets))
        kith_warn(&host->report, KITH_ERROR_IO, &(kith_origin){.file = options->assets},
                  "--assets names no folder");
    if (!def->level && !def->arcade) return KITH_OK;
    if (!options->assets) KITH_TRY(find_assets(host));
    if (options->level) {
        // One that is not where the command line says may be among the game's own.
        const char *own;
        if (!kith_path_exists(options->level) &&
            kith_resolve_asset(host->arena, options->assets, options->assets, options->level, NULL,
                               &own, NULL) == KITH_OK)
            options->level = own;
        return KITH_OK;
    }
    return kith_resolve_asset(host->arena, options->assets, options->assets,
                              def->level ? def->level : def->arcade, NULL,
                              def->level ? &options->level : &host->arcade, &host->report);
}

const char *kith_host_asset(kith_host *host, const char *name)
{
    const char *root = host->options.assets ? host->options.assets
                                            : kith_scene_asset_root(kith_scene_of(host->sim));
    const char *path = NULL;
    kith_resolve_asset(host->arena, root, root, name, NULL, &path, &host->report);
    return path;
}

// Only a program that names a library can know what that library's callbacks expect of `user`.
static kith_host_def def_of(const kith_host *host, const game_library *game)
{
    return game->host_def && host->def.library ? game->host_def() : *host->program_def;
}

void kith_adopt_callbacks(kith_host *host)
{
    kith_host_def *def = &host->def, chosen = def_of(host, &host->game);
    def->populate = chosen.populate;
    def->begin = chosen.begin;
    def->reloaded = chosen.reloaded;
    def->input = chosen.input;
    def->key = chosen.key;
    def->draw = chosen.draw;
    def->end = chosen.end;
    if (host->game.handle && !host->game.host_def && def->library && (def->draw || def->input))
        kith_warn(&host->report, KITH_ERROR_MISSING, &(kith_origin){.file = host->options.game},
                  "it has no kith_game_host_def, so the program's own callbacks run, and their "
                  "generated accessors find nothing");
}

static kith_status enter_level(kith_sim *sim, kith_level *level, bool restoring)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = restoring;
    return kith_enter_level(sim, level, &entering);
}

static kith_status enter_arcade(const kith_host *host, kith_sim *sim, bool restoring)
{
    KITH_TRY(kith_add_arcade_file(sim, host->arcade, host->options.assets));
    return restoring ? KITH_OK : kith_arcade_populate(sim, NULL);
}

kith_sim *kith_start_game(const kith_host *host, const game_library *game, bool restoring)
{
    const kith_run_options *options = &host->options;
    kith_report report = {.on_problem = kith_print_problem};
    kith_level *level = NULL;
    if (!host->arcade && !(level = kith_level_read(options->level, options->assets, NULL, &report)))
        return NULL;

    kith_sim_def def = kith_default_sim_def();
    def.name = level ? kith_level_name(level) : host->def.name;
    def.seed = options->seed;
    def.workers = (int)options->workers;
    def.user = host->def.user;
    kith_sim *sim = kith_create_game_sim(game, def);
    if (!sim) {
        kith_level_destroy(level);
        return NULL;
    }
    kith_status status =
        level ? enter_level(sim, level, restoring) : enter_arcade(host, sim, restoring);
    kith_host_def callbacks = def_of(host, game);
    if (status == KITH_OK && !restoring && callbacks.populate)
        status = callbacks.populate(host->def.user, sim);
    if (status == KITH_OK) return sim;
    kith_sim_destroy(sim);
    return NULL;
}

// Without memory an ID is not known, as after any load.
static void copy_marker_ids(const kith_level *from, const kith_level *to)
{
    for (int i = 0; i < to->marker_count; i++) {
        const char *id = i < from->marker_count ? from->marker_ids[i] : NULL;
        to->marker_ids[i] = id ? kith_arena_string(to->arena, id) : NULL;
    }
}

// The new game comes in as a load does, so that subscribers and a recording carry on.
kith_status kith_host_restart(kith_host *host)
{
    if (!kith_host_may_edit(host)) return KITH_ERROR_UNSUPPORTED;
    kith_sim *fresh = kith_start_game(host, &host->game, false);
    if (!fresh) return KITH_ERROR_VALUE;
    kith_arena *arena = kith_arena_create(NULL);
    const void *bytes;
    size_t size;
    kith_status status = arena ? kith_save_memory(fresh, KITH_SAVE_BINARY, arena, &bytes, &size)
                               : KITH_OUT_OF_MEMORY(&host->report);
    if (status == KITH_OK) status = kith_load_memory(host->sim, bytes, size);
    kith_arena_destroy(arena);
    if (status == KITH_OK && !host->arcade)
        copy_marker_ids(kith_current_level(fresh), kith_current_level(host->sim));
    kith_sim_destroy(fresh);
    KITH_TRY(status);
    kith_note_authored(host, true);
    return kith_host_note_change(host);
}
