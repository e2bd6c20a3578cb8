// The player and the enemies.
#include "rules.h"

#include <kith/level.h>
#include <kith/picking.h>

// Aims at the nearest enemy in roughly that direction, so that a keyboard can aim.
static kith_vec3 assist_aim(kith_sim *sim, kith_vec3 from, kith_vec3 way)
{
    enum { MAX_ENEMIES = 32 };
    kith_entity enemies[MAX_ENEMIES];
    int count = kith_find_in_radius(sim, from, 14, &(kith_space_filter){.tag = "enemy"}, enemies,
                                    MAX_ENEMIES);
    kith_vec3 best = way;
    float nearest = 99;
    for (int i = 0; i < count && i < MAX_ENEMIES; i++) {
        kith_vec3 to = kith_vec3_subtract(kith_world_position(sim, enemies[i]), from);
        if (kith_vec3_dot(kith_vec3_normalize(to), way) < 0.88F || kith_vec3_length(to) > nearest)
            continue;
        nearest = kith_vec3_length(to);
        best = kith_vec3_normalize(to);
    }
    return best;
}

static kith_vec3 stick(Pilot self, const char *x, const char *z)
{
    kith_sim *sim = Pilot_sim(self);
    kith_vec3 tilt = {kith_action(sim, Pilot_seat(self), x), 0,
                      kith_action(sim, Pilot_seat(self), z)};
    return kith_vec3_length(tilt) > 1 ? kith_vec3_normalize(tilt) : tilt;
}

static void shoot(Pilot self, kith_vec3 walk)
{
    kith_sim *sim = Pilot_sim(self);
    kith_vec3 aim = kith_vec3_add(stick(self, "aim_x", "aim_z"), stick(self, "point_x", "point_z"));
    bool aiming = kith_vec3_length(aim) > 0.3F;
    if (aiming || kith_vec3_length(walk) > 0.1F)
        Pilot_set_facing(self, kith_vec3_normalize(aiming ? aim : walk));
    if (Pilot_reload(self) > 0) Pilot_set_reload(self, Pilot_reload(self) - 1);
    if (Pilot_reload(self) > 0 || !(aiming || kith_action(sim, Pilot_seat(self), "fire") > 0))
        return;

    kith_vec3 way = assist_aim(sim, Pilot_position(self), Pilot_facing(self));
    kith_vec3 muzzle = kith_vec3_add(Pilot_position(self), kith_vec3_scale(way, 0.75F));
    fire_shot(sim, muzzle, way, false);
    Pilot_set_reload(self, 11);
    Pilot_emit_noise(self, KITH_NONE, (noise_event){Noise_shot, muzzle});
}

void Pilot_on_update(Pilot self, float dt)
{
    kith_sim *sim = Pilot_sim(self);
    bool able = Pilot_hp(self) > 0 && !Pilot_escaped(self);
    kith_vec3 walk = able ? stick(self, "move_x", "move_z") : (kith_vec3){0, 0, 0};
    kith_vec3 change = kith_vec3_subtract(kith_vec3_scale(walk, 6), Pilot_walk(self));
    Pilot_set_walk(self, kith_vec3_add(Pilot_walk(self), kith_vec3_scale(change, 12 * dt)));
    if (able && kith_action_pressed(sim, Pilot_seat(self), "jump") && Pilot_jump(self, 7.5F))
        Pilot_emit_noise(self, KITH_NONE, (noise_event){Noise_jump, Pilot_position(self)});
    if (Pilot_position(self).y < -20) strike(sim, Pilot_entity(self), 1000);
    if (able) shoot(self, walk);
}

void Pilot_on_move_to(Pilot self, kith_vec3 place)
{
    Pilot_set_position(self, place);
}

void Pilot_on_trigger_entered(Pilot self, kith_entity sender, const trigger_entered_event *event)
{
    (void)sender;
    kith_sim *sim = Pilot_sim(self);
    MedkitView medkit;
    ExitView exit;
    if (Medkit_of(sim, event->other, &medkit)) {
        int32_t healed = Pilot_hp(self) + Medkit_heals(medkit);
        Pilot_set_hp(self, healed < 100 ? healed : 100);
        Pilot_emit_noise(self, KITH_NONE, (noise_event){Noise_pickup, Pilot_position(self)});
        kith_despawn(sim, event->other);
    } else if (Exit_of(sim, event->other, &exit)) {
        Pilot_set_escaped(self, !*Exit_level(exit));
        Pilot_emit_noise(self, KITH_NONE, (noise_event){Noise_portal, Pilot_position(self)});
        if (Pilot_escaped(self)) return;
        // The first player's hero is carried into the next level, whoever reached the exit. The
        // others join it there.
        kith_entity first = find_player(sim);
        PilotView leader;
        if (Pilot_of(sim, first, &leader)) Pilot_move_to(leader, Exit_arrival(exit));
        kith_entering_def entering = kith_default_entering_def();
        entering.carry = &first;
        entering.carry_count = 1;
        kith_change_level(sim, Exit_level(exit), &entering);
    }
}

// The nearest hero. None once there is no one left to hunt.
static kith_entity find_prey(kith_sim *sim, kith_entity hunter)
{
    kith_entity heroes[KITH_MAX_PLAYERS];
    kith_entity prey = KITH_NONE;
    float nearest = 0;
    for (int i = 0, count = find_heroes(sim, heroes); i < count; i++) {
        PilotView pilot;
        if (!Pilot_of(sim, heroes[i], &pilot) || Pilot_hp(pilot) <= 0 || Pilot_escaped(pilot))
            continue;
        float distance =
            kith_vec3_distance(Pilot_position(pilot), kith_world_position(sim, hunter));
        if (prey && distance >= nearest) continue;
        prey = heroes[i];
        nearest = distance;
    }
    return prey;
}

void Chaser_on_update(Chaser self, float dt)
{
    (void)dt;
    kith_sim *sim = Chaser_sim(self);
    kith_entity prey = find_prey(sim, Chaser_entity(self));
    BodyView body;
    if (!Body_of(sim, Chaser_entity(self), &body)) return;
    if (Body_position(body).y < -20) strike(sim, Chaser_entity(self), 1000);
    if (!prey) return;
    kith_vec3 wish =
        kith_vec3_scale(level_way(Body_position(body), kith_world_position(sim, prey)), 4);
    kith_vec3 change = kith_vec3_subtract(wish, Body_velocity(body));
    change.y = 0;
    Body_apply_force(body, kith_vec3_scale(change, Chaser_push(self)));
}

void Chaser_on_contact_began(Chaser self, kith_entity sender, const contact_began_event *event)
{
    kith_sim *sim = Chaser_sim(self);
    BodyView body;
    if (!Player_of(sim, event->other, NULL) || !Body_of(sim, sender, &body)) return;
    strike(sim, event->other, 20);
    Body_apply_impulse(body, kith_vec3_scale(event->normal, 7 * Body_mass(body)));
}

void Patrol_on_update(Patrol self, float dt)
{
    float angle = Patrol_angle(self) + dt * 1.6F / Patrol_radius(self);
    kith_vec3 around = {kith_cos(angle), 0, kith_sin(angle)};
    Patrol_set_angle(self, angle);
    Patrol_set_position(
        self, kith_vec3_add(Patrol_centre(self), kith_vec3_scale(around, Patrol_radius(self))));
}

void Turret_on_update(Turret self, float dt)
{
    (void)dt;
    kith_sim *sim = Turret_sim(self);
    kith_entity prey = find_prey(sim, Turret_entity(self));
    if (!prey) return;
    kith_vec3 place = kith_world_position(sim, Turret_entity(self));
    kith_vec3 way = kith_vec3_normalize(kith_vec3_subtract(kith_world_position(sim, prey), place));
    Turret_set_rotation(self, kith_look_at((kith_vec3){0, 0, 0}, way, (kith_vec3){0, 1, 0}));
    Turret_set_reload(self, Turret_reload(self) - 1);
    if (Turret_reload(self) > 0) return;

    Turret_set_reload(self, kith_random_int(sim, 60, 110));
    kith_vec3 muzzle = kith_vec3_add(place, kith_vec3_scale(way, 1.3F));
    kith_hit hit;
    if (!kith_pick(sim, (kith_ray){muzzle, way, 30}, NULL, &hit) ||
        (hit.entity != prey && kith_parent(sim, hit.entity) != prey))
        return;
    fire_shot(sim, muzzle, way, true);
    Turret_emit_noise(self, KITH_NONE, (noise_event){Noise_enemy_shot, muzzle});
}

void Nest_on_update(Nest self, float dt)
{
    (void)dt;
    kith_sim *sim = Nest_sim(self);
    Nest_set_wait(self, Nest_wait(self) - 1);
    if (Nest_wait(self) > 0) return;
    Nest_set_wait(self, kith_random_int(sim, 180, 300));
    if (kith_find_all(sim, &(kith_query){.behavior = &Chaser_behavior}, NULL, 0) >= 6) return;
    kith_vec3 place = kith_world_position(sim, Nest_entity(self));
    kith_value above = KITH_LIST(kith_value_real(place.x), kith_value_real(place.y + 2),
                                 kith_value_real(place.z + 0.6));
    kith_spawn(sim, "Roller", KITH_MAP(KITH_KEY("position", above)));
}
