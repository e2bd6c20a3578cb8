// Kith from C++20: hooks, a batch, an event, a lambda, physics and a save.
#include "lamp.kith.h"

#include <kith/app.h>
#include <kith/kith.h>
#include <kith/net_server.h>
#include <kith/physics.h>
#include <kith/save.h>

#include <memory>

KITH_BATCH(Wick, b, dt)
{
    for (int i = 0; i < b.count; i++) b.burnt[i]++;
}

void Wick_on_update(Wick self, float /*dt*/)
{
    if (Wick_burnt(self) == Wick_oil(self))
        Wick_emit_went_out(self, KITH_NONE, {.after = Wick_burnt(self)});
}

// Values, an attachment with state, a query, a global and a timer.
static bool use_the_world(kith_sim *sim)
{
    kith_entity lamp =
        kith_spawn(sim, "Lamp", KITH_MAP(KITH_KEY("position", kith_value_vec3(sim, {1, 2, 3}))));
    if (KITH_ATTACH(sim, lamp, Shade, .with_tint = {true, {4, 0, 0}}) != KITH_OK) return false;
    auto fill = [](void *, Shaded run) {
        for (int i = 0; i < run.count; i++) run.oil[i] = static_cast<int>(run.tint[i].x);
        Hall_set_drafts(run.sim, Hall_drafts(run.sim) + run.count);
    };
    LampView view;
    return Shaded_each(sim, fill, nullptr) == KITH_OK && Hall_drafts(sim) == 1 &&
           Lamp_of(sim, lamp, &view) && Lamp_oil(view) == 4 && Lamp_position(view).z == 3 &&
           went_out_emit_after(sim, lamp, 7, {.after = 0}) == KITH_OK &&
           kith_timer_steps_left(sim, lamp, &went_out_type) == 7;
}

int main()
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "hall";
    std::unique_ptr<kith_sim, decltype(&kith_sim_destroy)> owner(kith_sim_create(&def, nullptr),
                                                                 kith_sim_destroy);
    kith_sim *sim = owner.get();
    if (!sim || kith_add_physics(sim) != KITH_OK ||
        kith_register_schema(kith_sim_registry(sim), &lamp_schema, nullptr) != KITH_OK)
        return 1;

    int after = 0;
    kith_subscribe(
        sim, &went_out_type,
        [](void *user, const kith_event *event) {
            *static_cast<int *>(user) = went_out_data(event)->after;
        },
        &after);
    LampInit init{};
    init.with_oil = {true, 5};
    kith_entity lamp = Lamp_spawn(sim, init);
    for (int i = 0; i < 10; i++) kith_step(sim);
    LampView view;
    if (after != 5 || !Lamp_of(sim, lamp, &view) || Lamp_position(view).y >= 0) return 2;

    uint64_t hash = kith_hash(sim);
    if (kith_save_file(sim, "hall.sav") != KITH_OK || kith_step(sim) != KITH_OK ||
        kith_load_file(sim, "hall.sav") != KITH_OK || kith_hash(sim) != hash)
        return 3;
    if (!use_the_world(sim)) return 5;
    return kith_default_app_def().abi == kith_default_server_def().abi ? 0 : 4;
}
