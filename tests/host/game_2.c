#include "game_2.kith.h"

#include <kith/game.h>
#include <kith/migration.h>

void Counter_on_update(Counter self, float dt)
{
    (void)dt;
    Counter_set_total(self, Counter_total(self) + Counter_pace(self) + Counter_bonus(self));
}

KITH_GAME(sim, report)
{
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = &(kith_migration){2, KITH_RENAME_FIELD, .name = "count", .to = "total"};
    def.migration_count = 1;
    kith_status status = kith_add_migrations(sim, &def);
    if (status != KITH_OK) return status;
    return kith_register_schema(kith_sim_registry(sim), &game_2_schema, report);
}
