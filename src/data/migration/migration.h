// The migrations that a simulation has, and what each kind of them takes.
#ifndef KITH_DATA_MIGRATION_MIGRATION_H
#define KITH_DATA_MIGRATION_MIGRATION_H

#include "core/base/error_path.h"

#include <kith/migration.h>

#define KITH_MAX_MIGRATIONS 10000

// Immutable once a simulation has it, so that restoring an earlier list undoes additions.
typedef struct kith_migration_list {
    const struct kith_migration_list *earlier;
    const char *file;      // the real path of the file that this list added, or null
    kith_migration *items; // all of them, by version
    int count;
    int version; // of the game
} kith_migration_list;

// The key that stands for the kind in a file.
const char *kith_migration_key(kith_migration_kind kind);

kith_status kith_check_migration(const kith_path *path, const kith_origin *origin,
                                 const kith_migration *migration);

// Adds migrations that have been checked. `file` may be null.
kith_status kith_keep_migrations(kith_sim *sim, const kith_migrations_def *def, const char *file);

bool kith_has_migration_file(const kith_sim *sim, const char *path);

// The simulation's present list, or null; and going back to one that it had.
const kith_migration_list *kith_migrations_of(const kith_sim *sim);
void kith_undo_migrations(kith_sim *sim, const kith_migration_list *list);

#endif
