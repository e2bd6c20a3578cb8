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
    return kith_default_app_def().abi == kith_default_server_def().abi ? 0 : 4;
}
