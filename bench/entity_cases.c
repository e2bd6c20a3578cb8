// The cases on plain entities.
#include "cases.h"

#include <stdlib.h>

enum { CHURN_ROUNDS = 30 };

// The same population on every side.
typedef struct arena {
    int size;
    uint64_t seed;
    void *worlds[SIDE_COUNT];
    uint64_t *handles[SIDE_COUNT];
    creature *creatures;
    int *shuffled;    // indexes into `handles`; the first are the next to go
    uint64_t *picked; // one side's handles for a round
    figures result;
} arena;

static arena populate(stepping_style style, int size)
{
    arena field = {.size = size, .seed = 1};
    field.creatures = allocate(size, sizeof(creature));
    field.shuffled = allocate(size, sizeof(int));
    field.picked = allocate(size, sizeof(uint64_t));
    make_creatures(&field.seed, field.creatures, size);
    for (int i = 0; i < size; i++) field.shuffled[i] = i;
    FOR_EACH_SIDE (side) {
        field.worlds[side] = sides[side]->create(style);
        field.handles[side] = allocate(size, sizeof(uint64_t));
        sides[side]->spawn(field.worlds[side], field.creatures, size, field.handles[side]);
    }
    return field;
}

static void require_agreement(const arena *field)
{
    uint64_t expected = sides[FLOOR]->checksum(field->worlds[FLOOR]);
    FOR_EACH_SIDE (side)
        require(sides[side]->checksum(field->worlds[side]) == expected, "the sides' states differ");
}

static figures finish(arena *field)
{
    require_agreement(field);
    FOR_EACH_SIDE (side) {
        sides[side]->destroy(field->worlds[side]);
        free(field->handles[side]);
    }
    free(field->creatures);
    free(field->shuffled);
    free(field->picked);
    return field->result;
}

static void choose(arena *field, int count)
{
    for (int i = 0; i < count; i++) {
        int other = i + random_below(&field->seed, field->size - i);
        int chosen = field->shuffled[other];
        field->shuffled[other] = field->shuffled[i];
        field->shuffled[i] = chosen;
    }
}

static void pick(const arena *field, int side, int count)
{
    for (int i = 0; i < count; i++) field->picked[i] = field->handles[side][field->shuffled[i]];
}

// Replaces `count` entities at random, with a step afterwards if asked, and adds up the time taken.
static void churn(arena *field, int count, bool step, double seconds[SIDE_COUNT])
{
    choose(field, count);
    make_creatures(&field->seed, field->creatures, count);
    FOR_EACH_SIDE (side) {
        pick(field, side, count);
        double started = seconds_now();
        sides[side]->despawn(field->worlds[side], field->picked, count);
        sides[side]->spawn(field->worlds[side], field->creatures, count, field->picked);
        if (step) sides[side]->step(field->worlds[side]);
        seconds[side] += seconds_now() - started;
        for (int i = 0; i < count; i++) field->handles[side][field->shuffled[i]] = field->picked[i];
    }
}

static arena populate_and_churn(stepping_style style, int size)
{
    arena field = populate(style, size);
    double unused[SIDE_COUNT] = {0};
    for (int round = 0; round < CHURN_ROUNDS; round++) churn(&field, size / 10, false, unused);
    return field;
}

static figures empty_and_refill(workload load, bool time_spawns)
{
    arena field = populate(STEP_NEVER, load.size);
    for (int round = 0; round < load.rounds; round++) {
        FOR_EACH_SIDE (side) {
            double started = seconds_now();
            sides[side]->despawn(field.worlds[side], field.handles[side], load.size);
            if (!time_spawns) keep_best(&field.result, side, started, load.size);
            started = seconds_now();
            sides[side]->spawn(field.worlds[side], field.creatures, load.size, field.handles[side]);
            if (time_spawns) keep_best(&field.result, side, started, load.size);
        }
    }
    return finish(&field);
}

figures measure_spawn(workload load)
{
    return empty_and_refill(load, true);
}

figures measure_despawn(workload load)
{
    return empty_and_refill(load, false);
}

// Kith puts some housekeeping off for several rounds, so a timing is of enough rounds to include
// it.
static figures time_churn(arena *field, workload load, int count, bool step, int rounds_in_timing)
{
    for (int timing = 0; timing < (load.rounds + 4) / 5; timing++) {
        double seconds[SIDE_COUNT] = {0};
        for (int round = 0; round < rounds_in_timing; round++) churn(field, count, step, seconds);
        FOR_EACH_SIDE (side)
            keep_best(&field->result, side, seconds_now() - seconds[side],
                      rounds_in_timing * (step ? load.size : count));
    }
    return finish(field);
}

figures measure_churn(workload load)
{
    arena field = populate_and_churn(STEP_NEVER, load.size);
    return time_churn(&field, load, load.size / 10, false, 12);
}

figures measure_churning_step(workload load)
{
    arena field = populate_and_churn(STEP_ORDERED, load.size);
    return time_churn(&field, load, load.size / 100, true, 100);
}

figures measure_lookup(workload load)
{
    arena field = populate_and_churn(STEP_ORDERED, load.size);
    for (int round = 0; round < load.rounds; round++) {
        int64_t sums[SIDE_COUNT] = {0};
        choose(&field, load.size);
        FOR_EACH_SIDE (side) {
            pick(&field, side, load.size);
            double started = seconds_now();
            sums[side] = sides[side]->sum_hp(field.worlds[side], field.picked, load.size);
            keep_best(&field.result, side, started, load.size);
        }
        FOR_EACH_SIDE (side) require(sums[side] == sums[FLOOR], "the sides' lookups differ");
    }
    return finish(&field);
}

// Each side steps twice in its turn, so that the second finds the cache as a running game would.
static figures time_steps(stepping_style style, workload load)
{
    arena field = populate_and_churn(style, load.size);
    for (int round = 0; round < 2 * load.rounds; round++) {
        FOR_EACH_SIDE (side) {
            sides[side]->step(field.worlds[side]);
            double started = seconds_now();
            sides[side]->step(field.worlds[side]);
            keep_best(&field.result, side, started, load.size);
        }
    }
    return finish(&field);
}

figures measure_ordered_step(workload load)
{
    return time_steps(STEP_ORDERED, load);
}

figures measure_mixed_step(workload load)
{
    return time_steps(STEP_MIXED, load);
}

figures measure_local_step(workload load)
{
    return time_steps(STEP_LOCAL, load);
}

figures measure_batch_step(workload load)
{
    return time_steps(STEP_BATCH, load);
}

// A step comes before the checkpoint and another before the rollback, so that both have every
// entity's changes to copy. The steps are not timed.
figures measure_rollback(workload load)
{
    arena field = populate_and_churn(STEP_ORDERED, load.size);
    for (int round = 0; round < load.rounds; round++) {
        FOR_EACH_SIDE (side) {
            sides[side]->step(field.worlds[side]);
            double started = seconds_now();
            sides[side]->checkpoint(field.worlds[side]);
            double taken = seconds_now() - started;
            sides[side]->step(field.worlds[side]);
            started = seconds_now() - taken;
            sides[side]->roll_back(field.worlds[side]);
            keep_best(&field.result, side, started, load.size);
        }
    }
    return finish(&field);
}

figures measure_save(workload load)
{
    arena field = populate_and_churn(STEP_ORDERED, load.size);
    for (int round = 0; round < (load.rounds + 1) / 2; round++) {
        FOR_EACH_SIDE (side) {
            double started = seconds_now();
            sides[side]->save_and_load(field.worlds[side]);
            keep_best(&field.result, side, started, load.size);
        }
    }
    return finish(&field);
}
