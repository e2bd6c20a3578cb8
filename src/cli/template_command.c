// kith template: prints the state of the 2D entity that a template builds.
#include "cli/commands.h"
#include "core/base/text.h"
#include "core/sim/plugin.h"
#include "data/document/json_writer.h"
#include "host/game.h"

#include <kith/arcade.h>
#include <kith/copy.h>
#include <kith/document.h>

#include <stdio.h>
#include <stdlib.h>

// Goes down `keys`, which are parted by dots. A number picks from a list.
static kith_status follow(kith_report *report, kith_arena *arena, const char *keys,
                          const kith_value **value)
{
    for (const char *at = keys; *at;) {
        size_t length = strcspn(at, ".");
        const char *key = kith_arena_substring(arena, at, length);
        if (!key) return KITH_OUT_OF_MEMORY(report);
        const kith_value *parent = *value;
        *value = kith_value_find(parent, key);
        if (!*value && length > 0 && length < 9 && strspn(key, "0123456789") == length)
            *value = kith_value_at(parent, (int)strtol(key, NULL, 10));
        if (!*value) {
            kith_suggestion suggestion = {.written = key};
            for (int i = 0; parent->kind == KITH_VALUE_MAP && i < parent->count; i++)
                kith_suggest(&suggestion, parent->as.members[i].key);
            return KITH_FAIL(report, KITH_ERROR_UNKNOWN, parent->origin, "there is no \"%.*s\"%s",
                             (int)(at + length - keys), keys, kith_suggestion_text(&suggestion));
        }
        at += length + (at[length] == '.');
    }
    return KITH_OK;
}

static kith_status print_template(kith_sim *sim, kith_arena *arena, char **operands,
                                  kith_vec2 viewport)
{
    kith_value document;
    const kith_value *data = &document;
    KITH_TRY(kith_read_document(arena, operands[0], &document, kith_sim_report(sim)));
    KITH_TRY(follow(kith_sim_report(sim), arena, operands[1], &data));
    KITH_TRY(kith_add_arcade(sim, viewport));
    kith_entity entity = kith_arcade_spawn(sim, *data, kith_value_null());
    if (!entity) return kith_last_error(sim)->code;

    // The game may have spawned others first, such as a global.
    kith_value exported;
    KITH_TRY(kith_export_entities(sim, &entity, 1, arena, &exported));
    kith_buffer text = {0};
    kith_write_json(
        &text, kith_value_find(kith_value_at(kith_value_find(&exported, "entities"), 0), "state"));
    kith_status status = text.failed ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
    if (status == KITH_OK) fputs(text.data, stdout);
    kith_buffer_free(&text);
    return status;
}

int template_command(int argc, char **argv)
{
    const char *size = "800x600";
    const char *game_path = NULL;
    const option options[] = {
        {"--viewport", "WxH", "what relative sizes and anchors refer to (800x600)", .text = &size},
        {"--game", "LIB", "load a game's behaviors from this library", .text = &game_path},
        {0},
    };
    command_line line = {
        .usage = "kith template FILE KEY.PATH [--viewport 800x600]",
        .summary = "Prints, as JSON, the state of the 2D entity that a template builds.",
        .options = options,
        .least_operands = 2,
        .most_operands = 2,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    int width;
    int height;
    if (!kith_parse_size(size, &width, &height))
        return kith_usage_error(&line, "--viewport takes a size such as 800x600, not \"%s\"", size);

    game_library game;
    if (!kith_open_game(game_path, &game)) return EXIT_BAD_INPUT;
    kith_sim_def def = kith_default_sim_def();
    def.name = "template";
    kith_sim *sim = kith_create_game_sim(&game, def);
    kith_arena *arena = kith_arena_create(NULL);
    bool good = sim && arena &&
                print_template(sim, arena, line.operands,
                               (kith_vec2){(float)width, (float)height}) == KITH_OK;
    kith_arena_destroy(arena);
    kith_sim_destroy(sim);
    kith_close_game(&game);
    return good ? EXIT_GOOD : EXIT_BAD_INPUT;
}
