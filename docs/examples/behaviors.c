// Behaviors from a schema: a hook, an operation and a batch, then a rollback.
#include "behaviors.kith.h"
#include "example.h"

#include <string.h>

void Lock_on_unlock(Lock self, const char *code)
{
    if (strcmp(code, Lock_code(self)) == 0) Lock_set_locked(self, false);
}

void Button_on_update(Button self, float dt)
{
    (void)dt;
    LockView lock;
    if (Button_pressed(self) && Lock_of(Button_sim(self), Button_door(self), &lock))
        Lock_unlock(lock, "1234");
}

KITH_BATCH(Regen, b, dt)
{
    for (int i = 0; i < b.count; i++) b.hp[i] += b.rate[i];
}

int main(void)
{
    kith_sim *sim = open_example(&behaviors_schema);
    kith_entity door = Door_spawn(sim, (DoorInit){0});
    kith_entity troll = Troll_spawn(sim, (TrollInit){KITH_WITH(hp, 10), KITH_WITH(rate, 5)});
    Switch_spawn(sim, (SwitchInit){KITH_WITH(door, door), KITH_WITH(pressed, true)});

    kith_checkpoint *before = kith_checkpoint_create(sim);
    EXPECT(kith_checkpoint_take(before) == KITH_OK && kith_step(sim) == KITH_OK);
    LockView lock;
    RegenView regen;
    EXPECT(Lock_of(sim, door, &lock) && !Lock_locked(lock));
    EXPECT(Regen_of(sim, troll, &regen) && Regen_hp(regen) == 15);

    EXPECT(kith_rollback(before) == KITH_OK);
    EXPECT(Lock_of(sim, door, &lock) && Lock_locked(lock));
    kith_sim_destroy(sim);
}
