#include "cli/commands.h"
#include "cli/game.h"
#include "cli/progress.h"
#include "cli/runner.h"
#include "cli/viewer.h"
#include "core/base/text.h"
#include "core/os/atomic_file.h"
#include "core/os/process.h"

#include <kith/level.h>
#include <kith/save.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct run_options {
    const char *level, *game, *assets, *load, *save;
    viewer_options viewer;
    bool headless, new_markers;
    uint64_t steps, seed, workers;
    runner_options runner;
} run_options;

enum { DEFAULT_STEPS = 60 };

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number)
{
    interrupted = signal_number;
}

static kith_sim *start(const run_options *options, const game_library *game)
{
    kith_report report = {.on_problem = print_problem};
    kith_level *level = kith_level_read(options->level, options->assets, NULL, &report);
    if (!level) return NULL;

    kith_sim_def def = kith_default_sim_def();
    def.name = kith_level_name(level);
    def.seed = options->seed;
    def.workers = (int)options->workers;
    kith_sim *sim = create_game_sim(game, def);
    if (!sim) {
        kith_level_destroy(level);
        return NULL;
    }
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = options->load || options->runner.replay;
    kith_status status = kith_enter_level(sim, level, &entering);
    if (status == KITH_OK) status = add_level_arcade(sim, !entering.restoring);
    if (status == KITH_OK && options->load) status = kith_load_file(sim, options->load);
    if (status == KITH_OK && options->new_markers) status = kith_spawn_new_markers(sim);
    if (status == KITH_OK) return sim;
    kith_sim_destroy(sim);
    return NULL;
}

static kith_status run_steps(runner *stepper, uint64_t steps)
{
    if (steps == STEPS_NOT_GIVEN && !stepper->replay) steps = DEFAULT_STEPS;
    if (steps > runner_steps_left(stepper)) steps = runner_steps_left(stepper);
    progress meter = begin_progress(steps);
    kith_status status = KITH_OK;
    for (uint64_t done = 0; status == KITH_OK && done < steps && !interrupted; done++) {
        show_progress(&meter, done);
        status = runner_step(stepper);
    }
    end_progress(&meter);
    if (status != KITH_OK)
        fprintf(stderr, "the run stopped in step %" PRId64 "\n", kith_step_count(stepper->sim));
    return status;
}

static int run(const run_options *options, const game_library *game)
{
    kith_sim *sim = start(options, game);
    if (!sim) return EXIT_BAD_INPUT;
    // The run stops at the end of its step, and still saves.
    kith_catch_interrupts(note_interruption);
    runner stepper;
    kith_status status = begin_runner(&stepper, sim, &options->runner);
    bool shown = false;
    if (status == KITH_OK && !options->headless)
        status = show_run(&stepper, &options->viewer, options->steps, &interrupted, &shown);
    if (status == KITH_OK && !shown) status = run_steps(&stepper, options->steps);
    kith_status ended = end_runner(&stepper);
    if (status == KITH_OK && options->save) status = kith_save_file(sim, options->save);
    if (status == KITH_OK) status = ended;
    if (status == KITH_OK && options->viewer.screenshot && !shown)
        status = take_screenshot(sim, &options->viewer);
    if (status == KITH_OK)
        printf("step %" PRId64 " entities %d hash %016" PRIx64 "\n", kith_step_count(sim),
               kith_entity_count(sim), kith_hash(sim));
    kith_sim_destroy(sim);
    if (status != KITH_OK) return EXIT_BAD_INPUT;
    return interrupted ? 128 + interrupted : EXIT_GOOD;
}

static bool same_path(const char *a, const char *b)
{
    return a && b && kith_same_destination(a, b);
}

static const char *find_conflict(const run_options *options)
{
    const runner_options *stepping = &options->runner;
    const viewer_options *viewer = &options->viewer;
    int side;
    if (!kith_streq(viewer->renderer, "raster") && !kith_streq(viewer->renderer, "raytrace"))
        return "--renderer is raster or raytrace";
    if (!parse_size(viewer->size, &side, &side)) return "--size takes a size such as 1280x720";
    if (options->new_markers && !options->load) return "--new-markers needs --load";
    if (stepping->seek != RUNNER_NO_SEEK && !stepping->replay) return "--seek needs --replay";
    if (stepping->replay && options->load)
        return "a replay has its own start, so it takes no --load";
    if (stepping->replay && stepping->record) return "--record and --replay cannot go together";
    if (same_path(stepping->record, options->save)) return "--record and --save name one file";
    if (same_path(viewer->screenshot, options->save) ||
        same_path(viewer->screenshot, stepping->record))
        return "--screenshot names the same file as --save or --record";
    return NULL;
}

int run_command(int argc, char **argv)
{
    run_options chosen = {.steps = STEPS_NOT_GIVEN,
                          .workers = 1,
                          .runner.seek = RUNNER_NO_SEEK,
                          .viewer = {.renderer = "raster", .size = "1280x720"}};
    const option options[] = {
        {"--game", "LIB", "load a game's behaviors from this library", .text = &chosen.game},
        {"--headless", NULL, "run with no window, as fast as possible", .flag = &chosen.headless},
        {"--steps", "N", "run this many further steps (headless: 60, or all of a replay)",
         .number = &chosen.steps, .most = INT64_MAX / 4},
        {"--seed", "N", "seed the random numbers (0); a save has its own", .number = &chosen.seed,
         .most = UINT64_MAX},
        {"--workers", "N", "run batch hooks on this many threads (1)", .number = &chosen.workers,
         .least = 1, .most = KITH_MAX_WORKERS},
        {"--assets", "DIR", "the asset root (the level's folder)", .text = &chosen.assets},
        {"--load", "FILE", "start from this save", .text = &chosen.load},
        {"--new-markers", NULL, "after --load, spawn markers that the save never saw",
         .flag = &chosen.new_markers},
        {"--save", "FILE", "save at the end: as JSON if FILE ends in .json", .text = &chosen.save},
        {"--record", "FILE", "record the run as a replay", .text = &chosen.runner.record},
        {"--replay", "FILE", "play this replay, and fail at the first step that differs",
         .text = &chosen.runner.replay},
        {"--seek", "STEP", "begin the replay at this step", .number = &chosen.runner.seek,
         .most = INT64_MAX},
        {"--sync-test", "N", "at every step, roll back N steps, run them again and compare",
         .number = &chosen.runner.sync_depth, .least = 1, .most = KITH_MAX_SYNC_DEPTH},
        {"--screenshot", "PNG", "draw the last state into this file",
         .text = &chosen.viewer.screenshot},
        {"--renderer", "NAME", "raster, or raytrace, which needs no OpenGL",
         .text = &chosen.viewer.renderer},
        {"--size", "WxH", "of the window and the screenshot (1280x720)",
         .text = &chosen.viewer.size},
        {"--inspect", NULL, "open the inspector, as F1 does", .flag = &chosen.viewer.inspect},
        {"--colliders", NULL, "draw every collider, as F2 does", .flag = &chosen.viewer.colliders},
        {0},
    };
    command_line line = {
        .usage = "kith run LEVEL [OPTION...]",
        .summary = "Runs a level. The last line gives the step, the number of entities and the "
                   "state's hash.",
        .options = options,
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!parse_arguments(&line, argc, argv)) return line.exit_status;
    const char *conflict = find_conflict(&chosen);
    if (conflict) return usage_error(&line, "%s", conflict);
    chosen.level = line.operands[0];

    game_library game;
    if (!open_game(chosen.game, &game)) return EXIT_BAD_INPUT;
    int status = run(&chosen, &game);
    close_game(&game);
    return status;
}
