// Parents and children, world transforms, and the upload queue.
#include "scene_rig.h"

TEST(world_transforms_compose_and_follow_a_move)
{
    kith_sim *sim = open_scene();
    kith_entity ship = spawn(sim, "Thing", "{position: [10, 0, 0], rotation: " QUARTER_TURN "}");
    kith_entity turret = spawn(sim, "Thing", "{parentID: arena-1, position: [1, 2, 0]}");
    kith_entity barrel = kith_spawn_child(sim, turret, "Thing", parse(sim, "position: [0, 0, 3]"));
    assert_at(sim, barrel, 13, 2, -1);
    assert_true(holds(sim, barrel, "parentID", "arena-2"));
    assert_true(holds(sim, barrel, "position", "{x: 0, y: 0, z: 3}"));

    set(sim, ship, "rotation", "[0, 0, 0, 1]");
    assert_at(sim, barrel, 11, 2, 3);
    set(sim, turret, "parentID", "null");
    assert_at(sim, barrel, 1, 2, 3);
    assert_int_equal(kith_parent(sim, turret), KITH_NONE);
    close_rig(sim);
}

TEST(a_child_can_change_parents_where_it_stands)
{
    kith_sim *sim = open_scene();
    kith_entity cart = spawn(sim, "Thing", "{position: [10, 0, 0], rotation: " QUARTER_TURN "}");
    kith_entity crate = spawn(sim, "Thing", "position: [12, 0, 0]");
    kith_entity label = spawn(sim, "Thing", "{parentID: arena-2, position: [1, 0, 0]}");
    assert_done(sim, kith_set_parent_in_place(sim, crate, cart));
    assert_point(describe(sim, kith_entity_node(sim, crate)).local.position, 0, 0, 2);
    assert_at(sim, label, 13, 0, 0);
    assert_done(sim, kith_set_parent_in_place(sim, crate, KITH_NONE));
    assert_at(sim, label, 13, 0, 0);
    assert_done(sim, kith_set_parent(sim, crate, cart));
    assert_at(sim, crate, 10, 0, -12);
    close_rig(sim);
}

TEST(a_cycle_or_an_unfit_parent_is_refused_with_the_ids)
{
    kith_sim *sim = open_scene();
    kith_entity top = spawn(sim, "Thing", "{}");
    spawn(sim, "Thing", "parentID: arena-1");
    kith_entity leaf = spawn(sim, "Thing", "parentID: arena-2");
    kith_entity plain = spawn(sim, "Plain", "{}");
    kith_entity gone = spawn(sim, "Thing", "{}");
    kith_despawn(sim, gone);
    uint64_t hash = kith_hash(sim);

    assert_refused(sim, kith_set_parent(sim, top, leaf), KITH_ERROR_HIERARCHY, "cycle: arena-3");
    assert_contains(kith_last_error(sim)->message, "arena-1");
    assert_refused(sim, kith_set_parent(sim, leaf, leaf), KITH_ERROR_HIERARCHY, "cycle");
    assert_refused(sim, kith_set(sim, top, "parentID", kith_value_string("arena-2")),
                   KITH_ERROR_HIERARCHY, "cycle: arena-2");
    assert_refused(sim, kith_set_parent(sim, top, plain), KITH_ERROR_HIERARCHY, "arena-4");
    assert_refused(sim, kith_set_parent(sim, plain, top), KITH_ERROR_HIERARCHY, "node entity");
    assert_refused(sim, kith_set_parent(sim, leaf, gone), KITH_ERROR_HIERARCHY, "missing");
    assert_no_spawn(sim, kith_spawn(sim, "Thing", parse(sim, "parentID: arena-5")),
                    KITH_ERROR_HIERARCHY, "arena-5");
    assert_no_spawn(sim, kith_spawn(sim, "Thing", parse(sim, "parentID: arena-99")),
                    KITH_ERROR_HIERARCHY, "arena-99");
    assert_no_spawn(sim, kith_spawn_child(sim, top, "Plain", kith_value_null()),
                    KITH_ERROR_HIERARCHY, "node entity");
    assert_int_equal(kith_hash(sim), hash);
    close_rig(sim);
}

static const char *children_of(kith_sim *sim, kith_entity parent, kith_child_query query)
{
    kith_entity found[8];
    int count = kith_find_children(sim, parent, &query, found, 8);
    assert_int_equal(kith_find_child(sim, parent, &query), count > 0 ? found[0] : KITH_NONE);
    clear_trace(sim);
    for (int i = 0; i < count; i++) trace(sim, "%s", kith_entity_id(sim, found[i]).text + 6);
    return rig_of(sim)->trace;
}

TEST(children_are_found_in_insertion_order_by_either_name)
{
    kith_sim *sim = open_scene();
    kith_entity root = spawn(sim, "Thing", "{}");
    kith_entity early = spawn(sim, "Other", "displayName: Left");
    kith_entity middle = spawn(sim, "Thing", "{}");
    spawn(sim, "Other", "parentID: arena-1");
    spawn(sim, "Other", "{parentID: arena-3, displayName: Left}");
    assert_done(sim, kith_set_parent(sim, early, root));
    assert_done(sim, kith_set_parent(sim, middle, root));

    assert_string_equal(children_of(sim, root, (kith_child_query){0}), "2 3 4 ");
    assert_string_equal(children_of(sim, root, (kith_child_query){.name = "Other"}), "2 4 ");
    assert_string_equal(children_of(sim, root, (kith_child_query){.display_name = "Left"}), "2 ");
    assert_string_equal(children_of(sim, root, (kith_child_query){NULL, NULL, true}), "2 3 5 4 ");
    assert_string_equal(children_of(sim, root, (kith_child_query){NULL, "Left", true}), "2 5 ");
    assert_string_equal(children_of(sim, root, (kith_child_query){"Thing", "Left", true}), "");
    assert_int_equal(kith_find_children(sim, root, NULL, NULL, 0), 3);
    close_rig(sim);
}

TEST(despawning_a_parent_takes_its_descendants_first)
{
    kith_sim *sim = open_scene();
    kith_entity root = spawn(sim, "Watched", "{}");
    spawn(sim, "Watched", "parentID: arena-1");
    spawn(sim, "Watched", "parentID: arena-1");
    spawn(sim, "Watched", "parentID: arena-2");
    spawn(sim, "Watched", "{}");
    kith_despawn(sim, root);
    assert_trace(sim, "destroy:arena-4 destroy:arena-2 destroy:arena-3 destroy:arena-1 ");
    assert_int_equal(kith_entity_count(sim), 1);
    close_rig(sim);
}

TEST(a_destroy_hook_may_despawn_an_ancestor)
{
    for (int first = 1; first <= 3; first++) {
        kith_sim *sim = open_scene();
        kith_entity chain[] = {KITH_NONE, spawn(sim, "Watched", "{}"),
                               spawn(sim, "Watched", "parentID: arena-1"),
                               spawn(sim, "Watched", "{parentID: arena-2, target: arena-1}")};
        kith_despawn(sim, chain[first]);
        assert_int_equal(strlen(rig_of(sim)->trace), 3 * strlen("destroy:arena-1 "));
        assert_int_equal(kith_entity_count(sim), 0);
        assert_at(sim, spawn(sim, "Thing", "position: [1, 2, 3]"), 1, 2, 3);
        assert_int_equal(drain_uploads(sim), 3);
        close_rig(sim);
    }
}

static kith_status restore_things(kith_sim *sim, const char *first, const char *second)
{
    char text[512];
    snprintf(text, sizeof text,
             "{format: 1, entities: [{id: a, name: Thing, state: {%s}},"
             " {id: b, name: Thing, state: {%s}}, {id: c, name: Plain, state: {}}]}",
             first, second);
    kith_value snapshot = parse(sim, text);
    return kith_restore(sim, &snapshot);
}

TEST(a_save_may_put_a_child_first_but_must_make_a_tree)
{
    kith_sim *sim = open_scene();
    assert_done(sim,
                restore_things(sim, "parentID: b, position: [1, 0, 0]", "position: [0, 5, 0]"));
    assert_at(sim, entity_of(sim, "a"), 1, 5, 0);
    close_rig(reload(sim, NULL, "child-first.sav"));

    uint64_t hash = kith_hash(sim);
    assert_refused(sim, restore_things(sim, "parentID: b", "parentID: a"), KITH_ERROR_HIERARCHY,
                   "a > b > a");
    assert_refused(sim, restore_things(sim, "", "parentID: b"), KITH_ERROR_HIERARCHY, "b > b");
    assert_refused(sim, restore_things(sim, "parentID: c", ""), KITH_ERROR_HIERARCHY,
                   "c is not a node entity");
    assert_refused(sim, restore_things(sim, "parentID: nobody", ""), KITH_ERROR_HIERARCHY,
                   "nobody");
    assert_int_equal(kith_hash(sim), hash);
    assert_at(sim, entity_of(sim, "a"), 1, 5, 0);
    close_rig(sim);
}

// Quadratic work here would take minutes, and recursion would overflow the stack.
TEST(a_chain_of_100000_parents_costs_no_stack)
{
    enum { LENGTH = 100000 };
    kith_sim *sim = open_scene();
    kith_value step = parse(sim, "position: [1, 0, 0]");
    kith_entity root = kith_spawn(sim, "Thing", step);
    kith_entity leaf = root;
    for (int i = 1; i < LENGTH; i++) {
        leaf = kith_spawn_child(sim, leaf, "Thing", step);
        assert_true(kith_world_position(sim, leaf).x == (float)(i + 1));
    }
    set(sim, root, "position", "[1, 7, 0]");
    assert_at(sim, leaf, LENGTH, 7, 0);
    assert_int_equal(drain_uploads(sim), LENGTH);
    assert_int_equal(
        kith_find_children(sim, root, &(kith_child_query){.descendants = true}, NULL, 0),
        LENGTH - 1);
    assert_refused(sim, kith_set_parent(sim, root, leaf), KITH_ERROR_HIERARCHY, "cycle");

    kith_sim *loaded = reload(sim, NULL, "chain.sav");
    assert_at(loaded, entity_of(loaded, "arena-100000"), LENGTH, 7, 0);
    close_rig(loaded);
    kith_checkpoint *before = checkpoint_of(sim);
    kith_despawn(sim, root);
    assert_int_equal(kith_entity_count(sim), 0);
    assert_done(sim, kith_rollback(before));
    assert_at(sim, leaf, LENGTH, 7, 0);
    close_rig(sim);
}

TEST(the_upload_queue_holds_what_changed_once)
{
    kith_sim *sim = open_scene();
    kith_entity parent = spawn(sim, "Watched", "{}");
    kith_entity child = spawn(sim, "Watched", "parentID: arena-1");
    kith_entity bystander = spawn(sim, "Thing", "{}");
    const kith_query waiting = {.group = KITH_GROUP_UPLOAD};
    assert_int_equal(drain_uploads(sim), 3);
    run_steps(sim, 1);
    assert_int_equal(kith_find_all(sim, &waiting, NULL, 0), 0);

    uint64_t hash = kith_hash(sim);
    kith_mark_dirty(sim, parent);
    kith_mark_dirty(sim, child);
    assert_true(kith_in_group(sim, child, KITH_GROUP_UPLOAD));
    assert_false(kith_in_group(sim, bystander, KITH_GROUP_UPLOAD));
    assert_int_equal(kith_hash(sim), hash);
    assert_int_equal(drain_uploads(sim), 2);

    set(sim, child, "position", "[1, 0, 0]");
    assert_int_equal(kith_next_upload(sim), kith_entity_node(sim, child));
    assert_int_equal(kith_next_upload(sim), 0);
    assert_done(sim, kith_invalidate(sim, parent));
    assert_trace(sim, "invalidate:arena-1 ");
    assert_int_equal(drain_uploads(sim), 2);

    kith_node node = kith_entity_node(sim, bystander);
    kith_node_info info;
    kith_despawn(sim, bystander);
    assert_int_equal(kith_next_upload(sim), node);
    assert_false(kith_describe_node(sim, node, &info));
    close_rig(sim);
}

TEST(a_rollback_queues_only_what_differs)
{
    kith_sim *sim = open_scene();
    kith_entity mover = spawn(sim, "Thing", "{}");
    spawn(sim, "Thing", "position: [4, 0, 0]");
    kith_checkpoint *before = checkpoint_of(sim);
    set(sim, mover, "position", "[1, 0, 0]");
    drain_uploads(sim);
    assert_done(sim, kith_rollback(before));
    assert_int_equal(kith_next_upload(sim), kith_entity_node(sim, mover));
    assert_int_equal(kith_next_upload(sim), 0);
    close_rig(sim);
}

// Sums the state's own positions, and checks the nodes and a renderer's copy of them against that.
static void check_against_state(kith_sim *sim, float *uploaded)
{
    kith_node_info info;
    for (kith_node node; (node = kith_next_upload(sim)) != 0;)
        uploaded[node] = kith_describe_node(sim, node, &info) ? info.world.m[12] : NAN;
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        double x = 0;
        for (kith_entity above = entity; above; above = kith_parent(sim, above)) {
            kith_value position = field_of(sim, above, "position");
            x += kith_value_number(kith_value_find(&position, "x"), NAN);
        }
        assert_near(uploaded[kith_entity_node(sim, entity)], x, 0);

        kith_entity children[64];
        int count = kith_find_children(sim, entity, NULL, children, 64);
        int seen = 0;
        for (kith_entity other = kith_first(sim, NULL); other; other = kith_next(sim, NULL, other))
            if (kith_parent(sim, other) == entity)
                assert_true(seen < count && children[seen++] == other);
        assert_int_equal(seen, count);
    }
}

TEST(random_changes_rollbacks_and_restores_keep_the_nodes_true)
{
    kith_sim *sim = open_scene();
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    const kith_value *snapshot = snapshot_of(sim);
    float uploaded[64] = {0};
    uint64_t seed = 7;
    for (int round = 0; round < 3000; round++) {
        kith_entity all[25] = {KITH_NONE};
        int count = kith_find_all(sim, NULL, all + 1, 24);
        kith_entity a = all[test_random_below(&seed, count + 1)];
        kith_entity b = all[test_random_below(&seed, count + 1)];
        kith_value zero = kith_value_integer(0);
        kith_value place = KITH_LIST(kith_value_integer(test_random_below(&seed, 9)), zero, zero);
        int choice = test_random_below(&seed, 40);
        if (choice < 14 && count < 24)
            assert_done(sim, kith_set_parent(sim, kith_spawn(sim, "Thing", kith_value_null()), a));
        if (choice >= 14 && choice < 22 && a) kith_set_parent(sim, a, b);
        if (choice >= 22 && choice < 30 && a) assert_done(sim, kith_set(sim, a, "position", place));
        if (choice >= 30 && choice < 33) kith_despawn(sim, a);
        if (choice >= 33 && choice < 36) run_steps(sim, 1);
        if (choice == 36) assert_done(sim, kith_checkpoint_take(checkpoint));
        if (choice == 37) assert_done(sim, kith_rollback(checkpoint));
        if (choice == 38) snapshot = snapshot_of(sim);
        if (choice == 39) assert_done(sim, kith_restore(sim, snapshot));
        if (test_random_below(&seed, 4) == 0) check_against_state(sim, uploaded);
    }
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(world_transforms_compose_and_follow_a_move),
        cmocka_unit_test(a_child_can_change_parents_where_it_stands),
        cmocka_unit_test(a_cycle_or_an_unfit_parent_is_refused_with_the_ids),
        cmocka_unit_test(children_are_found_in_insertion_order_by_either_name),
        cmocka_unit_test(despawning_a_parent_takes_its_descendants_first),
        cmocka_unit_test(a_destroy_hook_may_despawn_an_ancestor),
        cmocka_unit_test(a_save_may_put_a_child_first_but_must_make_a_tree),
        cmocka_unit_test(a_chain_of_100000_parents_costs_no_stack),
        cmocka_unit_test(the_upload_queue_holds_what_changed_once),
        cmocka_unit_test(a_rollback_queues_only_what_differs),
        cmocka_unit_test(random_changes_rollbacks_and_restores_keep_the_nodes_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
