// Random operations on a simulation and on a model of the rules, which must agree after each one in
// order, IDs, state and the hooks that ran.
#include "model_game.h"

#include "core/sim/sim.h"

#include <kith/migration.h>

#include <stdlib.h>

enum { KEPT = 2 };

static const char *const tag_names[] = {"red", "green", "blue"};

typedef struct moment {
    bool taken;
    uint64_t hash;
    model world;
} moment;

typedef struct trial {
    uint64_t seed;
    kith_sim *sim;
    model world;
    kith_checkpoint *checkpoints[KEPT];
    moment checkpointed[KEPT], saved;
    kith_arena *arena;
    kith_value snapshot;
    kith_entity old_handle; // held through everything, with the serial and ID that it stood for
    int old_serial;
    kith_id old_id;
    int version; // of the game
    int compactions, collections, sortings, copies;
} trial;

static int roll(trial *run, int limit)
{
    return test_random_below(&run->seed, limit);
}

// Each process runs a later version of the game, whose migrations rename things there and back.
static void add_migrations(trial *run)
{
    int version = ++run->version + 1;
    const kith_migration changes[] = {
        {version, KITH_RENAME_CLASS, .name = "Tally", .to = "Count"},
        {version, KITH_RENAME_FIELD, .name = "heard", .to = "met", .class_name = "Count"},
        {version, KITH_RENAME_EVENT, .name = "ping", .to = "pong"},
        {version, KITH_RENAME_CLASS, .name = "Count", .to = "Tally"},
        {version, KITH_RENAME_FIELD, .name = "met", .to = "heard", .class_name = "Tally"},
        {version, KITH_RENAME_EVENT, .name = "pong", .to = "ping"},
    };
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = changes;
    def.migration_count = KITH_COUNT_OF(changes);
    assert_int_equal(kith_add_migrations(run->sim, &def), KITH_OK);
}

static void open_sim(trial *run)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "sim";
    run->sim = kith_sim_create(&def, NULL);
    assert_int_equal(kith_register_schema(kith_sim_registry(run->sim), &model_schema, NULL), 0);
    for (int i = 0; i < KEPT; i++) {
        run->checkpoints[i] = kith_checkpoint_create(run->sim);
        run->checkpointed[i].taken = false;
    }
    run->old_handle = KITH_NONE;
    add_migrations(run);
}

static int pick(trial *run)
{
    for (int tries = 0; run->world.count > 0 && tries < 30; tries++) {
        int serial = roll(run, run->world.count);
        if (model_alive(&run->world, serial)) return serial;
    }
    return NOBODY;
}

static kith_entity handle_of(trial *run, int serial)
{
    if (!model_alive(&run->world, serial)) return KITH_NONE;
    kith_entity entity = kith_find(run->sim, run->world.entities[serial].id);
    assert_true(entity != KITH_NONE);
    return entity;
}

static void compare_state(trial *run, kith_entity entity, int serial)
{
    const model_entity *expected = &run->world.entities[serial];
    kith_self self;
    const char *label = "";
    kith_list items = {0};
    assert_true(kith_view(run->sim, entity, &data, &self));
    kith_self_get(self, LABEL, &label);
    kith_self_get(self, ITEMS, &items);
    assert_int_equal(number_in(self, SERIAL), serial);
    assert_int_equal(number_in(self, SCORE), expected->score);
    assert_string_equal(label, label_of(expected->label).text);
    assert_int_equal(partner_of(self), handle_of(run, expected->partner));
    assert_int_equal(items.count, expected->item_count);
    for (int i = 0; i < items.count; i++)
        assert_int_equal(((const int32_t *)items.items)[i], serial + i);

    assert_int_equal(kith_view(run->sim, entity, &bonus, &self), expected->bonus_attached);
    if (expected->bonus_attached) assert_int_equal(number_in(self, BONUS_VALUE), expected->bonus);
    kith_str_list tags = kith_tags(run->sim, entity);
    assert_int_equal(tags.count, expected->tag_count);
    for (int i = 0; i < tags.count; i++)
        assert_string_equal(tags.items[i], tag_names[expected->tags[i]]);
    assert_int_equal(kith_enabled(run->sim, entity), expected->enabled);
    assert_int_equal(kith_in_group(run->sim, entity, KITH_GROUP_STARTING), !expected->started);
}

static void compare_world_state(trial *run)
{
    const model *world = &run->world;
    assert_int_equal(*(const int32_t *)kith_read_global(run->sim, &tally, PINGS_HEARD),
                     world->pings_heard);
    assert_int_equal(*(const kith_entity *)kith_read_global(run->sim, &tally, LAST_HEARD),
                     handle_of(run, world->last_heard - 1));
    int waiting = 0;
    for (const model_timer *timer = world->timers; timer < world->timers + world->timer_count;
         timer++)
        waiting += timer->steps_left > 0 && model_alive(world, timer->ping.target);
    assert_int_equal(kith_list_timers(run->sim, NULL, 0), waiting);
}

static void compare(trial *run)
{
    for (int i = 0; i < actual_log.count && i < expected_log.count; i++)
        assert_int_equal(actual_log.entries[i], expected_log.entries[i]);
    assert_int_equal(actual_log.count, expected_log.count);
    actual_log.count = expected_log.count = 0;
    compare_world_state(run);

    const kith_query bots = {.name = "Bot"};
    const kith_query with_bonus = {.behavior = &bonus};
    kith_entity entity = KITH_NONE, last_bot = KITH_NONE, last_with_bonus = KITH_NONE;
    int alive = 0;
    for (int serial = 0; serial < run->world.count; serial++) {
        const model_entity *expected = &run->world.entities[serial];
        if (!expected->alive) continue;
        alive++;
        entity = kith_next(run->sim, NULL, entity);
        assert_string_equal(kith_entity_id(run->sim, entity).text, expected->id);
        compare_state(run, entity, serial);
        if (expected->actor)
            assert_int_equal(last_bot = kith_next(run->sim, &bots, last_bot), entity);
        if (expected->bonus_attached)
            assert_int_equal(last_with_bonus = kith_next(run->sim, &with_bonus, last_with_bonus),
                             entity);
    }
    assert_int_equal(kith_entity_count(run->sim), alive);
    assert_int_equal(kith_next(run->sim, &bots, last_bot), KITH_NONE);
    assert_int_equal(kith_next(run->sim, &with_bonus, last_with_bonus), KITH_NONE);

    kith_self self;
    if (!kith_view(run->sim, run->old_handle, &data, &self)) return;
    assert_int_equal(number_in(self, SERIAL), run->old_serial);
    assert_string_equal(kith_entity_id(run->sim, run->old_handle).text, run->old_id.text);
}

static void spawn(trial *run, const char *id)
{
    bool is_actor = roll(run, 8) > 0;
    int partner = pick(run);
    next_serial = run->world.count;
    kith_entity entity =
        spawn_numbered(run->sim, is_actor ? &bot : &rock, id, handle_of(run, partner));
    assert_true(entity != KITH_NONE);
    model_spawn(&run->world, is_actor, id, partner);
    if (roll(run, 8) > 0) return;
    run->old_handle = entity;
    run->old_serial = run->world.count - 1;
    run->old_id = kith_entity_id(run->sim, entity);
}

// Either a name, or a number near the counter, which may be behind it or ahead of it.
static void spawn_with_id(trial *run)
{
    bool named = roll(run, 2);
    int number = named ? roll(run, NAMED_IDS) : run->world.next_number - 3 + roll(run, 12);
    if (!named && number < 1) return;
    bool *used = named ? &run->world.name_used[number] : &run->world.number_used[number];
    char id[16];
    snprintf(id, sizeof id, named ? "named%d" : "sim-%d", number);
    if (!*used) {
        *used = true;
        spawn(run, id);
        return;
    }
    bool alive = false;
    for (int i = 0; i < run->world.count; i++)
        alive |= model_alive(&run->world, i) && strcmp(run->world.entities[i].id, id) == 0;
    assert_int_equal(kith_spawn_with_id(run->sim, "Bot", id, kith_value_null()), KITH_NONE);
    assert_int_equal(kith_last_error(run->sim)->code,
                     alive ? KITH_ERROR_DUPLICATE : KITH_ERROR_RETIRED);
    assert_int_equal(kith_find(run->sim, id) != KITH_NONE, alive);
}

static void despawn(trial *run, int serial)
{
    assert_int_equal(kith_despawn(run->sim, handle_of(run, serial)), serial != NOBODY);
    model_despawn(&run->world, serial);
}

static void write_fields(trial *run, kith_entity entity, int serial)
{
    model_entity *expected = &run->world.entities[serial];
    kith_self self;
    assert_true(kith_edit(run->sim, entity, &data, &self));
    int32_t items[40];
    for (int i = 0; i < 40; i++) items[i] = serial + i;
    kith_self_set(self, ITEMS, &(kith_list){items, expected->item_count = roll(run, 41)});
    set_label(self, expected->label = roll(run, 1000));

    expected->score = roll(run, 1000);
    expected->partner = pick(run);
    kith_value partner = expected->partner == NOBODY
                             ? kith_value_null()
                             : kith_value_string(run->world.entities[expected->partner].id);
    assert_int_equal(kith_set(run->sim, entity, "score", kith_value_integer(expected->score)), 0);
    assert_int_equal(kith_set(run->sim, entity, "partner", partner), KITH_OK);
}

static void start_timer(trial *run, kith_entity entity, int serial)
{
    model_timer timer = {.ping.target = serial};
    timer.ping.amount = 1 + roll(run, 3);
    timer.steps_left = 1 + roll(run, LONGEST_TIMER);
    timer.every = roll(run, 3);
    kith_event event = {.type = &ping, .target = entity, .data = &timer.ping.amount};
    assert_int_equal(kith_start_timer(run->sim, &event, timer.steps_left, timer.every), KITH_OK);
    model_start_timer(&run->world, timer);
}

static void copy(trial *run, kith_entity entity, int original)
{
    if (run->world.count > MOST_SERIALS * 3 / 4) return;
    kith_copy_options options = {.map = roll(run, 2) ? kith_map_same_id : NULL};
    assert_ok(kith_last_error(run->sim),
              kith_copy_entities(run->sim, &entity, 1, &options, &entity));
    int32_t serial = model_copy(&run->world, original, options.map != NULL);
    kith_self self;
    assert_true(kith_edit(run->sim, entity, &data, &self));
    kith_self_set(self, SERIAL, &serial);
    kith_self_set(self, ITEMS, &(kith_list){NULL, run->world.entities[serial].item_count = 0});
    run->copies++;
}

static void change_one(trial *run)
{
    int serial = pick(run);
    if (serial == NOBODY) return;
    kith_sim *sim = run->sim;
    kith_entity entity = handle_of(run, serial);
    int tag = roll(run, 3);
    switch (roll(run, 11)) {
    case 0:
        kith_set_enabled(sim, entity, !kith_enabled(sim, entity));
        model_toggle_enabled(&run->world, serial);
        break;
    case 1:
        toggle_bonus(sim, entity);
        model_toggle_bonus(&run->world, serial);
        break;
    case 2:
        (kith_has_tag(sim, entity, tag_names[tag]) ? kith_remove_tag
                                                   : kith_add_tag)(sim, entity, tag_names[tag]);
        model_toggle_tag(&run->world.entities[serial], tag);
        break;
    case 3:
        emit_ping(sim, entity, 4);
        model_emit(&run->world, serial, 4);
        break;
    case 4:
    case 5: start_timer(run, entity, serial); break;
    case 6:
        assert_int_equal(kith_cancel_timers(sim, entity, &ping),
                         model_cancel_timers(&run->world, serial));
        break;
    case 7: copy(run, entity, serial); break;
    default: write_fields(run, entity, serial);
    }
}

// It looks inside only to prove that the trials reach each kind of housekeeping.
static void step(trial *run)
{
    const kith_store *store = &run->sim->storage.live;
    const kith_heap *heap = store->heap;
    int listed = store->order.count;
    int displaced[5] = {0};
    for (int i = 0; i < store->tables.count; i++)
        displaced[i] = store->tables.items[i].used.displaced;

    next_serial = run->world.count;
    assert_ok(kith_last_error(run->sim), kith_step(run->sim));
    model_step(&run->world);

    run->collections += store->heap != heap;
    run->compactions += store->order.count < listed;
    for (int i = 0; i < store->tables.count; i++)
        run->sortings += store->tables.items[i].used.displaced < displaced[i];
}

static void remember(trial *run, moment *now)
{
    now->taken = true;
    now->hash = kith_hash(run->sim);
    now->world = run->world;
}

static void go_back(trial *run, const moment *then)
{
    model_hooks_of_all(&run->world, ON_RELEASE);
    run->world = then->world;
    model_hooks_of_all(&run->world, ON_READY);
    assert_int_equal(kith_hash(run->sim), then->hash);
}

static void travel(trial *run)
{
    int which = roll(run, KEPT);
    int choice = roll(run, 9);
    if (choice < 3) {
        assert_int_equal(kith_checkpoint_take(run->checkpoints[which]), KITH_OK);
        remember(run, &run->checkpointed[which]);
    } else if (choice < 5 && run->checkpointed[which].taken) {
        assert_int_equal(kith_rollback(run->checkpoints[which]), KITH_OK);
        go_back(run, &run->checkpointed[which]);
    } else if (choice < 7 || !run->saved.taken) {
        kith_arena_destroy(run->arena);
        run->arena = kith_arena_create(NULL);
        assert_int_equal(kith_snapshot(run->sim, run->arena, &run->snapshot), KITH_OK);
        remember(run, &run->saved);
    } else {
        if (choice == 8) {
            kith_sim_destroy(run->sim);
            open_sim(run);
        }
        assert_ok(kith_last_error(run->sim), kith_restore(run->sim, &run->snapshot));
        assert_false(kith_alive(run->sim, run->old_handle));
        go_back(run, &run->saved);
    }
}

// `scale` is how many entities one operation touches.
static void operate(trial *run, int scale)
{
    int choice = roll(run, 20);
    bool has_room = run->world.count + 4 * scale < MOST_SERIALS;
    for (int i = 0; i < scale; i++) {
        if (choice < 4 || (choice == 4 && scale > 1)) despawn(run, scale > 1 ? pick(run) : NOBODY);
        if (choice < 4 && has_room) spawn(run, NULL);
        if (choice == 4 && has_room) spawn_with_id(run);
        if (choice == 5 && i % 4 == 0) despawn(run, pick(run));
        if (choice >= 6 && choice < 11) change_one(run);
    }
    if (choice == 11) {
        emit_ping(run->sim, KITH_NONE, 1);
        model_emit(&run->world, NOBODY, 1);
    }
    if (choice >= 12 && choice < 17 && has_room) step(run);
    if (choice >= 17) travel(run);
}

static trial *run_trial(uint64_t seed, int population, int scale, int operations)
{
    trial *run = calloc(1, sizeof *run);
    assert_non_null(run);
    run->seed = seed;
    run->world.next_number = 1;
    actual_log.count = expected_log.count = 0;
    open_sim(run);
    for (int i = 0; i < population; i++) spawn(run, NULL);
    for (int i = 0; i < operations; i++) {
        operate(run, scale);
        compare(run);
    }
    kith_sim_destroy(run->sim);
    kith_arena_destroy(run->arena);
    return run;
}

TEST(small_worlds_follow_the_model)
{
    int compactions = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        trial *run = run_trial(seed, (int)seed * 5, 1, 500);
        compactions += run->compactions;
        free(run);
    }
    assert_true(compactions > 0);
}

TEST(large_worlds_follow_the_model_through_housekeeping)
{
    trial *run = run_trial(100, 4200, 400, 60);
    assert_true(run->compactions > 0 && run->copies > 0 && run->world.pings_heard > 0);
    assert_true(run->collections > 1);
    assert_true(run->sortings > 0);
    free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_follow_the_model),
        cmocka_unit_test(large_worlds_follow_the_model_through_housekeeping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
