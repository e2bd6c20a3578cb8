// The ship, the invaders and their projectiles.
#include "invaders.h"

#include <math.h>

kith_entity launch(kith_sim *sim, const char *name, const char *domain, kith_vec2 place,
                   kith_vec2 velocity)
{
    int32_t number = domain ? kith_domain_allocate(sim, domain) : -1;
    if (domain && number < 0) return KITH_NONE;
    return kith_arcade_spawn_with(
        sim, name,
        (kith_arcade_overrides){KITH_WITH(id, number), KITH_WITH(center, place),
                                KITH_WITH(velocity, {velocity.x, velocity.y})});
}

kith_vec2 centre_of(kith_sim *sim, kith_entity entity)
{
    kith_ArcadeView view;
    return kith_Arcade_of(sim, entity, &view) ? kith_Arcade_transform(view).center
                                              : (kith_vec2){400, 550};
}

void Ship_on_update(Ship self, float dt)
{
    kith_sim *sim = Ship_sim(self);
    Kinematic motion = Ship_kinematic(self);
    motion.velocity.vx +=
        (330 * kith_action(sim, Ship_seat(self), "steer") - motion.velocity.vx) * 18 * dt;
    Ship_set_kinematic(self, motion);
    if (Ship_boost(self) > 0) Ship_set_boost(self, Ship_boost(self) - 1);
    if (Ship_reload(self) > 0) Ship_set_reload(self, Ship_reload(self) - 1);
    if (Ship_reload(self) > 0 || kith_action(sim, Ship_seat(self), "fire") == 0) return;

    kith_vec2 nose = {Ship_transform(self).center.x, Ship_transform(self).center.y - 18};
    int spread = Ship_boost(self) > 0;
    for (int i = -spread; i <= spread; i++)
        launch(sim, "shot", "shots", nose, (kith_vec2){110.0F * (float)i, -560});
    Ship_set_reload(self, 22);
    Ship_emit_cue(self, KITH_NONE, (cue_event){Cue_shoot});
}

void Ship_on_collided(Ship self, kith_entity sender, const collided_event *event)
{
    (void)sender;
    kith_sim *sim = Ship_sim(self);
    if (kith_has_tag(sim, event->other, "gift")) {
        Ship_set_boost(self, 600);
        Ship_emit_cue(self, KITH_NONE, (cue_event){Cue_power});
        kith_despawn(sim, event->other);
        return;
    }
    for (int i = -2; i <= 2; i++)
        launch(sim, "burst", NULL, Ship_transform(self).center, (kith_vec2){90.0F * (float)i, -80});
    Ship_emit_ship_lost(self, KITH_NONE);
    kith_despawn(sim, Ship_entity(self));
}

void Target_on_collided(Target self, kith_entity sender, const collided_event *event)
{
    (void)sender;
    (void)event;
    kith_sim *sim = Target_sim(self);
    kith_entity entity = Target_entity(self);
    kith_vec2 place = centre_of(sim, entity);
    InvaderView invader;
    bool barge = !Invader_of(sim, entity, &invader);
    int32_t points = Target_points(self) * (!barge && Invader_diving(invader) ? 3 : 1);
    launch(sim, "burst", NULL, place, (kith_vec2){0, 0});
    if (barge) launch(sim, "gift", NULL, place, (kith_vec2){0, 40});
    Target_emit_cue(self, KITH_NONE, (cue_event){barge ? Cue_bonus : Cue_pop});
    Target_emit_scored(self, KITH_NONE, (scored_event){points});
    kith_despawn(sim, entity);
}

void Invader_on_dive(Invader self)
{
    Invader_set_diving(self, true);
}

void Invader_on_update(Invader self, float dt)
{
    kith_sim *sim = Invader_sim(self);
    Kinematic motion = Invader_kinematic(self);
    Transform2D transform = Invader_transform(self);
    DirectorView director;
    if (!find_director(sim, &director)) return;
    if (Invader_diving(self)) {
        float away = centre_of(sim, kith_arcade_first(sim, "ship")).x - transform.center.x;
        motion.velocity.vx +=
            (fminf(fmaxf(away * 2.5F, -260), 260) - motion.velocity.vx * 0.6F) * dt;
        motion.velocity.vy =
            Director_phase(director) == Phase_playing || transform.center.y > 60 ? 170 : 0;
        transform.rotation_deg = -motion.velocity.vx / 6;
        if (transform.center.y > 620) transform.center.y = -20;
        Invader_set_transform(self, transform);
    } else {
        motion.velocity = (kith_Velocity2D){Director_march(director).x, Director_march(director).y};
    }
    Invader_set_kinematic(self, motion);
}

void Brittle_on_collided(Brittle self, kith_entity sender, const collided_event *event)
{
    (void)sender;
    (void)event;
    kith_sim *sim = Brittle_sim(self);
    if (kith_has_tag(sim, Brittle_entity(self), "brick"))
        Brittle_emit_cue(self, KITH_NONE, (cue_event){Cue_crumble});
    kith_despawn(sim, Brittle_entity(self));
}
