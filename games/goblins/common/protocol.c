#include "common/protocol.h"

kith_protocol goblins_protocol(kith_move_fn *move)
{
    static const kith_type *const requests[] = {&Interact_type, &AcceptQuest_type, &Gather_type,
                                                &UseItem_type,  &SetGodMode_type,  &EditZone_type,
                                                &SetProp_type};
    static const kith_type *const events[] = {&FiguresNews_type, &ZoneNews_type, &EmberNews_type,
                                              &NodeNews_type,    &Notice_type,   &Dialogue_type,
                                              &Impact_type,      &DoorNews_type, &Travel_type};
    return (kith_protocol){.name = "goblins 2",
                           .input = &Controls_type,
                           .move = move,
                           .requests = requests,
                           .request_count = COUNT_OF(requests),
                           .events = events,
                           .event_count = COUNT_OF(events)};
}

kith_sim *make_simulation(uint64_t seed, kith_problem_fn *on_problem, void *user)
{
    // The wire types `item` and `spell_effect` are reserved.
    static const kith_id_prefix wire_types[] = {{"player", "pl_"},
                                                {"goblin", "gob_"},
                                                {"projectile", "prj_"},
                                                {"loot_bag", "loot_"},
                                                {"village_npc", "npc_"}};
    static const kith_class *const classes[] = {&Player_class, &Goblin_class, &Projectile_class,
                                                &LootBag_class, &VillageNpc_class};
    kith_sim_def def = kith_default_sim_def();
    def.name = "goblins";
    def.seed = seed;
    def.steps_per_second = TICKS_PER_SECOND;
    def.id_prefixes = wire_types;
    def.id_prefix_count = COUNT_OF(wire_types);
    def.on_problem = on_problem;
    def.user = user;
    kith_sim *sim = need(kith_sim_create(&def, NULL));
    for (int i = 0; i < COUNT_OF(classes); i++)
        if (kith_register_class(kith_sim_registry(sim), wire_types[i].name, classes[i], NULL))
            need(NULL);
    return sim;
}

bool is_valid_name(const char *name)
{
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length > 0 && length <= LONGEST_NAME && !name[length];
}
