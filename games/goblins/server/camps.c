// Filling the world from the zone's list: villagers, and camps of goblins that refill.
#include "server/world.h"

void ease_pressure(world *game, float amount)
{
    game->pressure = fmaxf(game->pressure - amount, 0);
}

kith_entity spawn_goblin(world *game, GoblinKind kind, kith_vec3 position, int camp, int rank)
{
    const Figures *figures = game->figures;
    const zone_object *relay = ember_source(game->land);
    float strength = 1, size = goblin_size(figures, kind);
    if (relay && flat_distance(position, object_position(relay)) <= figures->emberwake.radius)
        strength += game->pressure * figures->emberwake.strength;
    float health = goblin_figures(figures, kind)->hp * strength;
    position = push_out(game->land, position, figures->horde.radius * size,
                        figures->horde.height * size, 0);
    float yaw = wrap_angle(kith_random_float(game->sim) * 2 * KITH_PI);
    float rest = kith_random_float(game->sim) * figures->horde.wander_seconds;
    return Goblin_spawn(game->sim,
                        (GoblinInit){KITH_WITH(kind, kind), KITH_WITH(position, position),
                                     KITH_WITH(home, position), KITH_WITH(yaw, yaw),
                                     KITH_WITH(health, health), KITH_WITH(full_health, health),
                                     KITH_WITH(strength, strength), KITH_WITH(timer, rest),
                                     KITH_WITH(camp, camp), KITH_WITH(rank, rank)});
}

static void fill_camp(world *game, const zone_object *camp)
{
    int number = (int)(camp - game->land->objects);
    site *state = &game->sites[number];
    if (state->ready_at > kith_step_count(game->sim)) return;
    GoblinKindList kinds = camp->props.camp.goblins;
    for (int rank = 0; rank < kinds.count; rank++) {
        if (state->living & (1U << rank)) continue;
        // A sunflower spiral, by the golden angle, spreads any number evenly over the circle.
        float distance = object_radius(camp) * sqrtf(((float)rank + 0.5F) / (float)kinds.count);
        kith_vec3 place = along((kith_vec3){camp->place.x, 0, camp->place.z},
                                heading(camp->place.yaw + 2.4F * (float)rank, 0), distance);
        if (spawn_goblin(game, kinds.items[rank], place, number, rank)) state->living |= 1U << rank;
    }
}

// Each camp has its turn once a second.
void update_camps(world *game)
{
    object_list camps = game->land->by_prefab[Prefab_mob_camp];
    for (int i = (int)(kith_step_count(game->sim) % TICKS_PER_SECOND); i < camps.count;
         i += TICKS_PER_SECOND)
        fill_camp(game, camps.items[i]);
}

static kith_entity spawn_villager(world *game, const zone_object *object)
{
    const NpcProps *npc = &object->props.npc;
    return VillageNpc_spawn(
        game->sim,
        (VillageNpcInit){KITH_WITH(position, object_position(object)),
                         KITH_WITH(yaw, object->place.yaw), KITH_WITH(defId, npc->npcId),
                         KITH_WITH(title, npc->name), KITH_WITH(role, npc->role),
                         KITH_WITH(questIds, npc->questIds), KITH_WITH(dialogue, npc->dialogue)});
}

// Moves what came from the running zone's objects over to those of `land`, or removes it.
static void carry_over(world *game, const zone *land, site *sites)
{
    int *successors = allocate(game->land->count, sizeof *successors);
    for (int i = 0; i < game->land->count; i++) {
        const zone_object *old = &game->land->objects[i];
        const zone_object *kept = find_object(land, old->place.id);
        bool unchanged =
            kept && (is_scenery(old->place.prefab) ? kept->place.prefab == old->place.prefab
                                                   : same_object(old, kept));
        successors[i] = unchanged ? (int)(kept - land->objects) : -1;
        if (unchanged)
            sites[successors[i]] = game->sites[i];
        else if (game->sites[i].npc)
            kith_despawn(game->sim, game->sites[i].npc);
    }
    EACH_ENTITY (entity, game->sim, Goblin) {
        Goblin goblin;
        if (!Goblin_edit(game->sim, entity, &goblin) || Goblin_camp(goblin) < 0) continue;
        Goblin_set_camp(goblin, successors[Goblin_camp(goblin)]);
        if (Goblin_camp(goblin) < 0) kith_despawn(game->sim, entity);
    }
    free(successors);
}

void adopt_zone(world *game, zone *land)
{
    site *sites = allocate(land->count, sizeof *sites);
    if (game->land) carry_over(game, land, sites);
    free_zone(game->land);
    free(game->sites);
    game->land = land;
    game->sites = sites;
    for (int i = 0; i < land->count; i++) {
        const zone_object *object = &land->objects[i];
        if (object->place.prefab == Prefab_mob_camp) fill_camp(game, object);
        if (object->place.prefab == Prefab_npc_spawn && !sites[i].npc)
            sites[i].npc = spawn_villager(game, object);
    }
    gather_crowds(game);
}
