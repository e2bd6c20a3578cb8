// Finding what an attack hits: the sword's arc, and projectiles with their splash.
#include "server/world.h"

static void empty_crowd(crowd *creatures, const zone *land)
{
    creatures->count = 0;
    clear_grid(&creatures->cells, land->size);
}

static void join_crowd(crowd *creatures, body member)
{
    if (creatures->count == creatures->capacity) {
        creatures->capacity = 2 * creatures->capacity + 64;
        creatures->bodies = need(
            realloc(creatures->bodies, sizeof *creatures->bodies * (size_t)creatures->capacity));
    }
    add_to_grid(&creatures->cells, creatures->count, member.feet, member.radius);
    creatures->bodies[creatures->count++] = member;
}

void free_crowd(crowd *creatures)
{
    free(creatures->bodies);
    free_grid(&creatures->cells);
}

void gather_crowds(world *game)
{
    const Figures *figures = game->figures;
    empty_crowd(&game->players, game->land);
    empty_crowd(&game->goblins, game->land);
    for (kith_entity entity = kith_first(game->sim, NULL); entity;
         entity = kith_next(game->sim, NULL, entity)) {
        GoblinView goblin;
        PlayerView player;
        if (Goblin_of(game->sim, entity, &goblin)) {
            float size = goblin_size(figures, Goblin_kind(goblin));
            join_crowd(&game->goblins,
                       (body){entity, Goblin_position(goblin), figures->horde.radius * size,
                              figures->horde.height * size});
        } else if (Player_of(game->sim, entity, &player) && !Player_dead(player)) {
            join_crowd(&game->players, (body){entity, Player_position(player),
                                              figures->player.radius, figures->player.height});
        }
    }
}

static void swing_sword(world *game, Player player)
{
    const CombatFigures *combat = &game->figures->combat;
    kith_vec3 feet = Player_position(player);
    const struck_event blow = {combat->sword_damage * skill_bonus(game, player, Skill_blades), feet,
                               combat->sword_knockback, Player_entity(player)};
    bool hit = false;
    grid_walk walk = walk_grid(&game->goblins.cells, feet, combat->sword_range);
    for (int i; next_in_grid(&walk, &i);) {
        const body *goblin = &game->goblins.bodies[i];
        float distance = kith_vec3_distance(feet, goblin->feet) - goblin->radius;
        if (distance > combat->sword_range || !kith_alive(game->sim, goblin->entity) ||
            (distance > 0 &&
             !within_arc(feet, Player_yaw(player), combat->sword_arc, goblin->feet)))
            continue;
        struck_emit(game->sim, goblin->entity, blow);
        hit = true;
    }
    if (hit) practise(game, player, Skill_blades);
}

kith_entity launch(world *game, kith_entity shooter, ProjectileKind kind, kith_vec3 from,
                   kith_vec3 velocity, float damage)
{
    return Projectile_spawn(
        game->sim,
        (ProjectileInit){KITH_WITH(kind, kind), KITH_WITH(position, from),
                         KITH_WITH(velocity, velocity), KITH_WITH(damage, damage),
                         KITH_WITH(shooter, shooter),
                         KITH_WITH(ttl, projectile_figures(game->figures, kind)->lifetime)});
}

void release_attack(world *game, Player player, release attack)
{
    const Figures *figures = game->figures;
    Weapon weapon = Player_weapon(player);
    if (weapon == Weapon_sword) {
        swing_sword(game, player);
        return;
    }
    ProjectileKind kind = weapon == Weapon_bow          ? ProjectileKind_arrow
                          : weapon == Weapon_fire_staff ? ProjectileKind_fireball
                                                        : ProjectileKind_rift_burst;
    const ProjectileFigures *shot = projectile_figures(figures, kind);
    Skill skill = weapon_figures(figures, weapon)->skill;
    float power = figures->combat.weakest_draw + (1 - figures->combat.weakest_draw) * attack.draw;
    kith_entity entity = launch(
        game, Player_entity(player), kind,
        raised(Player_position(player), figures->player.hand_height),
        kith_vec3_scale(heading(Player_yaw(player), Player_pitch(player)), shot->speed * power),
        shot->damage * power * skill_bonus(game, player, skill));
    Projectile launched;
    if (Projectile_edit(game->sim, entity, &launched)) Projectile_set_draw(launched, attack.draw);
    practise(game, player, skill);
}

// From a point to the capsule's surface; below zero inside it.
static float distance_to(const body *target, kith_vec3 point)
{
    float half = fmaxf(target->height / 2 - target->radius, 0);
    float middle = target->feet.y + target->height / 2;
    kith_vec3 spine = {target->feet.x, clamp(point.y, middle - half, middle + half),
                       target->feet.z};
    return kith_vec3_distance(point, spine) - target->radius;
}

// As sweep_zone does: each advance is no longer than the gap, so no speed can jump the target.
static float sweep_body(const body *target, kith_vec3 from, kith_vec3 move, float radius)
{
    float length = kith_vec3_length(move);
    for (float fraction = 0; fraction <= 1;) {
        float gap = distance_to(target, along(from, move, fraction)) - radius;
        if (gap < 0.01F) return fraction;
        if (gap > length) break;
        fraction += gap / length;
    }
    return 2;
}

static void burst(world *game, Projectile self, const crowd *targets, kith_entity hit, kith_vec3 at)
{
    const ProjectileFigures *shot = projectile_figures(game->figures, Projectile_kind(self));
    kith_entity shooter = Projectile_shooter(self);
    // A parry turns a shot aside, but does not reach whoever threw it.
    struck_event blow = {.damage = Projectile_damage(self),
                         .from = along(at, kith_vec3_normalize(Projectile_velocity(self)), -2),
                         .knockback = shot->knockback,
                         .attacker = targets == &game->goblins ? shooter : KITH_NONE};
    if (hit) struck_emit(game->sim, hit, blow);
    blow.damage *= game->figures->combat.splash_share;
    blow.from = at;
    grid_walk walk = walk_grid(&targets->cells, at, shot->splash);
    for (int i; shot->splash > 0 && next_in_grid(&walk, &i);)
        if (targets->bodies[i].entity != hit &&
            distance_to(&targets->bodies[i], at) <= shot->splash)
            struck_emit(game->sim, targets->bodies[i].entity, blow);
    if (shot->splash > 0 || !hit)
        show_impact(game, Projectile_entity(self), at, (float)Projectile_kind(self),
                    shot->splash > 0 ? Outcome_burst : Outcome_miss);
    kith_despawn(game->sim, Projectile_entity(self));
}

void Projectile_on_update(Projectile self, float dt)
{
    world *game = kith_sim_user(Projectile_sim(self));
    const ProjectileFigures *shot = projectile_figures(game->figures, Projectile_kind(self));
    const crowd *targets =
        Projectile_kind(self) >= ProjectileKind_goblin_rock ? &game->players : &game->goblins;
    kith_vec3 from = Projectile_position(self), velocity = Projectile_velocity(self);
    kith_vec3 move = raised(kith_vec3_scale(velocity, dt), -shot->gravity * dt * dt / 2);
    float first = sweep_zone(game->land, from, kith_vec3_add(from, move), shot->radius);
    kith_entity hit = KITH_NONE;
    grid_walk walk = walk_grid(&targets->cells, from, kith_vec3_length(move) + shot->radius);
    for (int i; next_in_grid(&walk, &i);) {
        float fraction = sweep_body(&targets->bodies[i], from, move, shot->radius);
        if (fraction >= first) continue;
        first = fraction;
        hit = targets->bodies[i].entity;
    }
    if (first <= 1) {
        burst(game, self, targets, hit, along(from, move, first));
        return;
    }
    Projectile_set_position(self, kith_vec3_add(from, move));
    Projectile_set_velocity(self, raised(velocity, -shot->gravity * dt));
    kith_update_behaviors(game->sim, Projectile_entity(self));
}
