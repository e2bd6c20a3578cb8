#include "cli/check.h"
#include "cli/commands.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "data/replay/format.h"
#include "data/replay/read.h"
#include "data/save/container.h"
#include "host/pitfalls.h"
#include "host/view.h"
#include "scene/animation/animation.h"
#include "scene/level/file.h"
#include "scene/level/spawn.h"
#include "scene/meshes/class_mesh.h"
#include "schema/compiler.h"

#include <kith/definition.h>
#include <kith/document.h>

#include <stdio.h>

typedef struct tally {
    int errors, warnings;
    kith_index printed; // a faulty entry fails alike for every marker that shares it
} tally;

static const kith_allocator c_library = {0};

static void count_problem(void *user, const kith_error *problem)
{
    tally *counts = user;
    if (!kith_index_add_unique(&c_library, &counts->printed, kith_hash_text(problem->message, 0)))
        return;
    ++*(problem->warning ? &counts->warnings : &counts->errors);
    kith_print_problem(NULL, problem);
}

kith_sim *create_check_sim(file_check *check, const char *name)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = name;
    kith_sim *sim = kith_create_game_sim(check->game, def);
    if (sim)
        *kith_sim_report(sim) = check->report;
    else
        kith_report_error(&check->report, KITH_ERROR_VALUE, &(kith_origin){.file = check->path},
                          "it cannot be checked, because the game could not be set up");
    return sim;
}

// A child's socket is looked for only as its prefab spawns.
static void check_sockets(kith_sim *sim)
{
    for (int i = 0; i < kith_registry_of(sim)->entries.count; i++) {
        const kith_entry *entry = kith_registry_of(sim)->entries.items[i];
        if (entry->child_count > 0 && entry->definition.model)
            kith_spawn(sim, entry->key, kith_value_null());
    }
}

// Some values, such as a body's mass, are refused only by the first step.
static void check_entered_level(kith_sim *sim)
{
    kith_check_controls(sim);
    const kith_level *level = kith_current_level(sim);
    check_sprites(sim);
    kith_warn_of_shared_fields(sim);
    kith_warn_of_idle_triggers(sim);
    kith_step(sim);
    if (kith_current_level(sim) != level) return;
    check_sockets(sim);
    check_unspawned_arcade(sim);
}

// What shows only as entities spawn is looked for last, once all else is right.
static void check_level(file_check *check)
{
    kith_level *level;
    kith_status status =
        kith_level_read_partly(check->path, check->assets, NULL, &check->report, &level);
    kith_sim *sim = level ? create_check_sim(check, level->name) : NULL;
    if (sim) {
        kith_scene *scene = kith_scene_of(sim);
        check->last_level = check->path;
        scene->root_without_level = level->asset_root;
        kith_keep_going(kith_sim_report(sim), &status, kith_level_prepare(scene, level));
        kith_check_class_meshes(scene);
        kith_keep_going(kith_sim_report(sim), &status,
                        kith_check_class_models(scene, 0, kith_registry_of(sim)->entries.count));
        check_model_images(&level->model, kith_sim_report(sim));
        check_class_images(sim);
        scene->root_without_level = NULL;
    }
    if (!sim || status != KITH_OK) {
        kith_level_destroy(level);
    } else if (kith_enter_level(sim, level, NULL) == KITH_OK) {
        check_entered_level(sim);
    }
    kith_sim_destroy(sim);
}

static void check_definitions(file_check *check)
{
    kith_sim *sim = create_check_sim(check, "check");
    if (!sim) return;
    if (kith_register_definition_file(kith_registry_of(sim), check->path, &check->report) ==
        KITH_OK)
        kith_check_prefabs(sim, 0);
    // Without a root there is no telling where the level that uses them will look for files.
    kith_scene_of(sim)->root_without_level = check->assets;
    if (check->assets) {
        kith_check_class_meshes(kith_scene_of(sim));
        kith_check_class_models(kith_scene_of(sim), 0, kith_registry_of(sim)->entries.count);
        check_class_images(sim);
    }
    kith_sim_destroy(sim);
}

static void check_gltf(file_check *check)
{
    kith_model model;
    if (kith_read_gltf(check->arena, check->path, check->assets, &model, &check->report) == KITH_OK)
        kith_require_rigs(&model, &check->report);
    check_model_images(&model, &check->report);
}

static void check_schema(file_check *check)
{
    kith_check_schema_file(check->path, &check->report);
}

static void check_replay(file_check *check)
{
    kith_recording recording = {0};
    kith_recording_read(&c_library, check->path, &recording, &check->report);
    check->left_out = recording.cut_off ? "cut off, but it plays that far"
                                        : "`kith run --replay` checks its steps";
    kith_recording_free(&recording);
}

typedef void check_fn(file_check *check);

static check_fn *check_for_document(const kith_value *document)
{
    if (kith_value_find(document, "asset")) return check_gltf;
    const kith_value *entities = kith_value_find(document, "entities");
    if (kith_value_find(document, "format") ||
        (entities && entities->kind == KITH_VALUE_LIST && !kith_value_find(document, "name")))
        return check_save;
    if (kith_value_find(kith_value_at(document, 0), "action")) return check_lone_bindings;
    if (!kith_value_find(document, "name")) {
        // A 2D scene's own file would ignore a level's other keys.
        if (kith_value_find(document, "arcade") && !kith_value_find(document, "globals") &&
            !kith_value_find(document, "place") && !kith_value_find(document, "definitions"))
            return check_arcade;
        if (kith_value_at(kith_value_find(document, "migrations"), 0)) return check_migrations;
        if (document->count == 1 && kith_value_find(document, "bindings"))
            return check_lone_bindings;
    }
    if (document->kind == KITH_VALUE_LIST || kith_value_find(document, "type") ||
        kith_value_find(document, "behaviors") ||
        (document->count == 1 && kith_value_find(document, "definitions")))
        return check_definitions;
    return check_level;
}

// Null, having reported why, for a file that cannot be read far enough to tell what it is.
static check_fn *choose_check(file_check *check)
{
    const char *path = check->path;
    if (kith_has_extension(path, ".kith")) return check_schema;
    if (kith_has_extension(path, ".glb") || kith_has_extension(path, ".gltf")) return check_gltf;
    if (kith_has_extension(path, ".sav")) return check_save;
    if (kith_has_extension(path, ".replay")) return check_replay;

    kith_buffer bytes = {.allocator = &c_library};
    kith_status status = kith_read_file(path, KITH_MAX_SAVE_SIZE, NULL, &bytes, &check->report);
    check_fn *binary = NULL;
    if (status == KITH_OK && kith_is_binary_save(bytes.data, bytes.size)) binary = check_save;
    if (status == KITH_OK && kith_is_replay(bytes.data, bytes.size)) binary = check_replay;
    kith_value document;
    if (status == KITH_OK && !binary)
        status = (kith_has_extension(path, ".json") ? kith_parse_json : kith_parse_yaml)(
            check->arena, path, bytes.data, bytes.size, &document, &check->report);
    kith_buffer_free(&bytes);
    if (status != KITH_OK) return NULL;
    return binary ? binary : check_for_document(&document);
}

static void print_verdict(const file_check *check, const tally *counts)
{
    if (counts->errors == 0)
        printf("%s: ok", check->path);
    else
        printf("%s: %d error%s", check->path, counts->errors, counts->errors == 1 ? "" : "s");
    if (counts->warnings > 0)
        printf(", %d warning%s", counts->warnings, counts->warnings == 1 ? "" : "s");
    if (check->left_out) printf(" (%s)", check->left_out);
    putchar('\n');
    fflush(stdout);
}

static bool check_file(file_check *check, const char *path)
{
    tally counts = {0};
    check->path = path;
    check->left_out = NULL;
    check->report = (kith_report){.on_problem = count_problem, .user = &counts, .keep_going = true};
    check_fn *chosen = choose_check(check);
    if (chosen) chosen(check);
    if (counts.errors > 0 && !check->left_out)
        check->left_out = kith_remind_of_game(check->game, kith_last_printed_error());
    print_verdict(check, &counts);
    kith_index_free(&c_library, &counts.printed);
    return counts.errors == 0;
}

static int check_files(file_check *check, char **paths, int count)
{
    bool good = true;
    for (int i = 0; i < count; i++) {
        check->arena = kith_arena_create(NULL);
        if (!check->arena) fputs("error: out of memory\n", stderr);
        if (!check->arena || !check_file(check, paths[i])) good = false;
        kith_arena_destroy(check->arena);
    }
    return good ? EXIT_GOOD : EXIT_BAD_INPUT;
}

int check_command(int argc, char **argv)
{
    game_library game;
    const char *game_path = NULL;
    file_check check = {.game = &game};
    const option options[] = {
        {"--game", "LIB", "load a game's behaviors from this library", .text = &game_path},
        {"--assets", "DIR", "the asset root (each file's own folder)", .text = &check.assets},
        {0},
    };
    command_line line = {
        .usage = "kith check FILE... [--game LIB] [--assets DIR]",
        .summary =
            "Reports every problem in schemas, levels, definitions, 2D scenes, migrations,\n"
            "glTF files, saves and replays, and exits with 1 if any is an error. A level is\n"
            "run for one step. A save whose game or level is not at hand has its structure\n"
            "checked.",
        .options = options,
        .least_operands = 1,
        .most_operands = argc + 1,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    if (!kith_open_game(game_path, &game)) return EXIT_BAD_INPUT;
    int status = check_files(&check, line.operands, line.operand_count);
    kith_close_game(&game);
    return status;
}
