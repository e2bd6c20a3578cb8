// The life of a simulation's physics, and its place in a step.
#include "core/os/thread.h"
#include "core/reflect/value_reader.h"
#include "physics/world.h"

static const char plugin_name[] = "physics";

// ODE's random seed, its solver's threading and its colliders' caches are all global.
static kith_mutex ode_lock = KITH_MUTEX_INITIALIZER;

static bool begin_world(kith_physics *physics)
{
    if (!physics->world) {
        if (!dInitODE2(0)) return false;
        physics->world = dWorldCreate();
        physics->joints = dJointGroupCreate(0);
        physics->probe = dCreateCapsule(NULL, 1, 1);
        dWorldSetCFM(physics->world, 1e-10);
        dWorldSetQuickStepNumIterations(physics->world, 30);
        dWorldSetContactSurfaceLayer(physics->world, 0.001);
        dWorldSetContactMaxCorrectingVel(physics->world, 3);
    }
    return dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
}

static void warn_of_resting_bodies(kith_sim *sim, const kith_level *level)
{
    if (kith_first_warning(sim, kith_hash_text(level->path, 0x70687973)))
        kith_warn(kith_sim_report(sim), KITH_ERROR_MISSING, &(kith_origin){.file = level->path},
                  "the level has bodies, but they will not move without \"physics: true\"");
}

// The level's "physics" key. With no level, bodies move under the usual gravity.
static kith_status read_settings(const kith_level *level, kith_report *report,
                                 kith_physics_settings *settings)
{
    static const char *const keys[] = {"gravity", NULL};
    *settings = (kith_physics_settings){.enabled = !level, .gravity = {0, -9.81F, 0}};
    const kith_value *value = level ? kith_optional(&level->document, "physics") : NULL;
    if (!value) return KITH_OK;
    kith_path root = kith_path_root(report, NULL, NULL);
    kith_path path = kith_path_key(&root, "physics");
    if (value->kind != KITH_VALUE_MAP) return kith_read_bool(&path, value, &settings->enabled);

    settings->enabled = true;
    KITH_TRY(kith_expect_keys(&path, value, keys));
    const kith_value *gravity = kith_optional(value, "gravity");
    kith_path inner = kith_path_key(&path, "gravity");
    return gravity ? kith_decode(&(kith_converter){0}, &inner, &kith_type_vec3, gravity,
                                 &settings->gravity)
                   : KITH_OK;
}

static kith_status check_level(void *user, const kith_level *level)
{
    const kith_physics *physics = user;
    kith_physics_settings settings;
    return read_settings(level, kith_sim_report(physics->sim), &settings);
}

static void run_phase(void *user, kith_sim *sim)
{
    kith_physics *physics = user;
    const kith_level *level = physics->scene->level;
    if (kith_first(sim, &(kith_query){.behavior = &kith_Body_behavior}) == KITH_NONE) return;
    if (!physics->settings.enabled) {
        warn_of_resting_bodies(sim, level);
        return;
    }
    physics->step++;
    physics->searching.count = 0;
    kith_mutex_lock(&ode_lock);
    physics->failed = !begin_world(physics);
    if (!physics->failed) kith_load_level_colliders(physics);
    if (!physics->failed) kith_load_bodies(physics);
    if (!physics->failed) kith_find_meetings(physics);
    if (!physics->failed) kith_move_bodies(physics, physics->settings.gravity);
    kith_mutex_unlock(&ode_lock);
    if (!physics->failed) {
        kith_tell_of_touches(physics);
        kith_store_bodies(physics);
    }
    if (physics->failed) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
}

// The meshes that forms point at are about to go.
static void level_changed(void *user)
{
    kith_physics *physics = user;
    kith_mutex_lock(&ode_lock);
    for (int i = 0; i < physics->of_node.count; i++)
        kith_collider_remove(physics, physics->of_node.items[i]);
    for (int i = 0; i < physics->of_slot.count; i++)
        kith_collider_remove(physics, physics->of_slot.items[i]);
    kith_mutex_unlock(&ode_lock);
    physics->level_unread = true;
    (void)read_settings(physics->scene->level, NULL, &physics->settings);
}

static void destroy(void *user)
{
    kith_physics *physics = user;
    level_changed(physics);
    if (physics->world) {
        kith_mutex_lock(&ode_lock);
        dGeomDestroy(physics->probe);
        dJointGroupDestroy(physics->joints);
        dWorldDestroy(physics->world);
        dCloseODE();
        kith_mutex_unlock(&ode_lock);
    }
    void *const blocks[] = {
        (void *)physics->spare_bodies.items,
        (void *)physics->of_slot.items,
        (void *)physics->of_node.items,
        (void *)physics->bodies.items,
        (void *)physics->former_bodies.items,
        (void *)physics->level_colliders.items,
        (void *)physics->searching.items,
        (void *)physics->candidates.items,
        physics->meetings.items,
        physics->contacts.items,
        physics->touches.items,
        physics->partners.items,
    };
    for (int i = 0; i < KITH_COUNT_OF(blocks); i++)
        kith_free(kith_sim_allocator(physics->sim), blocks[i]);
    kith_bvh_free(kith_sim_allocator(physics->sim), &physics->tree);
}

kith_status kith_add_physics(kith_sim *sim)
{
    KITH_TRY(kith_add_scene(sim));
    kith_scene *scene = kith_scene_of(sim);
    if (kith_plugin_user(scene->sim, plugin_name)) return KITH_OK;
    KITH_TRY(
        kith_register_schema(kith_registry_of(sim), &kith_physics_schema, kith_sim_report(sim)));
    kith_physics *physics = KITH_NEW(kith_sim_arena(sim), kith_physics, 1);
    if (!physics) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *physics = (kith_physics){.sim = sim, .scene = scene};
    (void)read_settings(NULL, NULL, &physics->settings);

    KITH_TRY(kith_add_system(sim, KITH_PHASE_PHYSICS, run_phase, physics));
    static const kith_scene_hooks hooks = {.check_level = check_level,
                                           .level_changed = level_changed};
    kith_plugin plugin = {
        .name = plugin_name, .user = physics, .destroy = destroy, .scene = &hooks};
    kith_status status = kith_add_scene_plugin(scene, &plugin);
    if (status != KITH_OK) kith_remove_system(sim, run_phase, physics);
    return status;
}
