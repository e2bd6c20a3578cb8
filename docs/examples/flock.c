// A flock of 20,000: a column query on the workers, a neighbour search, a global and timers.
// `flock STEPS TRACE.json` also prints a profile and writes its trace.
#include "example.h"
#include "flock.kith.h"

#include <stdlib.h>

enum { BIRDS = 20000, WATCHED = 7 };

// Each bird keeps up with the nearest few, drifts towards them, and backs off from the closest.
static void steer_run(void *index, Flying birds)
{
    float sight = Sky_sight(birds.sim);
    for (int i = 0; i < birds.count; i++) {
        kith_neighbor nearest[1 + WATCHED];
        int count = kith_find_neighbors(index, birds.position[i], sight, nearest, 1 + WATCHED);
        kith_vec3 turn = {0, 0, 0};
        for (const kith_neighbor *other = nearest; other < nearest + count; other++) {
            kith_vec3 towards = kith_vec3_subtract(other->position, birds.position[i]);
            kith_vec3 pace =
                kith_vec3_subtract(*(const kith_vec3 *)other->carried, birds.velocity[i]);
            float pull = 0.3F - 2 / (0.1F + other->distance_squared);
            turn = kith_vec3_add(turn, kith_vec3_add(pace, kith_vec3_scale(towards, pull)));
        }
        kith_vec3 wanted = kith_vec3_add(birds.velocity[i], kith_vec3_scale(turn, 0.02F));
        birds.velocity[i] = kith_vec3_clamp_length(wanted, 4, 9);
    }
}

static void steer(void *index, kith_sim *sim)
{
    kith_index_neighbors(index, &Flying_query, "position", Sky_sight(sim), "velocity");
    Flying_each_parallel(sim, steer_run, index);
}

static float wrap(float place, float size)
{
    return place < 0 ? place + size : place >= size ? place - size : place;
}

KITH_BATCH(Boid, b, dt)
{
    for (int i = 0; i < b.count; i++) {
        b.position[i].x = wrap(b.position[i].x + b.Sky.wind.x * dt, b.Sky.size);
        b.position[i].z = wrap(b.position[i].z + b.Sky.wind.z * dt, b.Sky.size);
    }
}

void Resting_on_create(Resting self)
{
    Resting_set_position(self, Resting_perch(self));
    Resting_set_velocity(self, (kith_vec3){0, 0, 0});
    rested_emit_after(Resting_sim(self), Resting_entity(self), 15);
}

void Resting_on_rested(Resting self, kith_entity sender)
{
    (void)sender;
    Resting_set_velocity_x(self, 4);
    kith_detach_and_drop(Resting_sim(self), Resting_entity(self), &Resting_behavior);
}

static kith_vec3 anywhere(kith_sim *sim, float low, float high)
{
    float x = kith_lerp(low, high, kith_random_float(sim));
    float z = kith_lerp(low, high, kith_random_float(sim));
    return (kith_vec3){x, 0, z};
}

// The wind turns, and blows one bird onto a perch.
static void blow(void *sim, const kith_event *event)
{
    (void)event;
    Sky_set_wind(sim, anywhere(sim, -2, 2));
    Sky_set_gusts(sim, Sky_gusts(sim) + 1);
    kith_vec3 perch = anywhere(sim, 0, Sky_size(sim));
    KITH_ATTACH(sim, kith_first(sim, &Flying_query), Resting, KITH_WITH(perch, perch));
}

int main(int argc, char **argv)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "flock";
    def.workers = 2;
    kith_sim *sim = kith_sim_create(&def, NULL);
    EXPECT(sim && kith_register_schema(kith_sim_registry(sim), &flock_schema, NULL) == KITH_OK);
    kith_neighbors *index = kith_neighbors_create(sim);
    EXPECT(index);
    kith_add_named_system(sim, KITH_PHASE_UPDATE,
                          &(kith_system){"steer", steer, index, .before = {"Motion"}});
    kith_subscribe(sim, &gust_type, blow, sim);
    gust_emit_every(sim, KITH_NONE, 10);
    for (int i = 0; i < BIRDS; i++) {
        kith_vec3 position = anywhere(sim, 0, Sky_size(sim));
        kith_vec3 velocity = anywhere(sim, -6, 6);
        Bird_spawn(sim, (BirdInit){KITH_WITH(position, position), KITH_WITH(velocity, velocity)});
    }

    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 30;
    if (argc > 2) kith_start_profile(sim);
    for (long i = 0; i < steps; i++) EXPECT(kith_step(sim) == KITH_OK);
    int resting = BIRDS - kith_find_all(sim, &Flying_query, NULL, 0);
    printf("%d gusts, %d of %d birds resting\n", Sky_gusts(sim), resting, kith_entity_count(sim));
    EXPECT(Sky_gusts(sim) == steps / 10 && resting <= 2);
    if (argc > 2) {
        kith_arena *arena = kith_arena_create(NULL);
        EXPECT(arena && kith_write_trace(sim, argv[2]) == KITH_OK);
        fputs(kith_format_profile(sim, arena), stdout);
        kith_arena_destroy(arena);
    }
    kith_neighbors_destroy(index);
    kith_sim_destroy(sim);
    return 0;
}
