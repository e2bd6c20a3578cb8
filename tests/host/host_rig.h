// Runs a test's body inside kith_main, under --watch, with the clock in the test's hands.
#ifndef TESTS_HOST_HOST_RIG_H
#define TESTS_HOST_HOST_RIG_H

#include "support/test.h"

#include "host/arguments.h"
#include "host/reload.h"

#include <kith/document.h>
#include <kith/file.h>
#include <kith/level.h>
#include <kith/save.h>

#include <stdio.h>
#include <stdlib.h>

static int reloads;
static double rig_time;
static void (*rig_body)(kith_host *host);

static inline void count_reload(void *user, kith_host *host)
{
    (void)user, (void)host;
    reloads++;
}

static inline void run_body(void *user, kith_host *host)
{
    (void)user;
    rig_body(host);
    kith_host_quit(host);
}

// In place, as a linker or a slow exporter writes. `share` is how much of it.
static inline void copy_in(const char *from, const char *name, double share)
{
    size_t size;
    char *bytes = read_whole_file(from, &size);
    write_temporary(name, bytes, (size_t)((double)size * share));
    free(bytes);
}

// The library that a run begins with.
static const char *rig_game = GAME_1;

// `flag` and its `value` may be null.
static inline void watch_with(const char *level, void (*body)(kith_host *host), const char *flag,
                              const char *value)
{
    copy_in(rig_game, "libgame.so", 1);
    test_path path = write_temporary_text("level.yaml", level);
    test_path game = temporary_path("libgame.so");
    char *argv[] = {"game",   path.text, "--watch",    "--headless", "--size=64x64",
                    "--game", game.text, (char *)flag, (char *)value};
    kith_host_def def = kith_default_host_def();
    def.begin = run_body;
    def.reloaded = count_reload;
    rig_body = body;
    assert_int_equal(kith_main(KITH_COUNT_OF(argv) - (flag ? 0 : 2), argv, &def), 0);
}

static inline void watch(const char *level, void (*body)(kith_host *host))
{
    watch_with(level, body, NULL, NULL);
}

// Lets the files settle. True if the game took them up.
static inline bool settle(kith_host *host)
{
    int before = reloads;
    kith_poll_watch(host, ++rig_time);
    kith_poll_watch(host, ++rig_time);
    return reloads > before;
}

// By renaming, as editors do, which also gives the file a new stamp however quick the test is.
static inline bool edit(kith_host *host, const char *name, const char *text)
{
    assert_int_equal(kith_write_file(temporary_path(name).text, text, strlen(text), NULL), KITH_OK);
    return settle(host);
}

static inline void play(kith_host *host, int steps)
{
    while (steps-- > 0) assert_int_equal(host->driver.tick(host->driver.user), KITH_OK);
}

static inline void set(kith_host *host, const char *id, const char *field, const char *yaml)
{
    kith_value value;
    assert_int_equal(
        kith_parse_yaml(kith_sim_arena(host->sim), "", yaml, strlen(yaml), &value, NULL), KITH_OK);
    assert_ok(kith_last_error(host->sim),
              kith_set(host->sim, kith_find(host->sim, id), field, value));
}

// As JSON on one line, or "gone".
static inline const char *field_of(kith_host *host, const char *id, const char *field)
{
    kith_entity entity = kith_find(host->sim, id);
    kith_value value;
    if (!entity || kith_get(host->sim, entity, field, &value) != KITH_OK) return "gone";
    if (kith_value_find(&value, "x")) value = *kith_value_find(&value, "x");
    if (value.kind == KITH_VALUE_F32) value = kith_value_integer((int64_t)value.as.real);
    return kith_format_json(kith_sim_arena(host->sim), &value, KITH_JSON_ONE_LINE);
}

// A vector is shown by its x alone.
#define assert_field(host, id, field, json) assert_string_equal(field_of(host, id, field), json)

#endif
