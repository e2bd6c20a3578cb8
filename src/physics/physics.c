// The life of a simulation's physics, and its place in a step.
#include "physics/world.h"

#include <pthread.h>

static const char observer_name[] = "physics";

// ODE's random seed, its solver's threading and its colliders' caches are all global.
static pthread_mutex_t ode_lock = PTHREAD_MUTEX_INITIALIZER;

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
    if (kith_index_add_unique(&sim->allocator, &sim->warned,
                              kith_hash_text(level->path, 0x70687973)))
        kith_warn(&sim->report, KITH_ERROR_MISSING, &(kith_origin){.file = level->path},
                  "the level has bodies, but they will not move without \"physics: true\"");
}

static void run_phase(void *user, kith_sim *sim)
{
    kith_physics *physics = user;
    const kith_level *level = physics->scene->level;
    if (kith_first(sim, &(kith_query){.behavior = &kith_Body_behavior}) == KITH_NONE) return;
    if (level && !level->physics) {
        warn_of_resting_bodies(sim, level);
        return;
    }
    physics->step++;
    physics->searching.count = 0;
    pthread_mutex_lock(&ode_lock);
    physics->failed = !begin_world(physics);
    if (!physics->failed) kith_load_level_colliders(physics);
    if (!physics->failed) kith_load_bodies(physics);
    if (!physics->failed) kith_find_meetings(physics);
    if (!physics->failed)
        kith_move_bodies(physics, level ? level->gravity : (kith_vec3){0, -9.81F, 0});
    pthread_mutex_unlock(&ode_lock);
    if (!physics->failed) {
        kith_tell_of_touches(physics);
        kith_store_bodies(physics);
    }
    if (physics->failed) kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
}

// The meshes that forms point at are about to go.
static void level_changed(void *user)
{
    kith_physics *physics = user;
    pthread_mutex_lock(&ode_lock);
    for (int i = 0; i < physics->of_node.count; i++)
        kith_collider_remove(physics, physics->of_node.items[i]);
    for (int i = 0; i < physics->of_slot.count; i++)
        kith_collider_remove(physics, physics->of_slot.items[i]);
    pthread_mutex_unlock(&ode_lock);
    physics->level_unread = true;
}

static void destroy(void *user)
{
    kith_physics *physics = user;
    level_changed(physics);
    if (physics->world) {
        pthread_mutex_lock(&ode_lock);
        dGeomDestroy(physics->probe);
        dJointGroupDestroy(physics->joints);
        dWorldDestroy(physics->world);
        dCloseODE();
        pthread_mutex_unlock(&ode_lock);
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
    for (int i = 0; i < KITH_COUNT_OF(blocks); i++) kith_free(&physics->sim->allocator, blocks[i]);
    kith_bvh_free(&physics->sim->allocator, &physics->tree);
}

kith_status kith_add_physics(kith_sim *sim)
{
    KITH_TRY(kith_add_scene(sim));
    kith_scene *scene = kith_scene_of(sim);
    if (kith_scene_observer_user(scene, observer_name)) return KITH_OK;
    KITH_TRY(kith_register_schema(sim->registry, &kith_physics_schema, &sim->report));
    kith_physics *physics = KITH_NEW(sim->arena, kith_physics, 1);
    if (!physics) return KITH_OUT_OF_MEMORY(&sim->report);
    *physics = (kith_physics){.sim = sim, .scene = scene};

    KITH_TRY(kith_add_system(sim, KITH_PHASE_PHYSICS, run_phase, physics));
    kith_scene_observer observer = {
        .name = observer_name, .user = physics, .level_changed = level_changed, .destroy = destroy};
    kith_status status = kith_scene_observe(scene, &observer);
    if (status != KITH_OK) kith_remove_system(sim, run_phase, physics);
    return status;
}
