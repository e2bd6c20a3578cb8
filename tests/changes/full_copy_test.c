// Checkpoints copy only what changed, and queries and the scene follow only that. After random
// writes of every kind and random rollbacks, all must agree with a simulation that was built from
// a full snapshot and has no history.
#include "core/rig.h"
#include "herd.kith.h"

#include <kith/scene.h>

enum { KEPT = 3, MOST = 4096 };

static const char *const names[] = {"red", "green"};

typedef struct trial {
    uint64_t seed;
    kith_sim *sim;
    kith_checkpoint *checkpoints[KEPT];
    const kith_value *snapshots[KEPT];
    kith_entity all[MOST];
    int count;
    kith_mat4 uploaded[MOST]; // by node: what a renderer that drains the queue would have
} trial;

static int roll(trial *run, int limit)
{
    return test_random_below(&run->seed, limit);
}

static kith_sim *open_herd(void)
{
    kith_sim *sim = open_rig(arena_def(), &herd_schema);
    assert_done(sim, kith_add_scene(sim));
    return sim;
}

// It may have been despawned since the last look.
static kith_entity pick(trial *run)
{
    return run->all[roll(run, run->count)];
}

static void spawn(trial *run, int kind)
{
    static const char *const kinds[] = {"Post", "Post", "Post", "Walker", "Glider", "Ghost"};
    char id[32];
    snprintf(id, sizeof id, "named%d", roll(run, 1 << 30));
    assert_true(kith_spawn_with_id(run->sim, kinds[kind], roll(run, 9) ? NULL : id,
                                   kith_value_null()) != KITH_NONE);
}

static void write_field(trial *run, kith_entity entity)
{
    kith_sim *sim = run->sim;
    Mind mind;
    Walk walk;
    Glide glide;
    kith_entity crowd[10];
    for (int i = 0; i < 10; i++) crowd[i] = pick(run);
    assert_true(Mind_edit(sim, entity, &mind));
    switch (roll(run, 8)) {
    case 0: Mind_set_score(mind, roll(run, 100)); break;
    case 1: Mind_set_ally(mind, pick(run)); break;
    case 2: kith_self_set(mind.as_Mind, 3, &(kith_list){crowd, 10}); break;
    case 3: kith_set(sim, entity, "spare", kith_value_integer(roll(run, 9))); break;
    case 4:
        kith_emit(sim, &(kith_event){&poke_type, 0, entity, &(poke_event){roll(run, 2)}});
        break;
    case 5:
        if (Walk_edit(sim, entity, &walk)) Walk_set_position_z(walk, (float)roll(run, 9));
        break;
    default:
        if (Walk_edit(sim, entity, &walk)) Walk_set_pace(walk, (float)roll(run, 2));
        if (Glide_edit(sim, entity, &glide)) Glide_set_lift(glide, (float)roll(run, 2));
    }
}

static void toggle(kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    bool has = kith_view(sim, entity, behavior, NULL);
    assert_done(sim, (has ? kith_detach : kith_attach)(sim, entity, behavior));
}

static void change(trial *run)
{
    kith_sim *sim = run->sim;
    kith_entity entity = pick(run);
    const char *name = names[roll(run, 2)];
    if (!kith_alive(sim, entity)) return;
    switch (roll(run, 14)) {
    case 0: kith_despawn(sim, entity); break;
    case 1:
    case 2: spawn(run, roll(run, 6)); break;
    case 3: (roll(run, 2) ? kith_add_tag : kith_remove_tag)(sim, entity, name); break;
    case 4: (roll(run, 2) ? kith_join_group : kith_leave_group)(sim, entity, name); break;
    case 5: kith_set_enabled(sim, entity, roll(run, 3)); break;
    case 6: toggle(sim, entity, roll(run, 2) ? &Meddle_behavior : &Walk_behavior); break;
    case 7: kith_set_parent(sim, entity, roll(run, 4) ? pick(run) : KITH_NONE); break;
    case 8: kith_world_matrix(sim, entity); break;
    default: write_field(run, entity);
    }
}

static void assert_same_ids(kith_sim *a, const kith_entity *in_a, int count_a, kith_sim *b,
                            const kith_entity *in_b, int count_b)
{
    assert_int_equal(count_a, count_b);
    for (int i = 0; i < count_a; i++) assert_id(a, in_a[i], kith_entity_id(b, in_b[i]).text);
}

static void compare_queries(trial *run, kith_sim *full)
{
    const kith_query queries[] = {{.tag = "red"},
                                  {.group = "green"},
                                  {.behavior = &Meddle_behavior},
                                  {.behavior = &Walk_behavior, .tag = "green"},
                                  {.name = "Glider"}};
    static kith_entity ours[MOST], theirs[MOST];
    // One at a time, so that the others fall behind.
    const kith_query *query = &queries[roll(run, 5)];
    assert_same_ids(run->sim, ours, kith_find_all(run->sim, query, ours, MOST), full, theirs,
                    kith_find_all(full, query, theirs, MOST));
}

static void compare_scene(trial *run, kith_sim *full)
{
    static kith_entity ours[MOST], theirs[MOST];
    bool draws = roll(run, 2);
    kith_node_info info;
    for (kith_node node; draws && (node = kith_next_upload(run->sim));)
        if (kith_describe_node(run->sim, node, &info)) run->uploaded[node] = info.world;
    for (int i = 0; i < run->count; i += draws ? 1 : 1 + roll(run, 40)) {
        kith_entity entity = run->all[i];
        kith_id id = kith_entity_id(run->sim, entity);
        assert_int_equal(kith_find(run->sim, id.text), entity);
        kith_entity twin = kith_find(full, id.text);
        kith_node node = kith_entity_node(run->sim, entity);
        kith_mat4 expected = kith_world_matrix(full, twin);
        kith_mat4 world = node && draws ? run->uploaded[node] : kith_world_matrix(run->sim, entity);
        assert_memory_equal(&world, &expected, sizeof world);
        assert_same_ids(run->sim, ours, kith_find_children(run->sim, entity, NULL, ours, MOST),
                        full, theirs, kith_find_children(full, twin, NULL, theirs, MOST));
    }
}

static void roll_back_and_compare(trial *run, int which, kith_sim *full)
{
    assert_done(run->sim, kith_rollback(run->checkpoints[which]));
    assert_done(full, kith_restore(full, run->snapshots[which]));
    for (int steps = roll(run, 2); steps >= 0; steps--) {
        run->count = kith_find_all(run->sim, NULL, run->all, MOST);
        assert_int_equal(kith_hash(run->sim), kith_hash(full));
        compare_queries(run, full);
        compare_scene(run, full);
        run_steps(run->sim, steps);
        run_steps(full, steps);
    }
}

// `scale` is the most changes between two steps: few leave most pages alone.
static void run_trial(uint64_t seed, int population, int scale, int rounds)
{
    static trial run;
    run = (trial){.seed = seed, .sim = open_herd()};
    kith_sim *full = open_herd();
    for (int i = 0; i < population; i++) spawn(&run, i % 6);
    for (int i = 0; i < KEPT; i++) {
        run.checkpoints[i] = checkpoint_of(run.sim);
        run.snapshots[i] = snapshot_of(run.sim);
    }
    for (int round = 0; round < rounds; round++) {
        run.count = kith_find_all(run.sim, NULL, run.all, MOST);
        assert_in_range(run.count, 1, MOST / 2);
        for (int i = roll(&run, scale + 1); i > 0; i--) change(&run);
        run_steps(run.sim, roll(&run, 3));
        int which = roll(&run, KEPT), choice = roll(&run, 5);
        if (choice < 2) {
            assert_done(run.sim, kith_checkpoint_take(run.checkpoints[which]));
            run.snapshots[which] = snapshot_of(run.sim);
        } else if (choice < 4) {
            roll_back_and_compare(&run, which, full);
        } else if (roll(&run, 8) == 0) {
            assert_done(run.sim, kith_restore(run.sim, run.snapshots[which]));
        }
    }
    close_rig(full);
    close_rig(run.sim);
}

TEST(a_few_changes_among_many_pages)
{
    run_trial(1, 780, 6, 120);
}

TEST(many_changes_in_small_worlds)
{
    for (uint64_t seed = 2; seed < 5; seed++) run_trial(seed, 120, 120, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_changes_among_many_pages),
        cmocka_unit_test(many_changes_in_small_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
