// Each limit on a call's arguments: the limit itself is taken, and what is past it, by a little or
// by far, is refused in words that name it.
#include "world/world.h"

#include "core/base/report.h"

#include <kith/netplay.h>
#include <kith/physics.h>

#include <limits.h>
#include <sys/resource.h>

typedef struct limit {
    kith_status (*call)(kith_sim *sim, int64_t number);
    int64_t most, far;
    const char *words;
} limit;

static void ignore_run(void *user, const kith_run *run)
{
    (void)user, (void)run;
}

static kith_status query_columns(kith_sim *sim, int64_t count)
{
    kith_query_column columns[KITH_MAX_QUERY_COLUMNS];
    for (int i = 0; i < KITH_MAX_QUERY_COLUMNS; i++)
        columns[i] = (kith_query_column){.field = "gold"};
    return kith_each_run(sim, &(kith_column_query){NULL, columns, (int)count}, ignore_run, NULL);
}

static kith_status nest_queries(kith_sim *sim, int64_t depth);

typedef struct nesting {
    int64_t depth;
    kith_status status;
} nesting;

static void nest(void *user, const kith_run *run)
{
    nesting *self = user;
    if (self->depth > 1) self->status = nest_queries(run->sim, self->depth - 1);
}

static kith_status nest_queries(kith_sim *sim, int64_t depth)
{
    nesting inner = {depth, KITH_OK};
    KITH_TRY(kith_each_run(sim, &(kith_column_query){0}, nest, &inner));
    return inner.status;
}

static kith_status wait_steps(kith_sim *sim, int64_t steps)
{
    return kith_start_timer(sim, &(kith_event){.type = &rang_type}, steps, 0);
}

static kith_status repeat_steps(kith_sim *sim, int64_t steps)
{
    return kith_start_timer(sim, &(kith_event){.type = &rang_type}, 1, steps);
}

// Each must run before the one that was added before it, which is the most work to sort.
static kith_status name_systems(kith_sim *sim, int64_t count)
{
    for (int i = 0; i < count; i++) {
        char name[16], earlier[16];
        snprintf(name, sizeof name, "s%d", i);
        snprintf(earlier, sizeof earlier, "s%d", i - 1);
        KITH_TRY(kith_add_named_system(
            sim, KITH_PHASE_UPDATE,
            &(kith_system){.name = name, .before = {i > 0 ? earlier : NULL}}));
    }
    return KITH_OK;
}

static kith_status keep_colliders(kith_sim *sim, int64_t steps)
{
    KITH_TRY(kith_add_physics(sim));
    return kith_keep_collider_history(sim, (int)steps);
}

static kith_status keep_session(kith_sim *sim, int64_t history)
{
    kith_session_def def = kith_default_session_def();
    def.history = (int)history;
    kith_session *session = kith_session_create(sim, &def);
    kith_session_destroy(session);
    return session ? KITH_OK : kith_last_error(sim)->code;
}

// Plays a second of a match, alone.
static kith_status host(kith_sim *sim, kith_netplay_def def)
{
    def.host.start_with = 1;
    kith_netplay *match = kith_netplay_create(sim, &def);
    if (!match) return kith_last_error(sim)->code;
    for (int i = 0; i < 60; i++) assert_done(sim, kith_netplay_advance(match, i / 60.0, NULL));
    assert_true(kith_netplay_info_of(match).confirmed_step > 30);
    kith_netplay_destroy(match);
    return KITH_OK;
}

#define HOST_WITH(name, member)                                                                    \
    static kith_status name(kith_sim *sim, int64_t number)                                         \
    {                                                                                              \
        kith_netplay_def def = kith_default_netplay_def();                                         \
        def.member = (int)number;                                                                  \
        return host(sim, def);                                                                     \
    }

HOST_WITH(host_players, host.players)
HOST_WITH(host_spectators, host.max_spectators)
HOST_WITH(host_delay, input_delay)
HOST_WITH(host_window, window)
HOST_WITH(host_history, history)

TEST(each_limit_is_taken_and_what_is_past_it_is_refused_by_name)
{
    static const limit limits[] = {
        {query_columns, 32, INT_MAX, "0 to 32 columns"},
        {nest_queries, 4, INT_MAX, "limit of 4"},
        {wait_steps, INT64_C(1) << 48, INT64_MAX, "2^48"},
        {repeat_steps, INT64_C(1) << 48, INT64_MAX, "2^48"},
        {name_systems, 1000, INT_MAX, "limit of 1000 named systems"},
        {keep_colliders, 1000, INT_MAX, "1000"},
        {keep_session, 256, INT_MAX, "0 to 256"},
        {host_players, 16, INT_MAX, "1 to 16"},
        {host_spectators, 256, INT_MAX, "0 to 256"},
        {host_delay, 30, INT_MAX, "0 to 30"},
        {host_window, 64, INT_MAX, "0 to 64"},
        {host_history, 256, INT_MAX, "0 to 256"},
    };
    for (const limit *each = limits; each < limits + KITH_COUNT_OF(limits); each++) {
        const int64_t numbers[] = {each->most, each->most + 1, each->far};
        for (int i = 0; i < KITH_COUNT_OF(numbers); i++) {
            kith_sim *sim = open_world();
            Person_spawn(sim, (PersonInit){0});
            kith_status status = each->call(sim, numbers[i]);
            if (i == 0) assert_done(sim, status);
            if (i > 0) assert_int_not_equal(status, KITH_OK);
            if (i > 0) assert_contains(kith_last_error(sim)->message, each->words);
            run_steps(sim, 2);
            close_rig(sim);
        }
    }
}

int main(void)
{
#ifndef SANITIZED
    setrlimit(RLIMIT_AS, &(struct rlimit){2000000000, 2000000000});
#endif
    setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_taken_and_what_is_past_it_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
