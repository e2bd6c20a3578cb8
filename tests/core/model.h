// The rules of a simulation, written as plainly as they can be, for a small game whose tables are
// in model_game.h. An entity is known by its serial number, which is its place in `entities`.
#ifndef TESTS_CORE_MODEL_H
#define TESTS_CORE_MODEL_H

#include "support/test.h"

#include <stdio.h>

enum { MOST_SERIALS = 12000, MOST_QUEUED = 8192, NAMED_IDS = 32, NOBODY = -1 };

typedef enum hook_kind {
    ON_READY,
    ON_CREATE,
    ON_START,
    ON_ENABLE,
    ON_DISABLE,
    ON_UPDATE,
    ON_PING,
    ON_DESTROY,
    ON_RELEASE,
} hook_kind;

typedef enum part_kind { ACTOR, BONUS } part_kind;

// An entry is serial * 100 + part * 10 + hook, which can be read off a failed assertion.
typedef struct hook_log {
    int count;
    int entries[1 << 17];
} hook_log;

static inline void log_hook(hook_log *log, int serial, part_kind part, hook_kind hook)
{
    assert_true(log->count < (int)(sizeof log->entries / sizeof(int)));
    log->entries[log->count++] = serial * 100 + (int)part * 10 + (int)hook;
}

typedef enum deed {
    KILL_PARTNER,
    KILL_SELF,
    BREED,
    PING_PARTNER,
    TOGGLE_BONUS,
    TOGGLE_PARTNER,
    RENAME,
} deed;

// What an actor does in its update; most numbers stand for nothing.
static inline deed deed_of(int serial, int score)
{
    uint64_t seed = (uint64_t)serial * 1000003U + (uint64_t)score;
    int roll = test_random_below(&seed, 48);
    return roll >= 36 ? RENAME : (deed)roll;
}

typedef struct model_entity {
    char id[16];
    bool alive, dying, started, enabled, actor, bonus_attached;
    int score, label, item_count, partner, bonus;
    int tags[3], tag_count;
} model_entity;

typedef struct model_ping {
    int target, amount;
} model_ping;

typedef struct model_timer {
    model_ping ping;
    int steps_left, every; // it has ended once no steps are left
} model_timer;

typedef struct model {
    int count, next_number, ping_count, toggle_count;
    bool number_used[2 * MOST_SERIALS], name_used[NAMED_IDS];
    model_ping pings[MOST_QUEUED];
    int toggles[MOST_QUEUED];
    model_timer timers[MOST_SERIALS]; // in the order of starting
    int timer_count;
    int pings_heard, last_heard; // the global's fields; the second is a serial plus one
    model_entity entities[MOST_SERIALS];
} model;

static hook_log expected_log;

static inline bool model_alive(const model *world, int serial)
{
    return serial != NOBODY && world->entities[serial].alive;
}

static inline bool model_active(const model *world, int serial)
{
    return model_alive(world, serial) && world->entities[serial].enabled;
}

static inline void model_hooks(const model *world, int serial, hook_kind hook)
{
    if (world->entities[serial].actor) log_hook(&expected_log, serial, ACTOR, hook);
    if (world->entities[serial].bonus_attached) log_hook(&expected_log, serial, BONUS, hook);
}

static inline void model_hooks_of_all(const model *world, hook_kind hook)
{
    for (int i = 0; i < world->count; i++)
        if (model_alive(world, i)) model_hooks(world, i, hook);
}

// A null `id` is minted.
static inline int model_add(model *world, const char *id, model_entity state)
{
    assert_true(world->count < MOST_SERIALS);
    int serial = world->count++;
    model_entity *entity = &world->entities[serial];
    *entity = state;
    if (id) {
        snprintf(entity->id, sizeof entity->id, "%s", id);
    } else {
        while (world->number_used[world->next_number]) world->next_number++;
        world->number_used[world->next_number] = true;
        snprintf(entity->id, sizeof entity->id, "sim-%d", world->next_number);
    }
    return serial;
}

static inline void model_spawn(model *world, bool actor, const char *id, int partner)
{
    int serial = model_add(
        world, id,
        (model_entity){
            .alive = true, .enabled = true, .actor = actor, .partner = partner, .bonus = 7});
    model_hooks(world, serial, ON_READY);
    model_hooks(world, serial, ON_CREATE);
}

enum { LONGEST_TIMER = 6 };

static inline void model_start_timer(model *world, model_timer timer)
{
    assert_true(world->timer_count < MOST_SERIALS && timer.steps_left <= LONGEST_TIMER);
    world->timers[world->timer_count++] = timer;
}

static inline int model_cancel_timers(model *world, int target)
{
    int count = 0;
    for (model_timer *timer = world->timers; timer < world->timers + world->timer_count; timer++) {
        if (timer->ping.target != target) continue;
        count += timer->steps_left > 0;
        timer->steps_left = 0;
    }
    return count;
}

// Its hooks log the original's serial, which it has until the test gives it its own.
static inline int model_copy(model *world, int original, bool keeps_partner)
{
    model_hooks(world, original, ON_READY);
    int serial = model_add(world, NULL, world->entities[original]);
    model_entity *copy = &world->entities[serial];
    if (copy->partner == original)
        copy->partner = serial;
    else if (!keeps_partner)
        copy->partner = NOBODY;
    for (int left = 1, end = world->timer_count; left <= LONGEST_TIMER; left++) {
        for (int i = 0; i < end; i++) {
            model_timer timer = world->timers[i];
            if (timer.ping.target != original || timer.steps_left != left) continue;
            timer.ping.target = serial;
            model_start_timer(world, timer);
        }
    }
    return serial;
}

static inline void model_despawn(model *world, int serial)
{
    if (!model_alive(world, serial) || world->entities[serial].dying) return;
    model_entity *entity = &world->entities[serial];
    entity->dying = true;
    if (entity->actor) log_hook(&expected_log, serial, ACTOR, ON_DESTROY);
    if (entity->actor && serial % 4 == 0) model_despawn(world, entity->partner);
    if (entity->bonus_attached) log_hook(&expected_log, serial, BONUS, ON_DESTROY);
    model_hooks(world, serial, ON_RELEASE);
    entity->alive = false;
}

static inline void model_toggle_enabled(model *world, int serial)
{
    model_entity *entity = &world->entities[serial];
    entity->enabled = !entity->enabled;
    model_hooks(world, serial, entity->enabled ? ON_ENABLE : ON_DISABLE);
}

static inline void model_toggle_bonus(model *world, int serial)
{
    model_entity *entity = &world->entities[serial];
    entity->bonus_attached = !entity->bonus_attached;
    log_hook(&expected_log, serial, BONUS, entity->bonus_attached ? ON_READY : ON_DESTROY);
    log_hook(&expected_log, serial, BONUS, entity->bonus_attached ? ON_CREATE : ON_RELEASE);
    if (entity->bonus_attached && entity->started) log_hook(&expected_log, serial, BONUS, ON_START);
}

static inline void model_toggle_tag(model_entity *entity, int tag)
{
    int kept = 0;
    for (int i = 0; i < entity->tag_count; i++)
        if (entity->tags[i] != tag) entity->tags[kept++] = entity->tags[i];
    if (kept == entity->tag_count) entity->tags[kept++] = tag;
    entity->tag_count = kept;
}

static inline void model_emit(model *world, int target, int amount)
{
    assert_true(world->ping_count < MOST_QUEUED);
    world->pings[world->ping_count++] = (model_ping){target, amount};
}

static inline void model_act(model *world, int serial)
{
    model_entity *entity = &world->entities[serial];
    bool has_partner = model_alive(world, entity->partner);
    log_hook(&expected_log, serial, ACTOR, ON_UPDATE);
    deed chosen = deed_of(serial, ++entity->score);
    if (chosen == KILL_PARTNER) model_despawn(world, entity->partner);
    if (chosen == KILL_SELF) model_despawn(world, serial);
    if (chosen == BREED) model_spawn(world, true, NULL, serial);
    if (chosen == PING_PARTNER && has_partner) model_emit(world, entity->partner, 3);
    if (chosen == TOGGLE_BONUS) world->toggles[world->toggle_count++] = serial;
    if (chosen == TOGGLE_PARTNER && has_partner) model_toggle_enabled(world, entity->partner);
    if (chosen == RENAME) entity->label = entity->score;
}

static inline void model_deliver(model *world, int serial, int amount)
{
    model_entity *entity = &world->entities[serial];
    if (!model_active(world, serial) || !entity->actor) return;
    log_hook(&expected_log, serial, ACTOR, ON_PING);
    entity->score += amount;
    world->pings_heard++;
    world->last_heard = serial + 1;
    if (amount > 1 && model_alive(world, entity->partner))
        model_emit(world, entity->partner, amount - 1);
}

static inline void model_deliver_pings(model *world)
{
    for (int i = 0; i < world->ping_count; i++) {
        model_ping ping = world->pings[i];
        if (ping.target != NOBODY) model_deliver(world, ping.target, ping.amount);
        for (int serial = 0; ping.target == NOBODY && serial < world->count; serial++)
            model_deliver(world, serial, ping.amount);
    }
    world->ping_count = 0;
}

static inline void model_step(model *world)
{
    int end = world->count;
    for (int i = 0; i < end; i++) {
        if (model_alive(world, i) && !world->entities[i].started) model_hooks(world, i, ON_START);
        world->entities[i].started = true;
    }
    for (int i = 0; i < end; i++)
        if (model_active(world, i) && world->entities[i].bonus_attached)
            world->entities[i].bonus += 2;
    for (int i = 0; i < end; i++) {
        if (model_active(world, i) && world->entities[i].actor) model_act(world, i);
        if (model_active(world, i) && world->entities[i].bonus_attached)
            log_hook(&expected_log, i, BONUS, ON_UPDATE);
    }
    model_deliver_pings(world);
    for (model_timer *timer = world->timers; timer < world->timers + world->timer_count; timer++) {
        if (timer->steps_left == 0 || --timer->steps_left > 0) continue;
        timer->steps_left = timer->every;
        model_emit(world, timer->ping.target, timer->ping.amount);
        model_deliver_pings(world);
    }
    for (int i = 0; i < world->toggle_count; i++)
        if (model_alive(world, world->toggles[i])) model_toggle_bonus(world, world->toggles[i]);
    world->toggle_count = 0;
}

#endif
