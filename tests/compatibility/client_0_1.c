// A program written against release 0.1.
#include "client_0_1.kith.h"

#include <kith/kith.h>
#include <kith/replay.h>
#include <kith/save.h>
#include <kith/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char *text)
{
    if (holds) return;
    fprintf(stderr, "this does not hold: %s\n", text);
    exit(1);
}

void Lock_on_unlock(Lock self, const char *code)
{
    if (strcmp(code, Lock_code(self)) == 0) Lock_set_locked(self, false);
}

void Hoard_on_robbed(Hoard self, kith_entity sender, const robbed_event *event)
{
    if (sender == event->thief) Hoard_set_losses(self, Hoard_losses(self) + 1);
}

void Thief_on_update(Thief self, float dt)
{
    (void)dt;
    LockView lock;
    if (!Lock_of(Thief_sim(self), Thief_mark(self), &lock) || !Lock_locked(lock)) return;
    Lock_unlock(lock, "1234");
    Thief_emit_robbed(self, Thief_mark(self), (robbed_event){.thief = Thief_entity(self)});
}

KITH_BATCH(Rust, b, dt)
{
    for (int i = 0; i < b.count; i++) b.wear[i]++;
}

static void expect_chest(kith_sim *sim, int losses, int wear)
{
    ChestView chest;
    EXPECT(Chest_of(sim, kith_first(sim, &(kith_query){.tag = "loot"}), &chest));
    EXPECT(Chest_losses(chest) == losses && Chest_wear(chest) == wear);
    EXPECT(Chest_coins(chest).count == 1 && Chest_coins(chest).items[0].metal == Metal_gold);
}

int main(void)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "vault";
    kith_sim *sim = kith_sim_create(&def, NULL);
    EXPECT(sim && kith_add_scene(sim) == KITH_OK);
    EXPECT(kith_register_schema(kith_sim_registry(sim), &client_0_1_schema, NULL) == KITH_OK);

    kith_value coin = KITH_MAP(KITH_KEY("metal", kith_value_string("gold")));
    kith_entity chest = kith_spawn(sim, "Chest", KITH_MAP(KITH_KEY("coins", KITH_LIST(coin))));
    EXPECT(Burglar_spawn(sim, (BurglarInit){KITH_WITH(mark, chest)}) == kith_find(sim, "vault-2"));
    EXPECT(!kith_spawn(sim, "Dragon", kith_value_null()) && kith_last_error(sim)->code != KITH_OK);

    kith_checkpoint *start = kith_checkpoint_create(sim);
    kith_recorder *recorder = kith_recorder_create(sim, "vault.replay", NULL);
    EXPECT(recorder && kith_checkpoint_take(start) == KITH_OK);
    for (int i = 0; i < 3; i++)
        EXPECT(kith_step(sim) == KITH_OK && kith_record_step(recorder) == KITH_OK);
    EXPECT(kith_recorder_finish(recorder) == KITH_OK);
    EXPECT(kith_save_file(sim, "vault.json") == KITH_OK);
    expect_chest(sim, 1, 3);

    EXPECT(kith_rollback(start) == KITH_OK);
    expect_chest(sim, 0, 0);
    EXPECT(kith_load_file(sim, "vault.json") == KITH_OK);
    expect_chest(sim, 1, 3);
    kith_replay *replay = kith_replay_open(sim, "vault.replay");
    EXPECT(replay && kith_replay_seek(replay, 2, NULL) == KITH_OK);
    expect_chest(sim, 1, 2);
    kith_replay_close(replay);
    kith_sim_destroy(sim);
}
