// Dialogue with villagers, the quest log, and the triggers that advance it.
#include "server/world.h"

// Replaces the log's entry for the same quest, or adds one.
static void write_entry(Player player, QuestEntry entry)
{
    QuestEntryList log = Player_quests(player);
    QuestEntry *entries = allocate(log.count + 1, sizeof *entries);
    const QuestEntry *old = find_entry(log, entry.quest);
    for (int i = 0; i < log.count; i++) entries[i] = log.items[i];
    entries[old ? old - log.items : log.count] = entry;
    Player_set_quests(player, (QuestEntryList){entries, log.count + !old});
    Player_set_unsaved(player, true);
    free(entries);
}

// What the player holds for one objective, after those before it have had their share.
static int items_in_hand(Player player, const Quest *quest, const Objective *objective)
{
    int held = count_item(Player_inventory(player), objective->target);
    for (const Objective *earlier = quest->objectives.items; earlier < objective; earlier++)
        if (earlier->goal == Goal_loot_item && same(earlier->target, objective->target))
            held -= earlier->count;
    return held < 0 ? 0 : held < objective->count ? held : objective->count;
}

// `area` is a trigger that the player has just reached, or null.
static void review_quests(world *game, Player player, const char *area, bool announces)
{
    for (int i = 0; i < Player_quests(player).count; i++) {
        QuestEntry entry = Player_quests(player).items[i];
        const Quest *quest = find_quest(game->figures, entry.quest);
        if (!quest || entry.done) continue;
        int32_t progress[MAX_OBJECTIVES];
        bool changed = false;
        for (int j = 0; j < quest->objectives.count; j++) {
            const Objective *objective = &quest->objectives.items[j];
            int before = progress[j] = objective_progress(&entry, j);
            if (objective->goal == Goal_loot_item)
                progress[j] = items_in_hand(player, quest, objective);
            else if (area && before < objective->count && same(objective->target, area))
                progress[j]++;
            changed |= progress[j] != before;
            if (announces && progress[j] > before)
                notify(game, player, false, "%s: %d/%d", objective->text, progress[j],
                       objective->count);
        }
        entry.progress = (kith_i32_list){progress, quest->objectives.count};
        if (changed) write_entry(player, entry);
    }
}

void count_quest_items(world *game, Player player, bool announces)
{
    review_quests(game, player, NULL, announces);
}

void Player_on_reach_area(Player self, kith_entity sender, const reach_area_event *event)
{
    (void)sender;
    review_quests(kith_sim_user(Player_sim(self)), self, event->trigger, true);
}

void Player_on_loot_item(Player self, kith_entity sender, const loot_item_event *event)
{
    (void)sender;
    (void)event;
    count_quest_items(kith_sim_user(Player_sim(self)), self, true);
}

static bool lists(kith_str_list quests, const char *quest)
{
    for (int i = 0; i < quests.count; i++)
        if (same(quests.items[i], quest)) return true;
    return false;
}

// The area that the quest is about while there is work to do, and then whoever completes it.
static const zone_object *destination(const zone *land, const Quest *quest, const QuestEntry *entry)
{
    const Objective *next = next_objective(quest, entry);
    while (next && next->goal != Goal_reach_area && next > quest->objectives.items) next--;
    object_list places = land->by_prefab[next ? Prefab_quest_trigger : Prefab_npc_spawn];
    for (int i = 0; i < places.count; i++)
        if (next ? same(places.items[i]->props.trigger.triggerId, next->target)
                 : lists(places.items[i]->props.npc.questIds, quest->id))
            return places.items[i];
    return NULL;
}

static void point_the_way(world *game, Player player)
{
    QuestEntryList log = Player_quests(player);
    const zone_object *place = NULL;
    for (int i = 0; !place && i < log.count; i++) {
        const Quest *quest = find_quest(game->figures, log.items[i].quest);
        if (quest && !log.items[i].done) place = destination(game->land, quest, &log.items[i]);
    }
    LootBagView bag;
    bool seeks_bag = LootBag_of(game->sim, Player_own_bag(player), &bag);
    kith_vec3 position = seeks_bag ? LootBag_position(bag)
                         : place   ? object_position(place)
                                   : (kith_vec3){0};
    Player_set_seeks_bag(player, seeks_bag);
    kith_vec3_list shown = Player_waypoint(player);
    int count = seeks_bag || place;
    if (shown.count != count || (count && kith_vec3_distance(shown.items[0], position) > 0))
        Player_set_waypoint(player, (kith_vec3_list){&position, count});
}

void check_triggers(world *game)
{
    object_list triggers = game->land->by_prefab[Prefab_quest_trigger];
    for (int i = 0; i < game->players.count; i++) {
        Player player;
        if (!Player_edit(game->sim, game->players.bodies[i].entity, &player)) continue;
        for (int j = 0; j < triggers.count; j++)
            if (flat_distance(Player_position(player), object_position(triggers.items[j])) <=
                object_radius(triggers.items[j]))
                reach_area_emit(game->sim, Player_entity(player),
                                (reach_area_event){triggers.items[j]->props.trigger.triggerId});
        point_the_way(game, player);
    }
}

static bool approach(world *game, Player player, kith_entity npc, VillageNpc *villager)
{
    if (VillageNpc_edit(game->sim, npc, villager) &&
        kith_vec3_distance(VillageNpc_position(*villager), Player_position(player)) <=
            game->figures->player.reach)
        return true;
    notify(game, player, true, "That is too far away");
    return false;
}

static void complete(world *game, Player player, const Quest *quest, QuestEntry entry)
{
    entry.done = true;
    write_entry(player, entry);
    notify(game, player, false, "Quest complete: %s", quest->title);
    for (int i = 0; i < quest->objectives.count; i++) {
        const Objective *objective = &quest->objectives.items[i];
        if (objective->goal != Goal_loot_item) continue;
        give_item(player, objective->target, -objective->count);
        notify(game, player, false, "-%d %s", objective->count,
               item_name(game->figures, objective->target));
    }
    for (int i = 0; i < quest->rewards.count; i++) {
        Stack reward = quest->rewards.items[i];
        give_item(player, reward.item, reward.count);
        notify(game, player, false, "+%d %s", reward.count, item_name(game->figures, reward.item));
    }
    count_quest_items(game, player, true);
}

void talk_to(world *game, Player player, kith_entity npc)
{
    VillageNpc villager;
    if (!approach(game, player, npc, &villager)) return;
    count_quest_items(game, player, true);
    Dialogue reply = {npc, NULL, ""};
    kith_str_list quests = VillageNpc_questIds(villager);
    for (int i = 0; i < quests.count; i++) {
        const Quest *quest = find_quest(game->figures, quests.items[i]);
        const QuestEntry *entry = find_entry(Player_quests(player), quest->id);
        if (!entry && !reply.text) reply = (Dialogue){npc, quest->offer, quest->id};
        if (!entry || entry->done || next_objective(quest, entry)) continue;
        complete(game, player, quest, *entry);
        reply = (Dialogue){npc, quest->thanks, ""};
        break;
    }
    if (!reply.text) {
        kith_str_list lines = VillageNpc_dialogue(villager);
        int line = VillageNpc_next_line(villager);
        reply.text = lines.count ? lines.items[line] : "...";
        VillageNpc_set_next_line(villager, line + 1 < lines.count ? line + 1 : 0);
    }
    tell(game, connection_of(player), &Dialogue_type, &reply);
}

void accept_quest(world *game, Player player, const AcceptQuest *request)
{
    VillageNpc villager;
    if (!approach(game, player, request->npc, &villager)) return;
    if (!lists(VillageNpc_questIds(villager), request->quest) ||
        find_entry(Player_quests(player), request->quest)) {
        notify(game, player, true, "That quest is not on offer");
        return;
    }
    write_entry(player, (QuestEntry){.quest = request->quest});
    notify(game, player, false, "New quest: %s", find_quest(game->figures, request->quest)->title);
    count_quest_items(game, player, true);
}
