// What is copied, searched and run, counted and not timed.
#include "core/rig.h"
#include "core/sim/sim.h"
#include "herd.kith.h"

#include <kith/scene.h>

enum { MANY = 1000 };
static kith_entity posts[MANY];

static kith_sim *open_posts(void)
{
    kith_sim *sim = open_rig(arena_def(), &herd_schema);
    assert_done(sim, kith_add_scene(sim));
    for (int i = 0; i < MANY; i++) posts[i] = Post_spawn(sim, (PostInit){0});
    run_steps(sim, 1);
    return sim;
}

TEST(a_write_gives_one_page_of_one_column_a_new_version)
{
    kith_sim *sim = open_posts();
    Mind held;
    assert_true(Mind_edit(sim, posts[300], &held));
    checkpoint_of(sim);
    const kith_table *before = &sim->checkpoints->store.tables.items[0];
    Mind_set_score(held, 1);
    run_steps(sim, 1);
    checkpoint_of(sim);
    const kith_table *after = &sim->checkpoints->store.tables.items[0];

    int score = kith_archetype_column(sim->storage.archetypes.items[0], "score");
    for (int column = 0; column < sim->storage.archetypes.items[0]->column_count; column++)
        for (int page = 0; after->cells[column].stride > 0 && page < kith_page_count(MANY); page++)
            assert_int_equal(*kith_version_of(before, column, page) !=
                                 *kith_version_of(after, column, page),
                             column == score && page == 300 / KITH_PAGE_ROWS);
    close_rig(sim);
}

TEST(a_rollback_tells_the_scene_of_changed_entities_alone)
{
    kith_sim *sim = open_posts();
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_despawn(sim, posts[7]);
    assert_done(sim, kith_set_parent(sim, posts[500], posts[501]));
    run_steps(sim, 1);
    while (kith_next_upload(sim)) continue;

    assert_done(sim, kith_rollback(checkpoint));
    assert_int_equal(sim->storage.undone.slots.count, 2);
    int uploads = 0;
    while (kith_next_upload(sim)) uploads++;
    assert_int_equal(uploads, 2);
    close_rig(sim);
}

TEST(a_cache_outlasts_attachments_and_rollbacks)
{
    kith_sim *sim = open_posts();
    kith_query walking = {.behavior = &Walk_behavior};
    assert_int_equal(kith_first(sim, &walking), KITH_NONE);
    const kith_query_cache *cache = sim->storage.queries.latest;
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    assert_done(sim, kith_attach(sim, posts[9], &Walk_behavior));
    assert_int_equal(cache->covered, MANY);
    assert_int_equal(kith_first(sim, &walking), posts[9]);
    assert_done(sim, kith_rollback(checkpoint));
    assert_int_equal(cache->covered, MANY);
    assert_int_equal(kith_first(sim, &walking), KITH_NONE);
    close_rig(sim);
}

TEST(more_queries_than_caches_and_more_changes_than_the_log_holds)
{
    kith_sim *sim = open_rig(arena_def(), &herd_schema);
    kith_entity ghosts[8];
    for (int i = 0; i < 8; i++) ghosts[i] = Ghost_spawn(sim, (GhostInit){0});
    assert_int_equal(kith_first(sim, &(kith_query){.tag = "last"}), KITH_NONE);
    assert_done(sim, kith_add_tag(sim, ghosts[5], "last"));
    for (int i = 0; i < 3 * KITH_MAX_QUERY_CACHES; i++) {
        char tag[16];
        snprintf(tag, sizeof tag, "t%d", i);
        assert_done(sim, kith_add_tag(sim, ghosts[i % 4], tag));
        assert_int_equal(kith_first(sim, &(kith_query){.tag = tag}), ghosts[i % 4]);
        assert_done(sim, kith_remove_tag(sim, ghosts[i % 4], tag));
        if (i % 1500 == 500)
            assert_int_equal(kith_first(sim, &(kith_query){.tag = "last"}), ghosts[5]);
    }
    close_rig(sim);
}

TEST(a_long_list_that_was_read_still_loses_the_despawned)
{
    kith_sim *sim = open_posts();
    Mind mind;
    assert_true(Mind_edit(sim, posts[0], &mind));
    kith_self_set(mind.as_Mind, 3, &(kith_list){posts, 100});
    assert_int_equal(Mind_crowd(mind).items[50], posts[50]);
    kith_despawn(sim, posts[50]);
    Ghost_spawn(sim, (GhostInit){0}); // as many alive as before
    assert_int_equal(Mind_crowd(mind).items[50], KITH_NONE);
    close_rig(sim);
}

TEST(a_reference_that_a_read_cleared_comes_back_with_its_entity)
{
    kith_sim *sim = open_posts();
    Mind mind;
    assert_true(Mind_edit(sim, posts[0], &mind));
    Mind_set_ally(mind, posts[MANY - 1]); // on another page
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_despawn(sim, posts[MANY - 1]);
    assert_int_equal(Mind_ally(mind), KITH_NONE);
    assert_done(sim, kith_rollback(checkpoint));
    assert_true(Mind_edit(sim, posts[0], &mind));
    assert_int_equal(Mind_ally(mind), posts[MANY - 1]);
    close_rig(sim);
}

TEST(children_keep_insertion_order_however_they_arrive)
{
    kith_sim *sim = open_posts();
    for (int i = 1; i < MANY - 2; i++) {
        int child = 2 + i * 389 % (MANY - 2);
        assert_done(sim, kith_set_parent(sim, posts[child], posts[child % 3 == 0]));
    }
    static kith_entity children[MANY];
    assert_int_equal(kith_find_children(sim, posts[1], NULL, children, MANY), MANY / 3);
    for (int i = 0; i < MANY / 3; i++) assert_int_equal(children[i], posts[3 + 3 * i]);
    close_rig(sim);
}

TEST(a_local_hook_reads_and_writes_its_own_fields)
{
    kith_sim *sim = open_rig(arena_def(), &herd_schema);
    for (int i = 0; i < 40; i++) posts[i] = Elder_spawn(sim, (ElderInit){KITH_WITH(limit, i)});
    assert_done(sim, kith_set_enabled(sim, posts[1], false));
    run_steps(sim, 20);
    for (int i = 0; i < 40; i++) {
        AgeView age;
        assert_true(Age_of(sim, posts[i], &age));
        assert_int_equal(Age_count(age), i == 1 ? 0 : i < 20 ? i : 20);
        assert_int_equal(Age_old(age), i != 1 && i < 20);
    }
    close_rig(sim);
}

TEST(despawning_from_a_list_that_is_read_at_each_turn_does_not_copy_it)
{
    kith_sim *sim = open_posts();
    Mind mind;
    assert_true(Mind_edit(sim, posts[0], &mind));
    kith_self_set(mind.as_Mind, 3, &(kith_list){posts, MANY});
    kith_checkpoint *halfway = NULL;
    int copies = 0;
    for (int i = 1; i < MANY; i++) {
        if (i == MANY / 2) halfway = checkpoint_of(sim);
        const kith_entity *before = Mind_crowd(mind).items;
        assert_true(kith_despawn(sim, before[i]));
        assert_int_equal(Mind_crowd(mind).items[i], KITH_NONE);
        copies += Mind_crowd(mind).items != before;
    }
    assert_int_equal(copies, 2); // at the first turn, and the first after the checkpoint

    assert_done(sim, kith_rollback(halfway));
    assert_true(Mind_edit(sim, posts[0], &mind));
    for (int i = 1; i < MANY; i++)
        assert_int_equal(Mind_crowd(mind).items[i], i < MANY / 2 ? KITH_NONE : posts[i]);
    close_rig(sim);
}

TEST(a_checkpoint_copies_the_timers_that_changed)
{
    kith_sim *sim = open_posts();
    for (int i = 0; i < 10 * MANY; i++)
        assert_done(sim, poke_emit_after(sim, posts[i % MANY], 100 + i, (poke_event){1}));
    checkpoint_of(sim);
    const kith_timer_queue *before = &sim->checkpoints->store.timers;
    assert_done(sim, poke_emit_after(sim, posts[7], 1, (poke_event){1}));
    checkpoint_of(sim);
    const kith_timer_queue *after = &sim->checkpoints->store.timers;

    int changed = 0;
    for (int i = 0; i < after->page_versions.count; i++)
        changed += before->page_versions.items[i] != after->page_versions.items[i];
    // It rises through the heap's 14 levels, each a place and a timer, and joins one chain.
    assert_in_range(changed, 1, 2 * 14 + 2);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_gives_one_page_of_one_column_a_new_version),
        cmocka_unit_test(a_rollback_tells_the_scene_of_changed_entities_alone),
        cmocka_unit_test(a_cache_outlasts_attachments_and_rollbacks),
        cmocka_unit_test(more_queries_than_caches_and_more_changes_than_the_log_holds),
        cmocka_unit_test(a_long_list_that_was_read_still_loses_the_despawned),
        cmocka_unit_test(a_reference_that_a_read_cleared_comes_back_with_its_entity),
        cmocka_unit_test(children_keep_insertion_order_however_they_arrive),
        cmocka_unit_test(a_local_hook_reads_and_writes_its_own_fields),
        cmocka_unit_test(despawning_from_a_list_that_is_read_at_each_turn_does_not_copy_it),
        cmocka_unit_test(a_checkpoint_copies_the_timers_that_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
