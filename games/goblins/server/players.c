// A player's entity: entering the zone, moving, being hurt and dying.
#include "server/world.h"

enum { SKILL_COUNT = Skill_gathering + 1 };

#define ARRIVAL_GAP 2.5F

static void revive(world *game, Player self)
{
    const PlayerFigures *figures = &game->figures->player;
    object_list spawns = game->land->by_prefab[Prefab_player_spawn];
    kith_vec3 place = {0};
    if (spawns.count) {
        const zone_object *spawn = spawns.items[kith_random_int(game->sim, 0, spawns.count - 1)];
        place = object_position(spawn);
        Player_set_yaw(self, wrap_angle(spawn->place.yaw));
    }
    place = along(place, heading(kith_random_float(game->sim) * 2 * KITH_PI, 0), 1.5F);
    Player_set_position(self, place);
    Player_set_velocity(self, (kith_vec3){0});
    Player_set_health(self, figures->health);
    Player_set_stamina(self, figures->stamina);
    Player_set_mana(self, figures->mana);
    Player_set_dead(self, false);
}

// In front of the object, and facing away from it.
static void arrive_at(const world *game, Player self, const char *id)
{
    const zone_object *object = find_object(game->land, id);
    if (!object) {
        if (*id) log_line(game, "a portal leads to \"%s\", which %s lacks", id, game->name);
        return;
    }
    Player_set_position(self, along(object_position(object), heading(object->place.yaw, 0),
                                    object_radius(object) + ARRIVAL_GAP));
    Player_set_yaw(self, wrap_angle(object->place.yaw));
}

static void restore_character(world *game, Player self, const Character *stored)
{
    Mastery skills[SKILL_COUNT];
    for (int i = 0; i < SKILL_COUNT; i++) skills[i] = (Mastery){(Skill)i, 1, 0};
    for (int i = 0; i < stored->skills.count; i++)
        skills[stored->skills.items[i].skill] = stored->skills.items[i];
    Player_set_skills(self, (MasteryList){skills, SKILL_COUNT});
    Player_set_inventory(self, stored->inventory);
    Player_set_quests(self, stored->quests);
    count_quest_items(game, self, false);
    revive(game, self);
    if (stored->health <= 0) return;
    Player_set_health(self, fminf(stored->health, Player_full_health(self)));
    // A character whose own zone is not running starts here as a new player would.
    if (!same(stored->zone, game->name)) return;
    if (stored->travelling) {
        arrive_at(game, self, stored->arrival);
        return;
    }
    Player_set_position(self, stored->position);
    Player_set_yaw(self, stored->yaw);
}

void welcome(world *game, const kith_player_info *info)
{
    tell(game, info->player, &FiguresNews_type, &(FiguresNews){game->figures_text});
    send_zone(game, info);
    tell(game, info->player, &EmberNews_type, &(EmberNews){game->told_percent});
    object_list nodes = game->land->by_prefab[Prefab_resource_node];
    for (int i = 0; i < nodes.count; i++) {
        int64_t wait =
            game->sites[nodes.items[i] - game->land->objects].ready_at - kith_step_count(game->sim);
        if (wait > 0)
            tell(game, info->player, &NodeNews_type,
                 &(NodeNews){nodes.items[i]->place.id, (float)wait / TICKS_PER_SECOND});
    }
}

Player spawn_player(world *game, const kith_player_info *info, const char *name,
                    const Character *stored)
{
    const Character newcomer = {.inventory = game->figures->player.kit};
    kith_entity entity =
        Player_spawn(game->sim, (PlayerInit){KITH_WITH(nickname, name),
                                             KITH_WITH(full_health, game->figures->player.health),
                                             KITH_WITH(administrator, info->administrator),
                                             KITH_WITH(connection, (int64_t)info->player)});
    Player self;
    if (!Player_edit(game->sim, entity, &self)) need(NULL);
    restore_character(game, self, stored ? stored : &newcomer);
    return self;
}

void on_move(void *user, const kith_move *move)
{
    world *game = user;
    Player self;
    if (!Player_edit(move->sim, move->entity, &self)) return;
    Controls input = *(const Controls *)move->input;
    if (move->missing)
        input = (Controls){
            .yaw = Player_yaw(self), .pitch = Player_pitch(self), .weapon = Player_weapon(self)};
    release attack = advance_player(game->figures, game->land, self, &input, move->dt);
    if (attack.happened) release_attack(game, self, attack);
}

float skill_bonus(const world *game, Player player, Skill skill)
{
    int level = Player_skills(player).items[skill].level;
    return 1 + (float)(level - 1) * game->figures->combat.bonus_per_level;
}

void practise(world *game, Player player, Skill skill)
{
    const CombatFigures *combat = &game->figures->combat;
    Mastery skills[SKILL_COUNT];
    memcpy(skills, Player_skills(player).items, sizeof skills);
    Mastery *used = &skills[skill];
    if (used->level >= combat->top_level) return;
    if (++used->uses >= (int64_t)used->level * combat->uses_per_level) {
        *used = (Mastery){skill, used->level + 1, 0};
        notify(game, player, false, "Your %s skill rises to %d", Skill_type.choices[skill],
               used->level);
        Player_set_unsaved(player, true);
    }
    Player_set_skills(player, (MasteryList){skills, SKILL_COUNT});
}

void Player_on_update(Player self, float dt)
{
    world *game = kith_sim_user(Player_sim(self));
    const PlayerFigures *figures = &game->figures->player;
    if (Player_travelling(self)) return;
    if (Player_dead(self)) {
        Player_set_respawn_in(self, Player_respawn_in(self) - dt);
        if (Player_respawn_in(self) <= 0) revive(game, self);
        return;
    }
    Player_set_safe(self, in_safe_area(game->land, Player_position(self)));
    float regain = Player_safe(self) ? figures->safe_health_regain : figures->health_regain;
    // Regenerating twice a second looks smooth enough, and avoids replicating a change in every
    // tick.
    if (kith_step_count(game->sim) % (TICKS_PER_SECOND / 2) == 0)
        Player_set_health(self, fminf(Player_health(self) + regain / 2, Player_full_health(self)));
}

static void die(world *game, Player self)
{
    drop_inventory(game, self);
    Player_set_health(self, 0);
    Player_set_dead(self, true);
    Player_set_stance(self, Stance_ready);
    Player_set_respawn_in(self, game->figures->player.respawn_seconds);
    Player_set_unsaved(self, true);
}

static Outcome resolve_hit(world *game, Player self, const struck_event *blow)
{
    const CombatFigures *combat = &game->figures->combat;
    if (Player_stance(self) != Stance_block || Player_stamina(self) < combat->block_stamina ||
        !within_arc(Player_position(self), Player_yaw(self), combat->block_arc, blow->from))
        return Outcome_wound;
    Player_set_stamina(self, Player_stamina(self) - combat->block_stamina);
    practise(game, self, Skill_guard);
    if ((float)Player_stance_steps(self) > combat->parry_seconds * TICKS_PER_SECOND)
        return Outcome_blocked;
    if (blow->attacker)
        kith_emit(game->sim, &(kith_event){.type = &parried_type, .target = blow->attacker});
    return Outcome_parried;
}

void Player_on_struck(Player self, kith_entity sender, const struck_event *event)
{
    (void)sender;
    world *game = kith_sim_user(Player_sim(self));
    if (Player_dead(self) || Player_god_mode(self) || Player_safe(self) || Player_travelling(self))
        return;
    kith_vec3 position = Player_position(self);
    Outcome outcome = resolve_hit(game, self, event);
    float damage = outcome == Outcome_parried ? 0 : event->damage;
    if (outcome == Outcome_blocked)
        damage *= game->figures->combat.block_share / skill_bonus(game, self, Skill_guard);
    if (outcome == Outcome_wound)
        Player_set_velocity(self, along(Player_velocity(self),
                                        flat_direction(event->from, position), event->knockback));
    Player_set_health(self, Player_health(self) - damage);
    if (Player_health(self) <= 0) {
        outcome = Outcome_death;
        die(game, self);
    }
    show_impact(game, Player_entity(self), raised(position, game->figures->player.hand_height),
                damage, outcome);
}
