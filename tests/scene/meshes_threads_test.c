// Mesh sources, the loader's thread and the pool.
#include "scene/scene_rig.h"

#include <kith/picking.h>
#include <kith/pool.h>

#include <pthread.h>

// A source that stops at a gate, so that a test chooses when each mesh arrives.
typedef struct gated_source {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool open, marked;
    int calls;
    char told[128];
} gated_source;

static kith_status load_gated(void *user, const kith_mesh_request *request, const kith_mesh **mesh)
{
    gated_source *source = user;
    pthread_mutex_lock(&source->lock);
    source->calls++;
    snprintf(source->told, sizeof source->told, "%s/%s/%g", request->scene, request->name,
             kith_value_number(kith_value_find(&request->state, "girth"), -1));
    while (!source->open) pthread_cond_wait(&source->changed, &source->lock);
    bool marked = source->marked;
    pthread_mutex_unlock(&source->lock);
    if (strcmp(request->name, "Ball") == 0) return KITH_OK;

    const kith_mesh *box;
    kith_mesh *own = kith_arena_allocate(request->arena, sizeof *own);
    kith_status status = kith_load_mesh(request, &(kith_mesh_def){.source = "box"}, &box);
    if (status != KITH_OK || !own) return KITH_ERROR_MEMORY;
    static const kith_member collider = {"collider", {KITH_VALUE_STRING, .as.string = "box"}, NULL};
    *own = *box;
    own->name = "Custom";
    if (marked) own->extras = kith_value_map(&collider, 1);
    *mesh = own;
    return KITH_OK;
}

static void set_gate(gated_source *source, bool open)
{
    pthread_mutex_lock(&source->lock);
    source->open = open;
    pthread_cond_broadcast(&source->changed);
    pthread_mutex_unlock(&source->lock);
}

#define GATED_SOURCE                                                                               \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER                     \
    }

static kith_sim *open_meshes(gated_source *source)
{
    size_t size;
    char *props = read_whole_file(SOURCE_DIR "/tests/levels/props.glb", &size);
    write_temporary("props.glb", props, size);
    free(props);
    write_temporary_text("two.yaml", "name: two");
    write_temporary_text(
        "one.yaml",
        "name: one\n"
        "definitions:\n"
        "  - {type: Shot, behaviors: [Watcher], poolable: true, poolSize: 2, mesh: {source: box}}\n"
        "  - {type: Spark, behaviors: [], poolable: true, mesh: {source: disc}}\n"
        "  - {type: Ball, behaviors: [], mesh: {source: sphere, params: {diameter: 4},\n"
        "     material: {type: pbr, color: {r: 1, g: 0, b: 0}, metallic: 0.25}, visible: false}}\n"
        "  - {type: Crate, behaviors: [], mesh: {source: 'props.glb#crate'}}\n"
        "  - {type: RedCrate, behaviors: [], mesh: {source: 'props.glb#crate',\n"
        "     material: {color: {r: 1, g: 0, b: 0}}}}\n"
        "  - {type: Lost, behaviors: [], mesh: {source: 'props.glb#crat'}}\n");
    kith_sim *sim = open_level("one.yaml");
    const kith_mesh_source chain[] = {{load_gated, source}, {kith_standard_mesh_source, NULL}};
    kith_meshes_def def = kith_default_meshes_def();
    def.pool_size = 3;
    if (source) {
        def.sources = chain;
        def.source_count = 2;
    }
    assert_done(sim, kith_add_meshes(sim, &def));
    return sim;
}

static const kith_mesh *mesh_of(kith_sim *sim, kith_entity entity)
{
    return describe(sim, kith_entity_node(sim, entity)).mesh;
}

TEST(the_standard_source_reads_the_class_and_a_class_without_a_mesh_gets_none)
{
    kith_sim *sim = open_meshes(NULL);
    kith_entity ball = spawn(sim, "Ball", "{}");
    kith_entity shot = spawn(sim, "Shot", "{}");
    kith_entity bare = spawn(sim, "Watched", "{}");
    assert_done(sim, kith_wait_for_meshes(sim));
    assert_trace(sim, "mesh:arena-2 ");
    assert_point(mesh_of(sim, ball)->high, 2, 2, 2);
    assert_point(mesh_of(sim, shot)->low, -0.5F, -0.5F, -0.5F);
    assert_null(mesh_of(sim, bare));
    const kith_material *material = mesh_of(sim, ball)->parts[0].material;
    assert_int_equal(material->shading, KITH_SHADING_PBR);
    assert_near(material->metallic, 0.25, 0);
    assert_false(describe(sim, kith_entity_node(sim, ball)).visible);
    close_rig(sim);
}

TEST(a_hundred_spawns_read_a_file_once)
{
    kith_sim *sim = open_meshes(NULL);
    kith_entity first = spawn(sim, "Crate", "{}");
    assert_done(sim, kith_wait_for_meshes(sim));
    // Nothing more can be read from it now.
    write_temporary_text("props.glb", "spoilt");
    kith_entity last = KITH_NONE;
    for (int i = 0; i < 100; i++) last = spawn(sim, i % 2 ? "RedCrate" : "Crate", "{}");
    assert_done(sim, kith_wait_for_meshes(sim));
    assert_ptr_equal(mesh_of(sim, last)->parts[0].positions,
                     mesh_of(sim, first)->parts[0].positions);
    assert_near(mesh_of(sim, last)->parts[0].material->color.g, 0, 0);
    assert_int_equal(mesh_of(sim, first)->extras.kind, KITH_VALUE_NULL);
    assert_int_equal(rig_of(sim)->problems.warnings, 0);
    close_rig(sim);
}

TEST(a_mesh_that_is_missing_is_one_warning_and_stops_nothing)
{
    kith_sim *sim = open_meshes(NULL);
    for (int i = 0; i < 3; i++) spawn(sim, "Lost", "{}");
    assert_done(sim, kith_wait_for_meshes(sim));
    run_steps(sim, 1);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"crate\"");
    close_rig(sim);
}

TEST(sources_chain_and_are_told_the_scene_the_name_and_the_state)
{
    gated_source source = GATED_SOURCE;
    source.open = source.marked = true;
    kith_sim *sim = open_meshes(&source);
    kith_entity ball = spawn(sim, "Ball", "{}");
    spawn(sim, "Thing", "{}");
    kith_entity thing = spawn(sim, "Thing", "{girth: 7}");
    assert_done(sim, kith_wait_for_meshes(sim));
    assert_string_equal(source.told, "one/Thing/7");
    assert_string_equal(mesh_of(sim, thing)->name, "Custom");
    assert_point(mesh_of(sim, ball)->high, 2, 2, 2);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text,
                    "Thing: the mesh of node \"Custom\" still has \"collider\"");
    close_rig(sim);
}

static void pick_in_step(void *hits, kith_sim *sim)
{
    *(int *)hits = kith_pick_all(sim, (kith_ray){{0, 9, 0}, {0, -1, 0}, 99}, NULL, NULL, 0);
}

TEST(no_step_waits_for_a_mesh_and_its_timing_changes_nothing)
{
    uint64_t hashes[2];
    for (int early = 0; early < 2; early++) {
        gated_source source = GATED_SOURCE;
        source.open = early;
        kith_sim *sim = open_meshes(&source);
        int hits = -1;
        assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, pick_in_step, &hits));
        spawn(sim, "Shot", "{}");
        spawn(sim, "Thing", "{}");
        if (early) assert_done(sim, kith_wait_for_meshes(sim));
        run_steps(sim, 3);
        assert_int_equal(kith_pending_meshes(sim), early ? 0 : 2);
        assert_int_equal(hits, 1);
        hashes[early] = kith_hash(sim);
        pick_in_step(&hits, sim);
        assert_int_equal(hits, early ? 2 : 1);
        set_gate(&source, true);
        close_rig(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(the_pool_keeps_sets_up_to_its_caps_and_a_reused_one_is_fresh)
{
    gated_source source = GATED_SOURCE;
    kith_sim *sim = open_meshes(&source);
    kith_entity shots[3];
    for (int i = 0; i < 3; i++) shots[i] = spawn(sim, "Shot", "{position: [1, 2, 3], girth: 1}");
    // They die before their meshes arrive: two join the pool's sets, and one is freed.
    for (int i = 0; i < 3; i++) kith_despawn(sim, shots[i]);
    assert_int_equal(kith_pool_count(sim, "Shot"), 2);
    set_gate(&source, true);
    assert_done(sim, kith_wait_for_meshes(sim));
    clear_trace(sim);

    int calls = source.calls;
    kith_entity reused = spawn(sim, "Shot", "{}");
    assert_done(sim, kith_attach_meshes(sim));
    assert_trace(sim, "mesh:arena-4 ");
    assert_int_equal(source.calls, calls);
    assert_string_equal(mesh_of(sim, reused)->name, "Custom");
    assert_at(sim, reused, 0, 0, 0);
    kith_value girth;
    assert_int_not_equal(kith_get(sim, reused, "girth", &girth), KITH_OK);

    assert_done(sim, kith_pool_prewarm(sim, "Spark", 9, parse(sim, "{girth: 5}")));
    assert_done(sim, kith_wait_for_meshes(sim));
    assert_string_equal(source.told, "one/Spark/5");
    assert_int_equal(kith_pool_count(sim, "Spark"), 3);
    assert_refused(sim, kith_pool_prewarm(sim, "Ball", 1, kith_value_null()), KITH_ERROR_VALUE,
                   "Ball is not poolable");

    kith_pooled_set *set = kith_pool_take(sim, "Spark");
    assert_non_null(kith_pooled_mesh(set));
    kith_pool_clear(sim, "Spark");
    assert_int_equal(kith_pool_count(sim, "Shot"), 1);
    kith_pool_give_back(sim, set);
    assert_int_equal(kith_pool_count(sim, "Spark"), 1);
    kith_pool_clear_all(sim);
    assert_int_equal(kith_pool_count(sim, "Spark") + kith_pool_count(sim, "Shot"), 0);
    close_rig(sim);
}

TEST(a_new_level_has_a_fresh_pool)
{
    kith_sim *sim = open_meshes(NULL);
    spawn(sim, "Shot", "{}");
    assert_done(sim, kith_pool_prewarm(sim, "Spark", 2, kith_value_null()));
    kith_pooled_set *set = kith_pool_take(sim, "Spark");
    assert_done(sim, kith_change_level(sim, "two.yaml", NULL));
    kith_pool_give_back(sim, set);
    assert_int_equal(kith_pool_count(sim, "Spark") + kith_pool_count(sim, "Shot"), 0);
    close_rig(sim);
}

enum { ARRIVE, DESPAWN, OVERFILL, TRANSITION, ROLL_BACK, EVENT_COUNT };

static void run_order(int order)
{
    gated_source source = GATED_SOURCE;
    kith_sim *sim = open_meshes(&source);
    kith_entity kept = spawn(sim, "Shot", "{}");
    kith_entity doomed = spawn(sim, "Shot", "{}");
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &kept;
    entering.carry_count = 1;

    int events[EVENT_COUNT] = {ARRIVE, DESPAWN, OVERFILL, TRANSITION, ROLL_BACK};
    for (int left = EVENT_COUNT; left > 0; order /= left--) {
        int event = events[order % left];
        events[order % left] = events[left - 1];
        if (event == ARRIVE) set_gate(&source, true);
        if (event == ARRIVE) assert_done(sim, kith_wait_for_meshes(sim));
        if (event == DESPAWN) kith_despawn(sim, doomed);
        if (event == OVERFILL)
            assert_done(sim, kith_pool_prewarm(sim, "Shot", 3, kith_value_null()));
        if (event == TRANSITION) assert_done(sim, kith_change_level(sim, "two.yaml", &entering));
        if (event == ROLL_BACK && kith_checkpoint_step(checkpoint) >= 0)
            assert_done(sim, kith_rollback(checkpoint));
        run_steps(sim, 1);
        assert_in_range(kith_pool_count(sim, "Shot"), 0, 2);
    }
    assert_done(sim, kith_wait_for_meshes(sim));
    assert_int_equal(mesh_of(sim, kept)->parts[0].triangle_count, 12);
    close_rig(sim);
}

// The sanitizers judge this one too: nothing may leak, race or be used once it is freed.
TEST(every_order_of_arrival_despawn_cap_transition_and_rollback_ends_with_the_mesh)
{
    for (int order = 0; order < 5 * 4 * 3 * 2; order++) run_order(order);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_source_reads_the_class_and_a_class_without_a_mesh_gets_none),
        cmocka_unit_test(a_hundred_spawns_read_a_file_once),
        cmocka_unit_test(a_mesh_that_is_missing_is_one_warning_and_stops_nothing),
        cmocka_unit_test(sources_chain_and_are_told_the_scene_the_name_and_the_state),
        cmocka_unit_test(no_step_waits_for_a_mesh_and_its_timing_changes_nothing),
        cmocka_unit_test(the_pool_keeps_sets_up_to_its_caps_and_a_reused_one_is_fresh),
        cmocka_unit_test(a_new_level_has_a_fresh_pool),
        cmocka_unit_test(
            every_order_of_arrival_despawn_cap_transition_and_rollback_ends_with_the_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
