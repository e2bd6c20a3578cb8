// The behaviors of rules.kith. This file is also compiled as C++.
#include "rules.kith.h"

#include <stdlib.h>
#include <string.h>

// Tells the simulation's user of a hook. The tests define it.
KITH_BEGIN_C
void note_hook(kith_sim *sim, kith_entity entity, const char *what);
KITH_END_C

#define NOTE(Type, self, what) note_hook(Type##_sim(self), Type##_entity(self), what)

bool Lock_on_is_locked(Lock self)
{
    return Lock_locked(self);
}

void Lock_on_unlock(Lock self, const char *code)
{
    if (strcmp(code, Lock_code(self)) == 0) Lock_set_locked(self, false);
}

const char *Lock_on_hint(Lock self)
{
    return Lock_code(self);
}

void Lock_on_update(Lock self, float dt)
{
    (void)dt;
    NOTE(Lock, self, "lock");
}

void MagLock_on_unlock(MagLock self, const char *code)
{
    if (MagLock_power(self) > 0) Lock_on_unlock(MagLock_as_Lock(self), code);
}

void MagLock_on_update(MagLock self, float dt)
{
    (void)dt;
    NOTE(MagLock, self, "maglock");
}

void Health_on_damage(Health self, int32_t amount)
{
    Health_set_hp(self, Health_hp(self) - amount);
    if (Health_hp(self) <= 0) Health_emit_died(self, Health_entity(self), died_default);
}

void Shield_on_hit(Shield self, int32_t amount)
{
    int32_t absorbed = amount < Shield_charge(self) ? amount : Shield_charge(self);
    Shield_set_charge(self, Shield_charge(self) - absorbed);
    Shield_damage(self, amount - absorbed);
}

void Shield_on_died(Shield self, kith_entity sender, const died_event *event)
{
    note_hook(Shield_sim(self), sender, event->cause);
}

KITH_BATCH(Regen, b, dt)
{
    for (int i = 0; i < b.count; i++) b.hp[i] += b.rate[i];
}

#define PROBE_HOOK(hook)                                                                           \
    void Probe_on_##hook(Probe self)                                                               \
    {                                                                                              \
        NOTE(Probe, self, #hook);                                                                  \
    }
PROBE_HOOK(state_ready)
PROBE_HOOK(create)
PROBE_HOOK(start)
PROBE_HOOK(enable)
PROBE_HOOK(disable)
PROBE_HOOK(invalidate)
PROBE_HOOK(destroy)
PROBE_HOOK(release)

void Probe_on_update(Probe self, float dt)
{
    (void)dt;
    NOTE(Probe, self, "update");
    kith_despawn(Probe_sim(self), Probe_victim(self));
}

void Probe_on_ping(Probe self, kith_entity sender)
{
    (void)sender;
    if (Probe_echo(self))
        Probe_emit_ping(self, Probe_entity(self));
    else
        NOTE(Probe, self, "ping");
}

void Rogue_on_state_ready(Rogue self)
{
    if (strcmp(Rogue_when(self), "state_ready") == 0) Rogue_set_when(self, "");
}

void Rogue_on_create(Rogue self)
{
    if (strcmp(Rogue_when(self), "create") == 0)
        Health_of(Rogue_sim(self), Rogue_other(self), NULL);
}

void Rogue_on_update(Rogue self, float dt)
{
    (void)dt;
    kith_sim *sim = Rogue_sim(self);
    Health other;
    if (strcmp(Rogue_when(self), "edit") == 0) Health_edit(sim, Rogue_other(self), &other);
    if (strcmp(Rogue_when(self), "spawn") == 0) kith_spawn(sim, "Watch", kith_value_null());
    if (strcmp(Rogue_when(self), "swap") == 0) {
        kith_attach(sim, Rogue_entity(self), &Probe_behavior);
        kith_detach(sim, Rogue_entity(self), &Rogue_behavior);
        if (!Probe_of(sim, Rogue_entity(self), NULL)) NOTE(Rogue, self, "waiting");
    }
    Rogue_set_when(self, "");
}

typedef struct dial {
    kith_vec3 heading;
    unsigned set;
    int32_t listed[32];
} dial;

void Compass_on_state_ready(Compass self)
{
    Compass_set_private(self, calloc(1, sizeof(dial)));
}

void Compass_on_release(Compass self)
{
    free(Compass_private(self));
}

// By now the computations are gone, so the dial no longer answers.
void Compass_on_destroy(Compass self)
{
    dial *memory = (dial *)Compass_private(self);
    float last = memory->heading.x;
    memory->heading.x = -1;
    NOTE(Compass, self, Compass_heading(self).x == last ? "plain" : "computed");
}

kith_vec3 Compass_on_get_heading(Compass self)
{
    return ((dial *)Compass_private(self))->heading;
}

void Compass_on_set_heading(Compass self, kith_vec3 value)
{
    ((dial *)Compass_private(self))->heading = value;
}

kith_i32_list Compass_on_get_members(Compass self)
{
    dial *memory = (dial *)Compass_private(self);
    kith_i32_list list = {memory->listed, 0};
    for (int i = 0; i < 32; i++)
        if (memory->set >> i & 1) memory->listed[list.count++] = i;
    return list;
}

void Compass_on_set_members(Compass self, kith_i32_list value)
{
    dial *memory = (dial *)Compass_private(self);
    memory->set = 0;
    for (int i = 0; i < value.count; i++) memory->set |= 1U << value.items[i];
}

KITH_BATCH(Drift, b, dt)
{
    for (int i = 0; i < b.count; i++) b.heading[i].z += 1;
}

void Gyro_on_state_ready(Gyro self)
{
    Gyro_set_private(self, calloc(1, sizeof(kith_vec3)));
}

void Gyro_on_release(Gyro self)
{
    free(Gyro_private(self));
}

kith_vec3 Gyro_on_get_heading(Gyro self)
{
    return kith_vec3_scale(*(kith_vec3 *)Gyro_private(self), 0.5F);
}

void Gyro_on_set_heading(Gyro self, kith_vec3 value)
{
    *(kith_vec3 *)Gyro_private(self) = kith_vec3_scale(value, 2);
    NOTE(Gyro, self, "gyro");
}

KITH_BATCH(Everything, b, dt)
{
    for (int i = 0; i < b.count; i++) b.count_[i] += b.new_[i] + b.grid[i].count + b.text[i][0];
}

Loot Everything_on_nothing(Everything self, int32_t int_, Loot self_)
{
    (void)self;
    self_.count += int_;
    return self_;
}

void Driver_on_update(Driver self, float dt)
{
    (void)dt;
    kith_update_behaviors(Driver_sim(self), Driver_child(self));
    kith_update_behaviors(Driver_sim(self), Driver_entity(self));
}
