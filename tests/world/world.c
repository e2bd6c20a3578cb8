#include "world.h"

kith_sim *open_world_with(kith_sim_def def)
{
    kith_sim *sim = open_rig(def, &world_schema);
    assert_done(sim, kith_add_scene(sim));
    return sim;
}

kith_sim *open_world(void)
{
    return open_world_with(arena_def());
}

void carry_over(kith_sim *from, kith_sim *to, kith_save_format format)
{
    const void *bytes;
    size_t size;
    assert_done(from, kith_save_memory(from, format, rig_of(from)->arena, &bytes, &size));
    assert_done(to, kith_load_memory(to, bytes, size));
}

kith_value parse(kith_sim *sim, const char *yaml)
{
    kith_report report = {0};
    kith_value value;
    assert_ok(&report.last_error, kith_parse_yaml(rig_of(sim)->arena, "test.yaml", yaml,
                                                  strlen(yaml), &value, &report));
    return value;
}

#define TRACE_HOOK(hook)                                                                           \
    void Bell_on_##hook(Bell self)                                                                 \
    {                                                                                              \
        trace(Bell_sim(self), #hook);                                                              \
    }

TRACE_HOOK(state_ready)
TRACE_HOOK(create)
TRACE_HOOK(start)
TRACE_HOOK(enable)
TRACE_HOOK(disable)
TRACE_HOOK(destroy)

void Bell_on_rang(Bell self, kith_entity sender, const rang_event *event)
{
    (void)sender;
    trace(Bell_sim(self), "%s@%d", event->word, (int)kith_step_count(Bell_sim(self)) + 1);
}

void Bell_on_silenced(Bell self, kith_entity sender)
{
    (void)sender;
    kith_cancel_timers(Bell_sim(self), Bell_entity(self), &rang_type);
}

KITH_BATCH(Double, b, dt)
{
    for (int i = 0; i < b.count; i++) b.value[i] *= 2;
}

KITH_BATCH(AddOne, b, dt)
{
    for (int i = 0; i < b.count; i++) b.value[i]++;
}

void Aging_on_update(Aging self, float dt)
{
    (void)dt;
    Aging_set_age(self, Aging_age(self) + 1);
}

KITH_BATCH(Kite, b, dt)
{
    for (int i = 0; i < b.count; i++) {
        b.spot[i] = kith_vec2_add(b.spot[i], b.Match.wind);
        b.leading[i] = b.Match.leader != KITH_NONE;
    }
}

KITH_UPDATE_LOCAL(Tally, self, dt)
{
    self->rounds += self->Match.round;
}

void Scorer_on_update(Scorer self, float dt)
{
    (void)dt;
    kith_sim *sim = Scorer_sim(self);
    Match_set_round(sim, Match_round(sim) + 1);
}

void Miser_on_create(Miser self)
{
    trace(Miser_sim(self), "hoard=%d,gold=%d", Miser_hoard(self), Miser_gold(self));
}

void Miser_on_update(Miser self, float dt)
{
    (void)dt;
    Miser_set_gold(self, Miser_gold(self) + (int)Miser_weight(self));
}

// The gold is the pointer's place in this array.
static char vault[1000];

int32_t Vault_on_get_gold(Vault self)
{
    return (int32_t)((char *)Vault_private(self) - vault);
}

void Vault_on_set_gold(Vault self, int32_t value)
{
    Vault_set_private(self, vault + value);
}
