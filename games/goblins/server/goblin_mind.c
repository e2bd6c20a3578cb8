// Goblin AI: idling about the camp, hunting a player, and going home.
#include "server/world.h"

enum { STEPS_BETWEEN_LOOKS = 6 };

typedef struct goblin_turn {
    world *game;
    Goblin self;
    const GoblinFigures *kind;
    const HordeFigures *horde;
    float dt;
} goblin_turn;

static goblin_turn begin_turn(Goblin self, float dt)
{
    world *game = kith_sim_user(Goblin_sim(self));
    return (goblin_turn){game, self, goblin_figures(game->figures, Goblin_kind(self)),
                         &game->figures->horde, dt};
}

static void animate(Goblin self, Animation animation, float seconds)
{
    Goblin_set_animation(self, animation);
    Goblin_set_timer(self, seconds);
}

static void slide(const goblin_turn *turn, kith_vec3 velocity)
{
    float size = sqrtf(turn->kind->weight);
    Goblin_set_position(turn->self,
                        push_out(turn->game->land,
                                 along(Goblin_position(turn->self), velocity, turn->dt),
                                 turn->horde->radius * size, turn->horde->height * size, 0));
}

// True once it is there.
static bool head_for(const goblin_turn *turn, kith_vec3 place, float speed)
{
    kith_vec3 position = Goblin_position(turn->self);
    if (flat_distance(position, place) <= speed * turn->dt) return true;
    Goblin_set_yaw(turn->self, yaw_towards(position, place));
    slide(turn, kith_vec3_scale(flat_direction(position, place), speed));
    return false;
}

static bool is_prey(const world *game, kith_entity entity, PlayerView *prey)
{
    return Player_of(game->sim, entity, prey) && !Player_dead(*prey) && !Player_safe(*prey) &&
           !Player_god_mode(*prey) && !Player_travelling(*prey);
}

static kith_entity look_for_prey(const goblin_turn *turn)
{
    const crowd *players = &turn->game->players;
    kith_vec3 position = Goblin_position(turn->self);
    kith_entity nearest = KITH_NONE;
    float least = turn->kind->sight;
    grid_walk walk = walk_grid(&players->cells, position, least);
    for (int i; next_in_grid(&walk, &i);) {
        PlayerView prey;
        float distance = flat_distance(position, players->bodies[i].feet);
        if (distance > least || !is_prey(turn->game, players->bodies[i].entity, &prey)) continue;
        least = distance;
        nearest = players->bodies[i].entity;
    }
    return nearest;
}

static void hunt(Goblin self, kith_entity prey)
{
    Goblin_set_temper(self, Temper_aggro);
    Goblin_set_target(self, prey);
}

static void idle(const goblin_turn *turn)
{
    Goblin self = turn->self;
    kith_sim *sim = turn->game->sim;
    if ((kith_step_count(sim) + Goblin_rank(self) + Goblin_camp(self)) % STEPS_BETWEEN_LOOKS == 0) {
        kith_entity prey = look_for_prey(turn);
        if (prey) {
            hunt(self, prey);
            return;
        }
    }
    bool due = Goblin_timer(self) <= 0;
    if (Goblin_animation(self) == Animation_walk) {
        if (head_for(turn, Goblin_stroll(self), turn->horde->wander_speed) || due)
            animate(self, Animation_stand,
                    turn->horde->wander_seconds * (0.5F + kith_random_float(sim)));
    } else if (due) {
        kith_vec3 way = heading(kith_random_float(sim) * 2 * KITH_PI, 0);
        Goblin_set_stroll(self, along(Goblin_home(self), way, turn->horde->wander_speed * 2));
        animate(self, Animation_walk, turn->horde->wander_seconds);
    }
}

static void go_home(const goblin_turn *turn)
{
    Goblin self = turn->self;
    if (!head_for(turn, Goblin_home(self), turn->kind->speed) && Goblin_timer(self) > 0) return;
    Goblin_set_position(self, Goblin_home(self));
    Goblin_set_health(self, Goblin_full_health(self));
    Goblin_set_temper(self, Temper_idle);
    animate(self, Animation_stand, turn->horde->wander_seconds);
}

static void attack(const goblin_turn *turn, PlayerView prey)
{
    Goblin self = turn->self;
    const Figures *figures = turn->game->figures;
    kith_vec3 position = Goblin_position(self), goal = Player_position(prey);
    GoblinKind kind = Goblin_kind(self);
    if (kind == GoblinKind_slinger || kind == GoblinKind_hexer) {
        ProjectileKind thrown =
            kind == GoblinKind_slinger ? ProjectileKind_goblin_rock : ProjectileKind_hex_bolt;
        const ProjectileFigures *shot = projectile_figures(figures, thrown);
        kith_vec3 hand = raised(position, turn->horde->height * sqrtf(turn->kind->weight) * 0.8F);
        kith_vec3 line = kith_vec3_subtract(raised(goal, figures->player.height / 2), hand);
        float flight = fmaxf(kith_vec3_length(line) / shot->speed, turn->dt);
        launch(turn->game, Goblin_entity(self), thrown, hand,
               raised(kith_vec3_scale(line, 1 / flight), shot->gravity * flight / 2),
               shot->damage * Goblin_strength(self));
    } else if (kith_vec3_distance(position, goal) <=
               turn->kind->attack_range + turn->horde->lunge) {
        struck_emit(turn->game->sim, Player_entity(prey),
                    (struck_event){turn->kind->damage * Goblin_strength(self), position,
                                   turn->horde->knockback * turn->kind->weight,
                                   Goblin_entity(self)});
    }
    Goblin_set_cooldown(self, turn->kind->cooldown);
    animate(self, Animation_strike, turn->horde->strike_seconds);
}

// Keeps a pack from standing in one spot.
static void make_room(const goblin_turn *turn)
{
    const crowd *pack = &turn->game->goblins;
    kith_vec3 position = Goblin_position(turn->self);
    float radius = turn->horde->radius * sqrtf(turn->kind->weight);
    grid_walk walk = walk_grid(&pack->cells, position, radius);
    for (int i; next_in_grid(&walk, &i);) {
        const body *other = &pack->bodies[i];
        if (other->entity == Goblin_entity(turn->self) ||
            flat_distance(position, other->feet) >= radius + other->radius)
            continue;
        slide(turn, kith_vec3_scale(flat_direction(other->feet, position), turn->kind->speed / 2));
        return;
    }
}

static void fight(const goblin_turn *turn)
{
    Goblin self = turn->self;
    kith_vec3 position = Goblin_position(self);
    PlayerView prey;
    if (!is_prey(turn->game, Goblin_target(self), &prey) ||
        flat_distance(position, Goblin_home(self)) > turn->horde->leash) {
        Goblin_set_temper(self, Temper_return);
        Goblin_set_target(self, KITH_NONE);
        animate(self, Animation_run, turn->horde->return_seconds);
        return;
    }
    kith_vec3 goal = Player_position(prey);
    Goblin_set_yaw(self, yaw_towards(position, goal));
    if (Goblin_animation(self) == Animation_windup) {
        if (Goblin_timer(self) <= 0) attack(turn, prey);
        return;
    }
    if (flat_distance(position, goal) > turn->kind->attack_range) {
        head_for(turn, goal, turn->kind->speed);
        Goblin_set_animation(self, Animation_run);
    } else if (Goblin_cooldown(self) <= 0) {
        animate(self, Animation_windup, turn->kind->windup);
    } else {
        Goblin_set_animation(self, Animation_stand);
    }
    make_room(turn);
}

void Goblin_on_update(Goblin self, float dt)
{
    const goblin_turn turn = begin_turn(self, dt);
    if (Goblin_timer(self) > 0) Goblin_set_timer(self, Goblin_timer(self) - dt);
    if (Goblin_cooldown(self) > 0) Goblin_set_cooldown(self, Goblin_cooldown(self) - dt);
    kith_vec3 shove = Goblin_shove(self);
    if (kith_vec3_dot(shove, shove) > 0.01F) {
        slide(&turn, shove);
        Goblin_set_shove(self, kith_vec3_scale(shove, fmaxf(1 - turn.horde->friction * dt, 0)));
    }
    Animation animation = Goblin_animation(self);
    if (animation == Animation_stagger || animation == Animation_strike) {
        if (Goblin_timer(self) > 0) return;
        Goblin_set_animation(self, Animation_stand);
    }
    switch (Goblin_temper(self)) {
    case Temper_idle: idle(&turn); break;
    case Temper_aggro: fight(&turn); break;
    case Temper_return: go_home(&turn); break;
    }
}

static void kill_goblin(world *game, Goblin self)
{
    if (Goblin_camp(self) >= 0) {
        site *camp = &game->sites[Goblin_camp(self)];
        camp->living &= ~(1U << Goblin_rank(self));
        camp->ready_at = steps_from_now(game, game->figures->horde.respawn_seconds);
    }
    drop_goblin_loot(game, Goblin_kind(self), Goblin_position(self));
    ease_pressure(game, game->figures->emberwake.per_kill);
    game->kills++;
    kith_despawn(game->sim, Goblin_entity(self));
}

void Goblin_on_struck(Goblin self, kith_entity sender, const struck_event *event)
{
    (void)sender;
    const goblin_turn turn = begin_turn(self, 0);
    kith_vec3 position = Goblin_position(self);
    float health = Goblin_health(self) - event->damage;
    show_impact(turn.game, Goblin_entity(self),
                raised(position, turn.horde->height * sqrtf(turn.kind->weight) * 0.7F),
                event->damage, health > 0 ? Outcome_wound : Outcome_death);
    if (health <= 0) {
        kill_goblin(turn.game, self);
        return;
    }
    Goblin_set_health(self, health);
    Goblin_set_shove(self, kith_vec3_scale(flat_direction(event->from, position),
                                           event->knockback / turn.kind->weight));
    if (Goblin_temper(self) == Temper_return) return;
    if (Goblin_temper(self) == Temper_idle) hunt(self, event->attacker);
    if (event->damage >= turn.horde->poise * turn.kind->weight)
        animate(self, Animation_stagger, turn.horde->stagger_seconds);
}

void Goblin_on_parried(Goblin self, kith_entity sender)
{
    (void)sender;
    animate(self, Animation_stagger, 2 * begin_turn(self, 0).horde->stagger_seconds);
}
