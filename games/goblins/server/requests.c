// Checks and carries out players' requests.
#include "server/world.h"

static void administer(world *game, Player self, const kith_type *type, const void *data)
{
    kith_error error;
    if (type == &SetGodMode_type) {
        Player_set_god_mode(self, ((const SetGodMode *)data)->enabled);
        notify(game, self, false, "God mode is %s", Player_god_mode(self) ? "on" : "off");
        return;
    }
    bool sets_prop = type == &SetProp_type;
    game->was_rewritten = false;
    if (sets_prop ? !set_prop(game, data, &error) : !edit_zone(game, data, &error)) {
        notify(game, self, true, "%s", error.message);
        return;
    }
    const char *edit = sets_prop ? "props" : Edit_type.choices[((const EditZone *)data)->edit];
    log_line(game, "%s edited the zone: %s", Player_nickname(self), edit);
    notify(game, self, false, "Zone saved: %s", edit);
    if (game->was_rewritten)
        notify(game, self, true, "The file had to be laid out afresh; undo brings back its text");
}

void on_request(void *user, const kith_player_info *info, const kith_type *type, const void *data)
{
    world *game = user;
    Player self;
    if (!Player_edit(game->sim, info->entity, &self) || Player_travelling(self)) return;
    if (type == &SetGodMode_type || type == &EditZone_type || type == &SetProp_type) {
        if (info->administrator)
            administer(game, self, type, data);
        else
            notify(game, self, true, "Only an administrator may do that");
    } else if (Player_dead(self)) {
        notify(game, self, true, "You are dead");
    } else if (type == &Interact_type) {
        kith_entity target = ((const Interact *)data)->target;
        (VillageNpc_of(game->sim, target, NULL) ? talk_to : loot_bag)(game, self, target);
    } else if (type == &AcceptQuest_type) {
        accept_quest(game, self, data);
    } else if (type == &Gather_type) {
        gather(game, self, ((const Gather *)data)->node);
    } else if (type == &UseItem_type) {
        use_item(game, self, ((const UseItem *)data)->item);
    }
}
