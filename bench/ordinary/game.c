#include "game.h"

#include "measure.h"
#include "ordinary.kith.h"

#include <kith/scene.h>

#include <stdio.h>

enum { LATENESS = RESIMULATED_STEPS - 1, STEPS_TO_FILL_THE_AIR = 24 };

void check(const kith_sim *sim, kith_status status)
{
    require(status == KITH_OK, kith_last_error(sim)->message);
}

void drain_uploads(kith_sim *sim)
{
    while (kith_next_upload(sim)) continue;
}

static void populate(kith_sim *sim, int size)
{
    static const char *const enemy[] = {"enemy"};
    uint64_t seed = 1;
    kith_entity last = KITH_NONE;
    for (int i = 0; i < size; i++) {
        creature one;
        char name[32];
        make_creatures(&seed, &one, 1);
        snprintf(name, sizeof name, "thing %d", i);
        if (i % 10 < 4)
            Scenery_spawn(sim, (SceneryInit){KITH_WITH(position, one.position),
                                             KITH_WITH(displayName, name)});
        else if (i % 10 < 8)
            last = Mob_spawn(
                sim, (MobInit){KITH_WITH(position, one.position), KITH_WITH(velocity, one.velocity),
                               KITH_WITH(hp, one.hp), KITH_WITH(rate, one.rate),
                               KITH_WITH(fighting, one.fighting), KITH_WITH(displayName, name),
                               KITH_WITH(reload, random_below(&seed, 80)), KITH_WITH(ally, last),
                               KITH_WITH(tags, {enemy, 1})});
        else if (i % 10 < 9)
            Weapon_spawn(sim,
                         (WeaponInit){KITH_WITH(parentID, last), KITH_WITH(displayName, "sword")});
    }
    check(sim, kith_last_error(sim)->code);
}

game open_game(int size)
{
    static const kith_action_def aim = {.name = "aim", .type = KITH_ACTION_ANALOG};
    static const kith_class pad = {.name = "Pad", .actions = &aim, .action_count = 1};
    kith_sim_def def = kith_default_sim_def();
    def.name = "g";
    kith_sim *sim = kith_sim_create(&def, NULL);
    require(sim != NULL, "cannot make a simulation");
    check(sim, kith_register_schema(kith_sim_registry(sim), &ordinary_schema, NULL));
    kith_spawn_class(sim, &pad, NULL, NULL);
    check(sim, kith_add_scene(sim));
    populate(sim, size);
    for (int i = 0; i < STEPS_TO_FILL_THE_AIR; i++) step_sim(sim);
    return (game){.sim = sim};
}

void close_game(game *played)
{
    kith_session_destroy(played->session);
    kith_sim_destroy(played->sim);
}

void start_session(game *played)
{
    played->session = kith_session_create(played->sim, NULL);
    require(played->session != NULL, kith_last_error(played->sim)->message);
    played->first_step = kith_step_count(played->sim);
    while (played->frame < 10) play_frame(played);
}

void play_frame(void *played)
{
    game *self = played;
    int64_t step = self->first_step + self->frame;
    kith_input input = {{0}};
    check(self->sim, kith_session_add_input(self->session, 0, step, &input));
    if (self->frame >= LATENESS) {
        input.actions[0] = (float)(self->frame * 7 % 16 + 1) / 16;
        check(self->sim, kith_session_add_input(self->session, 1, step - LATENESS, &input));
    }
    check(self->sim, kith_session_advance(self->session));
    require(self->frame++ < LATENESS ||
                kith_session_progress_of(self->session).steps_repeated == LATENESS,
            "a frame was not rolled back");
    drain_uploads(self->sim);
}
