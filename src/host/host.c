// A run from its start to its last line, and the loop that has no window.
#include "host/host.h"

#include "core/os/files.h"
#include "core/os/process.h"
#include "host/arguments.h"
#include "host/net_driver.h"
#include "host/pitfalls.h"
#include "host/progress.h"
#include "host/reload.h"
#include "host/start.h"
#include "host/view.h"

#include <kith/clock.h>
#include <kith/level.h>
#include <kith/profile.h>
#include <kith/save.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number)
{
    interrupted = signal_number;
}

kith_host_def kith_default_host_def(void)
{
    return (kith_host_def){
        .abi = KITH_ABI, .assets = "assets", .width = 1280, .height = 720, .steps = 60};
}

kith_sim *kith_host_sim(const kith_host *host)
{
    return host->sim;
}

kith_app *kith_host_app(const kith_host *host)
{
    return host->app;
}

int kith_host_player(const kith_host *host)
{
    return host->player;
}

bool kith_host_has_window(const kith_host *host)
{
    return host->has_window;
}

void kith_host_quit(kith_host *host)
{
    host->quitting = true;
}

void kith_host_notice(kith_host *host, const char *text)
{
    snprintf(host->notice, sizeof host->notice, "%s", text);
    // Long enough to read.
    host->notice_until = kith_seconds_now() + 1.5 + 0.05 * (double)strlen(host->notice);
}

bool kith_host_may_edit(kith_host *host)
{
    if (host->driver.forbids_edits) kith_host_notice(host, host->driver.forbids_edits);
    return !host->driver.forbids_edits;
}

kith_status kith_host_note_change(kith_host *host)
{
    return host->driver.changed ? host->driver.changed(host->driver.user) : KITH_OK;
}

bool kith_host_goes_on(const kith_host *host)
{
    const kith_driver *driver = &host->driver;
    return !host->quitting && !interrupted &&
           (driver->steps_left(driver->user) > 0 || (driver->lingers && host->has_window));
}

bool kith_host_take_input(kith_host *host)
{
    host->rewound = false;
    if (host->def.input) host->def.input(host->def.user, host);
    if (host->options.net.dice != KITH_NOT_GIVEN)
        kith_roll_input(host->sim, host->options.net.dice);
    return !host->rewound && !host->quitting;
}

// A mistake in a hook is made by each entity that has it.
kith_status kith_host_tick(kith_host *host)
{
    kith_fold_errors(true);
    kith_status status = host->driver.tick(host->driver.user);
    kith_fold_errors(false);
    return status;
}

bool kith_host_may_leave(kith_host *host)
{
    const kith_driver *driver = &host->driver;
    const char *warning = driver->warn_of_leaving ? driver->warn_of_leaving(driver->user) : NULL;
    if (!warning || kith_seconds_now() < host->asking_until) return true;
    kith_host_notice(host, warning);
    host->asking_until = host->notice_until;
    return false;
}

// Sleeps until a step is due, and says how many are.
static int await_ticks(kith_clock *clock, double *then)
{
    kith_sleep((1 - kith_clock_fraction(clock)) / (double)clock->steps_per_second);
    double now = kith_seconds_now();
    int due = kith_clock_advance(clock, now - *then);
    *then = now;
    return due;
}

static kith_status run_headless(kith_host *host)
{
    const kith_driver *driver = &host->driver;
    progress meter = kith_begin_progress(driver->steps_left(driver->user));
    kith_clock clock = kith_make_clock(kith_step_rate(host->sim));
    double then = kith_seconds_now();
    kith_status status = KITH_OK;
    while (status == KITH_OK && kith_host_goes_on(host)) {
        int due = driver->real_time ? await_ticks(&clock, &then) : 1;
        kith_poll_watch(host, then);
        if (!driver->real_time)
            kith_show_progress(&meter, meter.total - driver->steps_left(driver->user));
        for (; due > 0 && status == KITH_OK && kith_host_goes_on(host); due--)
            if (kith_host_take_input(host)) status = kith_host_tick(host);
    }
    kith_end_progress(&meter);
    if (status != KITH_OK)
        fprintf(stderr, "the run stopped in step %" PRId64 "\n", kith_step_count(host->sim));
    return status;
}

static kith_status begin_driver(kith_host *host)
{
    if (kith_wants_netplay(&host->options.net)) return kith_begin_net_driver(host);
    bool endless = host->has_window || host->options.watch;
    return kith_begin_local_driver(&host->driver, host->sim, &host->options,
                                   endless ? KITH_NOT_GIVEN : (uint64_t)host->def.steps);
}

static kith_status report_profile(kith_host *host)
{
    const char *table = kith_format_profile(host->sim, host->arena);
    if (!table) return KITH_OUT_OF_MEMORY(&host->report);
    fputs(table, stdout);
    return kith_write_trace(host->sim, host->options.profile);
}

static kith_status play(kith_host *host)
{
    const kith_host_def *def = &host->def;
    if (host->options.profile) KITH_TRY(kith_start_profile(host->sim));
    KITH_TRY(begin_driver(host));
    kith_note_authored(host, !host->options.load);
    if (def->begin) def->begin(def->user, host);
    kith_status status = host->has_window ? kith_run_window(host) : run_headless(host);
    kith_status ended = host->driver.end(host->driver.user);
    host->driver = (kith_driver){0};
    if (status == KITH_OK && host->options.save)
        status = kith_save_file(host->sim, host->options.save);
    if (status == KITH_OK) status = ended;
    if (status == KITH_OK && host->options.screenshot) status = kith_take_screenshot(host);
    if (status == KITH_OK && host->options.profile) status = report_profile(host);
    if (def->end) def->end(def->user, host);
    return status;
}

static kith_status run(kith_host *host)
{
    const kith_run_options *options = &host->options;
    KITH_TRY(kith_find_game_files(host));
    KITH_TRY(kith_begin_watching(host));
    bool opened = options->watch && options->game ? kith_open_game_copy(options->game, &host->game)
                                                  : kith_open_game(options->game, &host->game);
    if (!opened) return KITH_ERROR_IO;
    if (!options->game) host->game.set_up = host->def.set_up;
    kith_adopt_callbacks(host);
    host->sim = kith_start_game(host, &host->game, options->load || options->replay);
    if (!host->sim) {
        const char *reminder = kith_remind_of_game(&host->game, kith_last_printed_error());
        if (reminder) fprintf(stderr, "note: %s\n", reminder);
        return KITH_ERROR_VALUE;
    }
    kith_warn_of_shared_fields(host->sim);
    if (options->load) KITH_TRY(kith_load_file(host->sim, options->load));
    if (options->new_markers) KITH_TRY(kith_spawn_new_markers(host->sim));

    // The run stops at the end of its step, and still saves.
    interrupted = 0;
    kith_catch_interrupts(note_interruption);
    KITH_TRY(kith_open_view(host));
    KITH_TRY(play(host));
    printf("step %" PRId64 " entities %d hash %016" PRIx64 "\n", kith_step_count(host->sim),
           kith_entity_count(host->sim), kith_hash(host->sim));
    return KITH_OK;
}

int kith_run_host(const kith_host_def *def, const char *command, int argc, char **argv)
{
    kith_host host = {
        .program_def = def, .def = *def, .report = {.on_problem = kith_print_problem}};
    if (!def->name) host.def.name = command;
    int exit_status;
    if (!kith_read_run_options(def, command, argc, argv, &host.options, &exit_status))
        return exit_status;
    host.arena = kith_arena_create(NULL);
    kith_status status = host.arena ? run(&host) : KITH_OUT_OF_MEMORY(&host.report);
    kith_close_view(&host);
    kith_end_watching(&host);
    kith_sim_destroy(host.sim);
    kith_close_game(&host.game);
    kith_arena_destroy(host.arena);
    if (status != KITH_OK) return EXIT_BAD_INPUT;
    return interrupted ? 128 + interrupted : EXIT_GOOD;
}

int kith_main(int argc, char **argv, const kith_host_def *def)
{
    if (KITH_CHECK_DEF(&(kith_report){.on_problem = kith_print_problem}, def, host) != KITH_OK)
        return EXIT_BAD_INPUT;
    kith_use_utf8_arguments(argc, argv);
    const char *program = argc > 0 ? kith_file_name(argv[0]) : "game";
    return kith_flush_output(kith_run_host(def, program, argc - (argc > 0), argv + (argc > 0)));
}
