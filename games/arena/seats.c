// A hero for each player who is present. The first player's is the level's own, and stays.
#include "rules.h"

kith_entity find_hero(kith_sim *sim, int seat)
{
    kith_entity heroes[KITH_MAX_PLAYERS];
    int count = find_heroes(sim, heroes);
    PlayerView hero;
    for (int i = 0; i < count; i++)
        if (Player_of(sim, heroes[i], &hero) && Player_seat(hero) == seat) return heroes[i];
    return KITH_NONE;
}

// A newcomer drops in beside the first player, and so follows it into the next level too.
void seat_players(void *user, kith_sim *sim)
{
    (void)user;
    kith_entity first = find_hero(sim, 0);
    for (int seat = 1; first && seat < KITH_MAX_PLAYERS; seat++) {
        kith_entity hero = find_hero(sim, seat);
        bool present = kith_player_present(sim, seat);
        if (hero && !present) kith_despawn(sim, hero);
        if (hero || !present) continue;
        int row = (seat - 1) / 2;
        kith_vec3 beside = {seat % 2 ? 1.2F : -1.2F, 0.5F + 2.0F * (float)row, 0};
        Player_spawn(
            sim, (PlayerInit){
                     KITH_WITH(seat, seat),
                     KITH_WITH(position, kith_vec3_add(kith_world_position(sim, first), beside))});
    }
}
