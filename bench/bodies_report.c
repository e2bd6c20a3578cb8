// A thousand boxes in stacks of four, as Kith's bodies and as ODE's own with the same settings.
// The steps that are timed come before any can sleep.
#include "cases.h"
#include "creatures.kith.h"

#include <kith/physics.h>

#include <math.h>
#include <ode/ode.h>
#include <stdio.h>

enum { BOXES = 1000, STEPS = 25 };

static kith_vec3 place_of(int box)
{
    int stack = box / 4;
    int row = stack / 16;
    return (kith_vec3){2.0F * (float)(stack % 16), 0.499F + 0.999F * (float)(box % 4),
                       2.0F * (float)row};
}

typedef struct bare_world {
    dWorldID world;
    dSpaceID space;
    dJointGroupID joints;
} bare_world;

static void collide(void *user, dGeomID first, dGeomID second)
{
    const bare_world *bare = user;
    dContactGeom found[16];
    for (int i = 0, count = dCollide(first, second, 16, found, sizeof *found); i < count; i++) {
        dContact contact = {
            .surface = {.mode = dContactApprox1 | dContactBounce, .mu = 0.6, .bounce_vel = 1},
            .geom = found[i]};
        dJointAttach(dJointCreateContact(bare->world, bare->joints, &contact), dGeomGetBody(first),
                     dGeomGetBody(second));
    }
}

static void step_bare(void *user)
{
    bare_world *bare = user;
    dSpaceCollide(bare->space, bare, collide);
    dWorldQuickStep(bare->world, 1.0 / 60);
    dJointGroupEmpty(bare->joints);
}

static double time_bare(double *top)
{
    dInitODE2(0);
    bare_world bare = {dWorldCreate(), dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY),
                       dJointGroupCreate(0)};
    dWorldSetGravity(bare.world, 0, -9.81, 0);
    dWorldSetCFM(bare.world, 1e-10);
    dWorldSetQuickStepNumIterations(bare.world, 30);
    dWorldSetContactSurfaceLayer(bare.world, 0.001);
    dGeomSetPosition(dCreateBox(bare.space, 100, 1, 100), 0, -0.5, 0);
    dMass mass;
    dMassSetBoxTotal(&mass, 1, 1, 1, 1);
    dBodyID body = NULL;
    for (int i = 0; i < BOXES; i++) {
        body = dBodyCreate(bare.world);
        dBodySetMass(body, &mass);
        dBodySetPosition(body, place_of(i).x, place_of(i).y, place_of(i).z);
        dGeomSetBody(dCreateBox(bare.space, 1, 1, 1), body);
    }
    best_time(step_bare, &bare, 5);
    double seconds = best_time(step_bare, &bare, STEPS - 5);
    *top = dBodyGetPosition(body)[1];
    dJointGroupDestroy(bare.joints);
    dSpaceDestroy(bare.space);
    dWorldDestroy(bare.world);
    dCloseODE();
    return seconds;
}

void report_bodies(void)
{
    kith_sim *sim = open_sim();
    require(kith_add_physics(sim) == KITH_OK, "cannot add physics");
    Crate_spawn(sim, (CrateInit){KITH_WITH(mass, 0), KITH_WITH(size, {100, 1, 100}),
                                 KITH_WITH(position, {0, -0.5F, 0})});
    kith_entity last = KITH_NONE;
    for (int i = 0; i < BOXES; i++)
        last = Crate_spawn(sim, (CrateInit){KITH_WITH(position, place_of(i))});
    best_time(step_sim, sim, 5);
    double awake = best_time(step_sim, sim, STEPS - 5);
    double top;
    double bare = time_bare(&top);
    require(fabs(kith_world_position(sim, last).y - top) < 0.01, "the two stacks differ");
    printf("a step of %d boxes: %.2f ms, bare ODE %.2f ms; %.2f ms once they sleep\n", BOXES,
           awake * 1e3, bare * 1e3, best_time(step_sim, sim, 120) * 1e3);
    kith_sim_destroy(sim);
}
