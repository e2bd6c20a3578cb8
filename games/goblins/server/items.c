// Inventories, loot bags and resource nodes.
#include "server/world.h"

enum { LARGEST_STACK = 1000000000 };

void give_item(Player player, const char *item, int count)
{
    StackList held = Player_inventory(player);
    Stack *stacks = allocate(held.count + 1, sizeof *stacks);
    int64_t total = (int64_t)count_item(held, item) + count;
    const Stack changed = {item, (int32_t)(total > LARGEST_STACK ? LARGEST_STACK : total)};
    int kept = 0;
    bool is_new = true;
    for (int i = 0; i < held.count; i++) {
        bool matches = same(held.items[i].item, item);
        if (!matches || total > 0) stacks[kept++] = matches ? changed : held.items[i];
        is_new &= !matches;
    }
    if (is_new && total > 0) stacks[kept++] = changed;
    Player_set_inventory(player, (StackList){stacks, kept});
    Player_set_unsaved(player, true);
    free(stacks);
    if (count < 0) count_quest_items(kith_sim_user(Player_sim(player)), player, false);
}

kith_entity drop_bag(world *game, kith_vec3 position, StackList contents)
{
    if (!contents.count) return KITH_NONE;
    position.y = floor_under(game->land, position, 0, game->figures->player.step_height);
    return LootBag_spawn(game->sim,
                         (LootBagInit){KITH_WITH(position, position), KITH_WITH(contents, contents),
                                       KITH_WITH(ttl, game->figures->bag_seconds)});
}

void drop_inventory(world *game, Player player)
{
    kith_entity bag = drop_bag(game, Player_position(player), Player_inventory(player));
    if (!bag) return;
    Player_set_inventory(player, (StackList){0});
    Player_set_own_bag(player, bag);
    count_quest_items(game, player, false);
    notify(game, player, true, "Your inventory lies in a bag where you fell, for %.0f seconds",
           (double)game->figures->bag_seconds);
    game->unsettled = need(
        realloc(game->unsettled, sizeof *game->unsettled * (size_t)(game->unsettled_count + 1)));
    game->unsettled[game->unsettled_count++] =
        (unsettled_bag){bag, kith_server_player(game->server, connection_of(player))->key};
}

void settle_bags(world *game)
{
    for (int i = game->unsettled_count - 1; i >= 0; i--)
        if (game->keeper->is_saved(game, game->unsettled[i].owner))
            game->unsettled[i] = game->unsettled[--game->unsettled_count];
}

void void_unsettled_bags(world *game, kith_key owner)
{
    for (int i = 0; i < game->unsettled_count; i++)
        if (memcmp(&game->unsettled[i].owner, &owner, sizeof owner) == 0 &&
            kith_alive(game->sim, game->unsettled[i].bag))
            kith_despawn(game->sim, game->unsettled[i].bag);
}

static bool is_unsettled(const world *game, kith_entity bag)
{
    for (int i = 0; i < game->unsettled_count; i++)
        if (game->unsettled[i].bag == bag) return true;
    return false;
}

void drop_goblin_loot(world *game, GoblinKind kind, kith_vec3 position)
{
    DropList drops = goblin_figures(game->figures, kind)->drops;
    Stack *rolled = allocate(drops.count, sizeof *rolled);
    int count = 0;
    for (int i = 0; i < drops.count; i++)
        if (kith_random_float(game->sim) < drops.items[i].chance)
            rolled[count++] =
                (Stack){drops.items[i].item, kith_random_int(game->sim, 1, drops.items[i].most)};
    drop_bag(game, position, (StackList){rolled, count});
    free(rolled);
}

static void grant(world *game, Player player, Stack stack)
{
    give_item(player, stack.item, stack.count);
    notify(game, player, false, "+%d %s", stack.count, item_name(game->figures, stack.item));
    loot_item_emit(game->sim, Player_entity(player), (loot_item_event){stack.item, stack.count});
}

void loot_bag(world *game, Player player, kith_entity bag)
{
    LootBagView found;
    if (!LootBag_of(game->sim, bag, &found)) {
        notify(game, player, true, "There is nothing to take");
    } else if (kith_vec3_distance(LootBag_position(found), Player_position(player)) >
               game->figures->player.reach) {
        notify(game, player, true, "That is too far away");
    } else if (bag != Player_own_bag(player) && is_unsettled(game, bag)) {
        notify(game, player, true, "That cannot be taken until its owner has been saved");
    } else {
        StackList contents = LootBag_contents(found);
        for (int i = 0; i < contents.count; i++) grant(game, player, contents.items[i]);
        kith_despawn(game->sim, bag);
        game->bags_looted++;
    }
}

void use_item(world *game, Player player, const char *item)
{
    const Item *used = find_item(game->figures, item);
    if (!used || !count_item(Player_inventory(player), item)) {
        notify(game, player, true, "You have none of that");
    } else if (used->heals <= 0 || Player_health(player) >= Player_full_health(player)) {
        notify(game, player, true, "That would do nothing");
    } else {
        give_item(player, used->id, -1);
        Player_set_health(player,
                          fminf(Player_health(player) + used->heals, Player_full_health(player)));
        notify(game, player, false, "You use a %s", used->name);
    }
}

void gather(world *game, Player player, const char *node)
{
    const zone_object *object = find_object(game->land, node);
    if (!object || object->place.prefab != Prefab_resource_node) {
        notify(game, player, true, "There is nothing to gather");
        return;
    }
    int number = (int)(object - game->land->objects);
    if (kith_vec3_distance(object_position(object), Player_position(player)) >
        game->figures->player.reach + game->land->colliders[number].radius) {
        notify(game, player, true, "That is too far away");
    } else if (game->sites[number].ready_at > kith_step_count(game->sim)) {
        notify(game, player, true, "It has not grown back yet");
    } else {
        const NodeFigures *yield = node_figures(game->figures, object->props.node.nodeType);
        float count = (float)yield->count * skill_bonus(game, player, Skill_gathering);
        grant(game, player, (Stack){yield->item, (int32_t)clamp(count, 1, 1e6F)});
        practise(game, player, Skill_gathering);
        ease_pressure(game, game->figures->emberwake.per_gather);
        game->sites[number].ready_at = steps_from_now(game, yield->regrow_seconds);
        tell_all(game, &NodeNews_type, &(NodeNews){node, yield->regrow_seconds});
    }
}
