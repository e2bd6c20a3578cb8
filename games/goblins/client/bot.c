#include "client/bot.h"

enum { STEPS_BETWEEN_REQUESTS = 10 };

static float random_share(bot *mind)
{
    mind->seed = mind->seed * 1664525U + 1013904223U;
    return (float)(mind->seed >> 8U) / (float)(1U << 24U);
}

// Walks on, and sideways for a while when something is in the way. True once within `distance`.
static bool go_to(bot *mind, kith_vec3 from, kith_vec3 to, float distance, Controls *input)
{
    input->yaw = yaw_towards(from, to);
    if (flat_distance(from, to) <= distance) return true;
    input->forward = 1;
    if (mind->steps % TICKS_PER_SECOND == 0) {
        if (flat_distance(from, mind->last_place) < 2)
            mind->detour_steps = random_share(mind) < 0.5F ? 20 : -20;
        mind->last_place = from;
    }
    if (mind->detour_steps) {
        input->right = mind->detour_steps > 0 ? 1 : -1;
        input->jump = true;
        mind->detour_steps -= (int)input->right;
    }
    return false;
}

static void fight(bot *mind, PlayerView self, kith_vec3 enemy, Controls *input)
{
    const Figures *figures = mind->link->figures;
    kith_vec3 place = Player_position(self);
    float range = mind->weapon == Weapon_sword ? figures->combat.sword_range : 12;
    bool in_range = go_to(mind, place, enemy, range, input);
    input->pitch = kith_atan2(figures->horde.height * 0.7F - figures->player.hand_height,
                              flat_distance(place, enemy));
    if (Player_stance(self) == Stance_draw)
        input->attack = windup_share(figures, Weapon_bow, Player_stance_steps(self)) < 1;
    else
        input->attack = in_range;
}

// False if there is nothing near to fight, loot or gather.
static bool forage(bot *mind, PlayerView self, float sight, Controls *input)
{
    session *link = mind->link;
    bool may_ask = mind->steps % STEPS_BETWEEN_REQUESTS == 0;
    float reach = link->figures->player.reach / 2;
    kith_vec3 place = Player_position(self), goal = place;
    kith_entity bag = nearest(link, &LootBag_class, place, 15, &goal);
    if (bag && !nearest(link, &Goblin_class, place, 4, &goal)) {
        if (go_to(mind, place, goal, reach, input) && may_ask)
            ask(link, &Interact_type, &(Interact){bag});
        return true;
    }
    if (nearest(link, &Goblin_class, place, sight, &goal)) {
        fight(mind, self, goal, input);
        return true;
    }
    const zone_object *node = mind->quest ? NULL : nearest_node(link, place, 15);
    if (node && go_to(mind, place, object_position(node), reach, input) && may_ask)
        ask(link, &Gather_type, &(Gather){node->place.id});
    return node != NULL;
}

// False if the zone has no portal.
static bool head_for_portal(bot *mind, PlayerView self, Controls *input)
{
    object_list portals = mind->link->land->by_prefab[Prefab_portal];
    kith_vec3 place = Player_position(self), goal = {0};
    float least = INFINITY;
    for (int i = 0; i < portals.count; i++) {
        float distance = flat_distance(place, object_position(portals.items[i]));
        if (distance >= least) continue;
        least = distance;
        goal = object_position(portals.items[i]);
    }
    if (portals.count) go_to(mind, place, goal, 0.3F, input);
    return portals.count > 0;
}

static void roam(bot *mind, PlayerView self, Controls *input)
{
    if (mind->travels && head_for_portal(mind, self, input)) return;
    if (forage(mind, self, 30, input)) return;
    kith_vec3 place = Player_position(self);
    float edge = mind->link->land->size / 2 - 10;
    if (fabsf(place.x) > edge || fabsf(place.z) > edge)
        mind->course = yaw_towards(place, (kith_vec3){0});
    else if (random_share(mind) < 0.01F)
        mind->course = random_share(mind) * 2 * KITH_PI;
    go_to(mind, place, along(place, heading(mind->course, 0), 10), 0, input);
}

// False if no villager in view gives the quest.
static bool visit_giver(bot *mind, PlayerView self, Controls *input)
{
    session *link = mind->link;
    EACH_ENTITY (entity, link->replica, VillageNpc) {
        VillageNpcView villager;
        if (!VillageNpc_of(link->replica, entity, &villager)) continue;
        kith_str_list quests = VillageNpc_questIds(villager);
        for (int i = 0; i < quests.count; i++) {
            if (!same(quests.items[i], mind->quest)) continue;
            if (go_to(mind, Player_position(self), VillageNpc_position(villager), 2.5F, input) &&
                mind->steps % STEPS_BETWEEN_REQUESTS == 0) {
                bool offered = link->speaker && same(link->offer, mind->quest);
                if (offered)
                    ask(link, &AcceptQuest_type, &(AcceptQuest){entity, mind->quest});
                else
                    ask(link, &Interact_type, &(Interact){entity});
                link->speaker = KITH_NONE;
            }
            return true;
        }
    }
    return false;
}

static void pursue_quest(bot *mind, PlayerView self, Controls *input)
{
    const Quest *quest = find_quest(mind->link->figures, mind->quest);
    const QuestEntry *entry = find_entry(Player_quests(self), mind->quest);
    if (!quest || (entry && entry->done)) return;
    bool working = (entry && next_objective(quest, entry)) || Player_seeks_bag(self);
    if (working ? forage(mind, self, 20, input) : visit_giver(mind, self, input)) return;
    kith_vec3_list waypoint = Player_waypoint(self);
    if (waypoint.count) go_to(mind, Player_position(self), waypoint.items[0], 2, input);
}

Controls think(bot *mind)
{
    Controls input = {.weapon = mind->weapon};
    PlayerView self;
    mind->steps++;
    if (!own_player(mind->link, &self) || Player_dead(self)) return input;
    input.yaw = Player_yaw(self);
    (mind->quest ? pursue_quest : roam)(mind, self, &input);
    if (Player_health(self) > Player_full_health(self) / 2 || mind->steps % TICKS_PER_SECOND)
        return input;
    StackList held = Player_inventory(self);
    for (int i = 0; i < held.count; i++) {
        const Item *item = find_item(mind->link->figures, held.items[i].item);
        if (item && item->heals > 0) ask(mind->link, &UseItem_type, &(UseItem){item->id});
    }
    return input;
}
