// Applying migrations to a snapshot.
#ifndef KITH_DATA_MIGRATION_RUN_H
#define KITH_DATA_MIGRATION_RUN_H

#include "core/base/error_path.h"
#include "data/migration/migration.h"

#include <kith/migration.h>

// Runs the migrations above `saved_version` on a draft of `*snapshot`, which then replaces it.
kith_status kith_run_migrations(kith_sim *sim, const kith_migration_list *list, int saved_version,
                                kith_arena *arena, kith_value *snapshot);

// Applies a migration of a field or a choice, or a function, to an element of a draft's "entities".
kith_status kith_migrate_state(kith_arena *arena, const kith_migration *migration,
                               kith_value *entity, kith_report *report);

// The same for the members of an element of "events", or of a waiting timer. It takes no function.
kith_status kith_migrate_event(kith_arena *arena, const kith_migration *migration,
                               kith_value *event, kith_report *report);

// Takes the entities of a dropped class or node out of a draft, with their descendants, and retires
// their IDs, so that references to them read as none.
kith_status kith_drop_saved_entities(kith_arena *arena, const kith_migration *migration,
                                     kith_value *snapshot, kith_report *report);

#endif
