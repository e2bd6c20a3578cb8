// A simulation that keeps its problems and a trace of its hooks, for one test.
#ifndef TESTS_CORE_RIG_H
#define TESTS_CORE_RIG_H

#include "support/test.h"

#include <stdio.h>

typedef struct test_rig {
    problem_log problems; // first, so that the rig is record_problem's log too
    int misuses;
    char trace[4096];
    kith_arena *arena; // for snapshots
} test_rig;

static inline void count_misuse(void *rig, const kith_error *problem)
{
    (void)problem;
    ((test_rig *)rig)->misuses++;
}

static inline test_rig *rig_of(const kith_sim *sim)
{
    return kith_sim_user(sim);
}

static inline kith_sim_def arena_def(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "arena";
    return def;
}

// `schema` may be null.
static inline kith_sim *open_rig(kith_sim_def def, const kith_schema *schema)
{
    kith_arena *arena = kith_arena_create(NULL);
    test_rig *rig = kith_arena_allocate(arena, sizeof *rig);
    assert_non_null(rig);
    rig->arena = arena;
    def.on_problem = record_problem;
    def.on_misuse = count_misuse;
    def.user = rig;
    kith_report report = {0};
    kith_sim *sim = kith_sim_create(&def, &report);
    assert_non_null(sim);
    if (schema)
        assert_ok(&report.last_error,
                  kith_register_schema(kith_sim_registry(sim), schema, &report));
    return sim;
}

static inline void close_rig(kith_sim *sim)
{
    kith_arena *arena = rig_of(sim)->arena;
    kith_sim_destroy(sim);
    kith_arena_destroy(arena);
}

#define assert_done(sim, call) assert_ok(kith_last_error(sim), call)

// Asserts that a call returns `code`, with `part` in the message.
#define assert_refused(sim, call, code, part)                                                      \
    (assert_int_equal(call, code), assert_error(kith_last_error(sim), code, part))

#define assert_no_spawn(sim, call, code, part)                                                     \
    (assert_int_equal(call, KITH_NONE), assert_error(kith_last_error(sim), code, part))

#define assert_id(sim, entity, id) assert_string_equal(kith_entity_id(sim, entity).text, id)

// Asserts all that was traced since the last time, with a space after each word.
#define assert_trace(sim, expected)                                                                \
    (assert_string_equal(rig_of(sim)->trace, expected), clear_trace(sim))

static inline void clear_trace(kith_sim *sim)
{
    rig_of(sim)->trace[0] = '\0';
}

__attribute__((format(printf, 2, 3))) static inline void trace(kith_sim *sim, const char *format,
                                                               ...)
{
    char word[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    char *text = rig_of(sim)->trace;
    size_t length = strlen(text);
    snprintf(text + length, sizeof rig_of(sim)->trace - length, "%s ", word);
}

static inline void run_steps(kith_sim *sim, int steps)
{
    for (int i = 0; i < steps; i++) assert_done(sim, kith_step(sim));
}

// It lasts until the rig is closed.
static inline const kith_value *snapshot_of(kith_sim *sim)
{
    kith_value *snapshot = kith_arena_allocate(rig_of(sim)->arena, sizeof *snapshot);
    assert_non_null(snapshot);
    assert_done(sim, kith_snapshot(sim, rig_of(sim)->arena, snapshot));
    return snapshot;
}

static inline const kith_value *saved_field(const kith_value *snapshot, int entity,
                                            const char *field)
{
    const kith_value *item = kith_value_at(kith_value_find(snapshot, "entities"), entity);
    const kith_value *value = kith_value_find(kith_value_find(item, "state"), field);
    assert_non_null(value);
    return value;
}

static inline kith_checkpoint *checkpoint_of(kith_sim *sim)
{
    kith_checkpoint *checkpoint = kith_checkpoint_create(sim);
    assert_non_null(checkpoint);
    assert_done(sim, kith_checkpoint_take(checkpoint));
    return checkpoint;
}

static inline kith_value field_of(kith_sim *sim, kith_entity entity, const char *field)
{
    kith_value value;
    assert_done(sim, kith_get(sim, entity, field, &value));
    return value;
}

static inline int64_t integer_of(kith_sim *sim, kith_entity entity, const char *field)
{
    kith_value value = field_of(sim, entity, field);
    assert_int_equal(value.kind, KITH_VALUE_INTEGER);
    return value.as.integer;
}

#endif
