#include "host/options.h"

#include "core/base/text.h"
#include "core/os/atomic_file.h"
#include "host/arguments.h"
#include "host/net_driver.h"

#include <kith/input.h>
#include <kith/sync_test.h>

#include <stdio.h>

enum { USAGE_SIZE = 256 };

// clang-format off
#define NETPLAY_OPTIONS(net)                                                                       \
    {"--host", "PORT", "host a match on this UDP port (0 for a free one), and print its invitation", \
     .number = &(net)->port, .most = UINT16_MAX},                                                  \
    KITH_HOSTING_OPTIONS(net),                                                                     \
    {"--join", "TEXT", "join the match of this invitation", .text = &(net)->invitation},           \
    {"--spectate", NULL, "watch the match, and take no seat", .flag = &(net)->spectate},           \
    {"--input-delay", "N", "steps from a press to its effect, in a match (2)",                     \
     .number = &(net)->input_delay, .most = KITH_MAX_INPUT_DELAY},                                 \
    {"--link", "MS,PERCENT", "add this delay each way, and this loss", .text = &(net)->link},      \
    {"--random-input", "SEED", "play by dice", .number = &(net)->dice, .most = KITH_NOT_GIVEN - 1}
// clang-format on

static bool same_path(const char *a, const char *b)
{
    return a && b && kith_same_destination(a, b);
}

static const char *find_conflict(const kith_run_options *chosen)
{
    if (chosen->new_markers && !chosen->load) return "--new-markers needs --load";
    if (chosen->seek != KITH_NOT_GIVEN && !chosen->replay) return "--seek needs --replay";
    if (chosen->replay && chosen->load) return "a replay has its own start, so it takes no --load";
    if (chosen->replay && chosen->record) return "--record and --replay cannot go together";
    if (chosen->watch && (chosen->record || chosen->replay))
        return "a replay holds one version of a game, so --watch takes no --record or --replay";
    if (kith_wants_netplay(&chosen->net) && (chosen->watch || chosen->replay || chosen->sync_depth))
        return "netplay takes no --watch, --replay or --sync-test";
    if (same_path(chosen->record, chosen->save)) return "--record and --save name one file";
    if (same_path(chosen->screenshot, chosen->save) ||
        same_path(chosen->screenshot, chosen->record))
        return "--screenshot names the same file as --save or --record";
    if (same_path(chosen->level, chosen->save) || same_path(chosen->level, chosen->record) ||
        same_path(chosen->level, chosen->screenshot))
        return "--save, --record or --screenshot would replace the level";
    const char *others[] = {chosen->save, chosen->record, chosen->screenshot,
                            chosen->load, chosen->replay, chosen->level};
    for (int i = 0; i < KITH_COUNT_OF(others); i++)
        if (same_path(chosen->profile, others[i]))
            return "--profile names a file that the run reads or writes";
    return NULL;
}

static const char *read_view(const char *renderer, const char *size, kith_run_options *chosen)
{
    chosen->raytrace = kith_streq(renderer, "raytrace");
    if (!chosen->raytrace && !kith_streq(renderer, "raster"))
        return "--renderer is raster or raytrace";
    if (size && !kith_parse_size(size, &chosen->width, &chosen->height))
        return "--size takes a size such as 1280x720";
    return NULL;
}

static command_line describe(const kith_host_def *def, const char *command, char usage[USAGE_SIZE])
{
    bool has_start = def->level || def->arcade;
    snprintf(usage, USAGE_SIZE, "%s %s [OPTION...]", command, has_start ? "[LEVEL]" : "LEVEL");
    return (command_line){
        .usage = usage,
        .summary = "Runs a level. The last line gives the step, the number of entities and the "
                   "state's hash.",
        .least_operands = !has_start,
        .most_operands = 1,
    };
}

bool kith_read_run_options(const kith_host_def *def, const char *command, int argc, char **argv,
                           kith_run_options *chosen, int *exit_status)
{
    *chosen = (kith_run_options){
        .steps = KITH_NOT_GIVEN,
        .workers = 1,
        .seek = KITH_NOT_GIVEN,
        .net = {.port = KITH_NOT_GIVEN, .input_delay = KITH_NOT_GIVEN, .dice = KITH_NOT_GIVEN},
        .fullscreen = def->fullscreen,
        .width = def->width,
        .height = def->height};
    const char *renderer = "raster";
    const char *size = NULL;
    const option options[] = {
        {"--game", "LIB", "load a game's behaviors from this library", .text = &chosen->game},
        {"--watch", NULL, "take up edits to the level's files and the library, and keep the state",
         .flag = &chosen->watch},
        {"--headless", NULL, "run with no window, as fast as possible", .flag = &chosen->headless},
        {"--steps", "N", "run this many further steps (headless: a few, or all of a replay)",
         .number = &chosen->steps, .most = INT64_MAX / 4},
        {"--seed", "N", "seed the random numbers (0); a save has its own", .number = &chosen->seed,
         .most = UINT64_MAX},
        {"--workers", "N", "run batch hooks on this many threads (1)", .number = &chosen->workers,
         .least = 1, .most = KITH_MAX_WORKERS},
        {"--assets", "DIR", "the asset root (the level's folder)", .text = &chosen->assets},
        {"--load", "FILE", "start from this save", .text = &chosen->load},
        {"--new-markers", NULL, "after --load, spawn markers that the save never saw",
         .flag = &chosen->new_markers},
        {"--save", "FILE", "save at the end: as JSON if FILE ends in .json", .text = &chosen->save},
        {"--record", "FILE", "record the run as a replay", .text = &chosen->record},
        {"--replay", "FILE", "play this replay, and fail at the first step that differs",
         .text = &chosen->replay},
        {"--seek", "STEP", "begin the replay at this step", .number = &chosen->seek,
         .most = INT64_MAX},
        {"--sync-test", "N", "at every step, roll back N steps, run them again and compare",
         .number = &chosen->sync_depth, .least = 1, .most = KITH_MAX_SYNC_DEPTH},
        {"--profile", "FILE", "write a trace for Perfetto, and print where the steps' time went",
         .text = &chosen->profile},
        {"--screenshot", "PNG", "draw the last state into this file", .text = &chosen->screenshot},
        {"--renderer", "NAME", "raster, or raytrace, which needs no OpenGL", .text = &renderer},
        {"--size", "WxH", "of the window and the screenshot, such as 1280x720", .text = &size},
        {"--fullscreen", NULL, "fill the screen, as F11 does", .flag = &chosen->fullscreen},
        {"--inspect", NULL, "open the inspector, as F1 does", .flag = &chosen->inspect},
        {"--colliders", NULL, "draw every collider, as F2 does", .flag = &chosen->colliders},
        NETPLAY_OPTIONS(&chosen->net),
        {0},
    };
    char usage[USAGE_SIZE];
    command_line line = describe(def, command, usage);
    line.options = options;
    bool good = kith_parse_arguments(&line, argc, argv);
    *exit_status = line.exit_status;
    if (!good) return false;
    if (line.operand_count > 0) chosen->level = line.operands[0];
    const char *mistake = read_view(renderer, size, chosen);
    if (!mistake) mistake = find_conflict(chosen);
    if (!mistake) mistake = kith_check_net_options(&chosen->net);
    if (mistake) *exit_status = kith_usage_error(&line, "%s", mistake);
    return !mistake;
}
