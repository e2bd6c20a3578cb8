// Running out of memory in systems, queries, globals, timers, attachments, copies and saves.
#include "trial.h"
#include "world/world.h"

enum { TITLE = 3 }; // among the fields of Match

static kith_entity people[12], limbs[2];
static kith_neighbors *neighbors;
static kith_checkpoint *checkpoint;
static const void *bytes;
static size_t size;

static kith_sim *open_town(kith_sim_def def)
{
    kith_sim *sim = open_world_with(def);
    for (int i = 0; i < KITH_COUNT_OF(people); i++) {
        Bond bond = {i > 0 ? people[i - 1] : KITH_NONE, "old"};
        people[i] = Person_spawn(sim, (PersonInit){KITH_WITH(gold, i), KITH_WITH(friend, bond.with),
                                                   KITH_WITH(bonds, {&bond, 1})});
        if (i % 3 == 0) assert_done(sim, kith_add_tag(sim, people[i], "rich"));
    }
    limbs[0] = Limb_spawn(sim, (LimbInit){KITH_WITH(friend, people[1])});
    limbs[1] = Limb_spawn(sim, (LimbInit){KITH_WITH(parentID, limbs[0])});
    assert_done(sim, kith_join_group(sim, limbs[1], "left"));
    Tower_spawn(sim, (TowerInit){0});
    Flyer_spawn(sim, (FlyerInit){0});
    Counter_spawn(sim, (CounterInit){0});
    Player_spawn(sim, (PlayerInit){0});
    return sim;
}

static void close_town(void)
{
    kith_neighbors_destroy(neighbors);
    neighbors = NULL;
}

static kith_status step(kith_sim *sim)
{
    clear_trace(sim);
    KITH_TRY(kith_step(sim));
    observe(rig_of(sim)->trace, strlen(rig_of(sim)->trace));
    return KITH_OK;
}

static void pay(void *user, Honest run)
{
    (void)user;
    for (int i = 0; i < run.count; i++) run.gold[i] += (int)run.weight[i];
}

static void tax(void *status, Rich run)
{
    for (int i = 0; i < run.count; i++)
        if (--run.gold[i] == 3 && !kith_despawn(run.sim, run.entities[i]) && status)
            *(kith_status *)status = kith_last_error(run.sim)->code;
}

static void lift(void *user, Limbs run)
{
    (void)user;
    for (int i = 0; i < run.count; i++) run.position[i].y++;
}

static kith_status run_query(kith_sim *sim)
{
    return Honest_each(sim, pay, NULL);
}

static kith_status run_parallel_query(kith_sim *sim)
{
    KITH_TRY(Limbs_each_parallel(sim, lift, NULL));
    observe(&(float){kith_world_position(sim, limbs[1]).y}, sizeof(float));
    return KITH_OK;
}

static kith_status run_despawning_query(kith_sim *sim)
{
    kith_status despawned = KITH_OK;
    KITH_TRY(Rich_each(sim, tax, &despawned));
    return despawned;
}

static kith_status find_by_terms(kith_sim *sim)
{
    kith_query query = {.with = {&Ties_behavior}, .without_tags = {"rich"}};
    observe(&(int){kith_find_all(sim, &query, NULL, 0)}, sizeof(int));
    return KITH_OK;
}

static kith_status search_neighbors(kith_sim *sim)
{
    if (!neighbors && !(neighbors = kith_neighbors_create(sim))) return status_of(sim, false);
    kith_status status = kith_index_neighbors(neighbors, NULL, "position", 2, "gold");
    kith_neighbor found[4];
    int count = kith_find_neighbors(neighbors, (kith_vec3){0, 0, 0}, 9, found, 4);
    assert_int_equal(count, status == KITH_OK ? 2 : 0);
    return status;
}

static void run_queries(void *user, kith_sim *sim)
{
    (void)user;
    Honest_each(sim, pay, NULL);
    Rich_each(sim, tax, NULL);
}

static kith_status add_named_system(kith_sim *sim)
{
    return kith_add_named_system(sim, KITH_PHASE_UPDATE,
                                 &(kith_system){"pay", run_queries, .before = {"Double"}});
}

static kith_status add_ordering(kith_sim *sim)
{
    return kith_add_named_system(sim, KITH_PHASE_UPDATE,
                                 &(kith_system){"swap", .after = {"AddOne"}, .before = {"Double"}});
}

static kith_status attach_computed(kith_sim *sim)
{
    return KITH_ATTACH(sim, people[1], Vault, KITH_WITH(gold, 40));
}

static kith_status start_profile(kith_sim *sim)
{
    return kith_start_profile(sim);
}

static kith_status write_profile(kith_sim *sim)
{
    if (!kith_format_profile(sim, rig_of(sim)->arena)) assert_true(has_refused());
    return kith_write_trace(sim, temporary_path("trace.json").text);
}

TEST(systems_queries_and_the_profile)
{
    static const act acts[] = {
        ACT(attach_computed, ALL_OR_NOTHING),
        ACT(run_query, ALL_OR_NOTHING),
        ACT(run_parallel_query, ALL_OR_NOTHING),
        ACT(run_despawning_query, ROLLS_BACK),
        ACT(find_by_terms, ALL_OR_NOTHING),
        ACT(search_neighbors, ALL_OR_NOTHING),
        ACT(add_named_system, ALL_OR_NOTHING),
        ACT(add_ordering, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
        ACT(start_profile, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
        ACT(write_profile, ALL_OR_NOTHING),
    };
    try_script((script){open_town, close_town, acts, KITH_COUNT_OF(acts)});
}

static kith_status write_global(kith_sim *sim)
{
    return kith_write_global(sim, &Match_class, TITLE, &(const char *){"final"});
}

static kith_status start_timer(kith_sim *sim)
{
    kith_event event = {&rang_type, .data = &(rang_event){"all", people[2]}};
    return kith_start_timer(sim, &event, 1, 1);
}

static kith_status start_own_timer(kith_sim *sim)
{
    kith_event event = {&rang_type, .target = limbs[1], .data = &(rang_event){"own", limbs[0]}};
    return kith_start_timer(sim, &event, 9, 0);
}

static kith_status despawn(kith_sim *sim)
{
    return status_of(sim, kith_despawn(sim, people[2]));
}

static kith_status list_timers(kith_sim *sim)
{
    kith_timer timers[2];
    return status_of(sim, kith_list_timers(sim, timers, 2) == 2);
}

static kith_status attach(kith_sim *sim)
{
    return KITH_ATTACH(sim, people[4], Miser, KITH_WITH(hoard, 3), KITH_WITH(gold, 8));
}

static kith_status detach(kith_sim *sim)
{
    return kith_detach(sim, people[4], &Miser_behavior);
}

static kith_status detach_and_drop(kith_sim *sim)
{
    return kith_detach_and_drop(sim, people[5], &Ties_behavior);
}

static kith_status spawn_with_values(kith_sim *sim)
{
    kith_value friend = kith_value_entity(sim, people[1]);
    if (friend.kind != KITH_VALUE_STRING) return status_of(sim, false);
    return status_of(sim, kith_spawn(sim, "Dragon", KITH_MAP(KITH_KEY("friend", friend))));
}

// A call that fails in a step does not fail the step, so its caller has to.
static void attach_in_step(void *status, kith_sim *sim)
{
    *(kith_status *)status = KITH_ATTACH(sim, people[6], Cursed, KITH_WITH(depth, 7));
}

static kith_status step_and_attach(kith_sim *sim)
{
    static kith_status attached;
    KITH_TRY(kith_add_system(sim, KITH_PHASE_UPDATE, attach_in_step, &attached));
    kith_status status = step(sim);
    kith_remove_system(sim, attach_in_step, &attached);
    return status == KITH_OK ? attached : status;
}

TEST(globals_timers_and_attachments)
{
    static const act acts[] = {
        ACT(write_global, ALL_OR_NOTHING),
        ACT(start_timer, ALL_OR_NOTHING),
        ACT(start_own_timer, ALL_OR_NOTHING),
        ACT(despawn, ALL_OR_NOTHING),
        ACT(list_timers, ALL_OR_NOTHING),
        ACT(attach, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
        ACT(detach, ALL_OR_NOTHING),
        ACT(detach_and_drop, ALL_OR_NOTHING),
        ACT(spawn_with_values, ALL_OR_NOTHING),
        ACT(step_and_attach, ROLLS_BACK),
        ACT(step, ROLLS_BACK),
    };
    try_script((script){open_town, NULL, acts, KITH_COUNT_OF(acts)});
}

static kith_sim *open_busy_town(kith_sim_def def)
{
    kith_sim *sim = open_town(def);
    assert_done(sim, write_global(sim));
    assert_done(sim, start_timer(sim));
    assert_done(sim, start_own_timer(sim));
    assert_done(sim, attach(sim));
    assert_done(sim, kith_set(sim, people[4], "notes", parse(sim, "{a: [1, two]}")));
    run_steps(sim, 1);
    return sim;
}

static kith_status copy(kith_sim *sim)
{
    return kith_copy_entities(sim, (kith_entity[]){limbs[0], people[4]}, 2,
                              &(kith_copy_options){.map = kith_map_same_id}, NULL);
}

static kith_status export_binary(kith_sim *sim)
{
    return kith_export_memory(sim, limbs, 1, KITH_SAVE_BINARY, rig_of(sim)->arena, &bytes, &size);
}

static kith_status import(kith_sim *sim)
{
    return kith_import_memory(sim, bytes, size, NULL, NULL, 0, NULL);
}

static kith_status save_json(kith_sim *sim)
{
    KITH_TRY(kith_save_memory(sim, KITH_SAVE_JSON, rig_of(sim)->arena, &bytes, &size));
    observe(bytes, size);
    return KITH_OK;
}

static kith_status save_binary(kith_sim *sim)
{
    return kith_save_memory(sim, KITH_SAVE_BINARY, rig_of(sim)->arena, &bytes, &size);
}

static kith_status load(kith_sim *sim)
{
    return kith_load_memory(sim, bytes, size);
}

static kith_status take_checkpoint(kith_sim *sim)
{
    checkpoint = kith_checkpoint_create(sim);
    return checkpoint ? kith_checkpoint_take(checkpoint) : status_of(sim, false);
}

static kith_status roll_back(kith_sim *sim)
{
    (void)sim;
    return kith_rollback(checkpoint);
}

TEST(copies_saves_and_checkpoints)
{
    static const act acts[] = {
        ACT(copy, ALL_OR_NOTHING),      ACT(export_binary, ALL_OR_NOTHING),
        ACT(import, ALL_OR_NOTHING),    ACT(take_checkpoint, ALL_OR_NOTHING),
        ACT(save_json, ALL_OR_NOTHING), ACT(step, ROLLS_BACK),
        ACT(load, ALL_OR_NOTHING),      ACT(save_binary, ALL_OR_NOTHING),
        ACT(load, ALL_OR_NOTHING),      ACT(step, ROLLS_BACK),
        ACT(roll_back, ALL_OR_NOTHING), ACT(step, ROLLS_BACK),
    };
    try_script((script){open_busy_town, NULL, acts, KITH_COUNT_OF(acts)});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(systems_queries_and_the_profile),
        cmocka_unit_test(globals_timers_and_attachments),
        cmocka_unit_test(copies_saves_and_checkpoints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
