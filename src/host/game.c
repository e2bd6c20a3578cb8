#include "host/game.h"

#include "core/base/report.h"
#include "core/base/text.h"
#include "core/os/library.h"
#include "host/arcade_levels.h"
#include "host/arguments.h"

#include <kith/arcade.h>
#if WITH_PHYSICS
#include <kith/physics.h>
#endif

#include <stdio.h>
#include <string.h>

static bool refuse(const char *path, game_library *game, const char *cause)
{
    kith_report_error(&(kith_report){.on_problem = kith_print_problem}, KITH_ERROR_IO,
                      &(kith_origin){.file = path}, "%s", cause);
    kith_close_game(game);
    return false;
}

static const char *advise(const char *cause)
{
    const char *symbol = strstr(cause, "symbol: ");
    if (strstr(cause, "executable")) return "; --game takes the game's library, not its program";
    if (!symbol) return "";
    if (kith_starts_with(symbol, "symbol: kith_"))
        return "; rebuild it against this release of Kith";
    return strstr(symbol, "_on_") ? "; define each hook and operation that the schema declares"
                                  : "";
}

// `cause` says why the library has no handle, if it has none.
static bool take_library(const char *path, void *handle, const char *cause, game_library *game)
{
    *game = (game_library){.handle = handle};
    if (!handle) {
        char text[KITH_MESSAGE_SIZE];
        snprintf(text, sizeof text, "cannot load the game: %s%s", cause, advise(cause));
        return refuse(path, game, text);
    }
    uint32_t (*abi)(void);
    if (!kith_library_function(game->handle, "kith_game_abi", (void *)&abi) ||
        !kith_library_function(game->handle, "kith_game_set_up", (void *)&game->set_up))
        return refuse(path, game, "this is not a Kith game: it has no KITH_GAME function");
    if (abi() != KITH_ABI)
        return refuse(path, game, "the game was built against another release of Kith; rebuild it");
    kith_library_function(game->handle, "kith_game_host_def", (void *)&game->host_def);
    return true;
}

bool kith_open_game(const char *path, game_library *game)
{
    *game = (game_library){0};
    if (!path) return true;
    const char *cause;
    void *handle = kith_library_open(path, &cause);
    return take_library(path, handle, cause, game);
}

bool kith_open_game_copy(const char *path, game_library *game)
{
    const char *cause;
    void *handle = kith_library_open_copy(path, &cause);
    return take_library(path, handle, cause, game);
}

void kith_close_game(game_library *game)
{
    kith_library_close(game->handle);
    *game = (game_library){0};
}

kith_sim *kith_create_game_sim(const game_library *game, kith_sim_def def)
{
    kith_report report = {.on_problem = kith_print_problem};
    def.on_problem = kith_print_problem;
    kith_sim *sim = kith_sim_create(&def, &report);
    if (!sim) return NULL;

    kith_status status = KITH_OK;
#if WITH_PHYSICS
    status = kith_add_physics(sim);
#endif
    if (status == KITH_OK) status = kith_add_arcade(sim, kith_arcade_viewport(sim));
    if (status == KITH_OK && game->set_up) status = game->set_up(sim, &report);
    if (status == KITH_OK) status = kith_add_arcade_levels(sim);
    if (status == KITH_OK) return sim;
    if (report.error_count == 0 && kith_last_error(sim)->code == KITH_OK)
        kith_report_error(&report, status, NULL, "the game's KITH_GAME function failed");
    kith_sim_destroy(sim);
    return NULL;
}

const char *kith_remind_of_game(const game_library *game, const char *error)
{
    bool forgotten =
        !game->set_up && strstr(error, "unknown behavior") && !strstr(error, "did you mean");
    return forgotten ? "a game's own behaviors need its library, given with --game" : NULL;
}
