// Reading migrations from YAML or JSON.
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"
#include "core/sim/plugin.h"
#include "data/migration/migration.h"

#include <kith/document.h>

#include <stdlib.h>

enum { FILE_FORMAT = 1 };

typedef struct migration_reader {
    kith_sim *sim;
    KITH_ARRAY(kith_migration) migrations;
    int version; // of the entry being read
} migration_reader;

static kith_status read_kind(const kith_path *path, const kith_value *change,
                             kith_migration_kind *kind)
{
    const char *keys[KITH_RUN_FUNCTION + 4] = {"to", "field", "class", "level"};
    for (int i = KITH_RENAME_FIELD; i < KITH_RUN_FUNCTION; i++)
        keys[3 + i] = kith_migration_key((kith_migration_kind)i);
    KITH_TRY(kith_expect_keys(path, change, keys));

    int count = 0;
    for (int i = KITH_RENAME_FIELD; i < KITH_RUN_FUNCTION; i++) {
        if (!kith_value_find(change, keys[3 + i])) continue;
        *kind = (kith_migration_kind)i;
        count++;
    }
    if (count == 1) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, change->origin,
                        "a change has one key such as \"renameField\", and this has %d", count);
}

static kith_status read_change(migration_reader *reader, const kith_path *path,
                               const kith_value *change)
{
    kith_migration migration = {.version = reader->version};
    KITH_TRY(read_kind(path, change, &migration.kind));
    KITH_TRY(kith_require_str(path, change, kith_migration_key(migration.kind), &migration.name));
    KITH_TRY(kith_optional_str(path, change, "to", &migration.to));
    KITH_TRY(kith_optional_str(path, change, "field", &migration.field));
    KITH_TRY(kith_optional_str(path, change, "class", &migration.class_name));
    KITH_TRY(kith_optional_str(path, change, "level", &migration.level));
    KITH_TRY(kith_check_migration(path, change->origin, &migration));
    if (KITH_PUSH(kith_sim_allocator(reader->sim), &reader->migrations, migration)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(path->report);
}

static kith_status read_version(migration_reader *reader, const kith_path *path,
                                const kith_value *entry)
{
    static const char *const keys[] = {"version", "changes", NULL};
    const kith_value *number;
    int64_t version;
    kith_value changes;
    KITH_TRY(kith_expect_keys(path, entry, keys));
    KITH_TRY(kith_require(path, entry, "version", &number));
    kith_path inner = kith_path_key(path, "version");
    KITH_TRY(kith_read_integer(&inner, number, 2, INT32_MAX, &version));
    // A change added under an already released version would never run on that version's saves.
    if (version <= reader->version)
        return KITH_FAIL_AT(&inner, KITH_ERROR_VALUE, number->origin,
                            "versions must rise, but %d follows %d", (int)version, reader->version);
    reader->version = (int)version;

    KITH_TRY(kith_optional_list(path, entry, "changes", &changes));
    inner = kith_path_key(path, "changes");
    kith_status status = KITH_OK;
    for (int i = 0; i < changes.count; i++) {
        kith_path item = kith_path_index(&inner, i);
        if (!kith_keep_going(path->report, &status,
                             read_change(reader, &item, &changes.as.items[i])))
            break;
    }
    return status;
}

static kith_status read_migrations(migration_reader *reader, kith_arena *arena, const char *file)
{
    static const char *const keys[] = {"format", "migrations", NULL};
    kith_path root = kith_path_root(kith_sim_report(reader->sim), NULL, NULL);
    kith_value document;
    int64_t format = FILE_FORMAT;
    const kith_value *present;
    kith_value entries;
    KITH_TRY(kith_read_document(arena, file, &document, root.report));
    if (document.kind != KITH_VALUE_MAP)
        return KITH_FAIL(root.report, KITH_ERROR_TYPE, &(kith_origin){.file = file, .line = 1},
                         "expected a map with \"migrations\", but the file holds %s",
                         kith_value_phrase(&document).text);
    KITH_TRY(kith_optional_integer(&root, &document, "format", 1, INT32_MAX, &format));
    if (format > FILE_FORMAT)
        return KITH_FAIL(root.report, KITH_ERROR_VERSION, document.origin,
                         "this file has format %d, from a newer release; this one reads format %d",
                         (int)format, FILE_FORMAT);
    KITH_TRY(kith_expect_keys(&root, &document, keys));
    KITH_TRY(kith_require(&root, &document, "migrations", &present));
    KITH_TRY(kith_optional_list(&root, &document, "migrations", &entries));

    kith_path list = kith_path_key(&root, "migrations");
    kith_status status = KITH_OK;
    for (int i = 0; i < entries.count; i++) {
        kith_path path = kith_path_index(&list, i);
        if (!kith_keep_going(root.report, &status,
                             read_version(reader, &path, &entries.as.items[i])))
            break;
    }
    return status;
}

bool kith_has_migration_file(const kith_sim *sim, const char *path)
{
    char real[KITH_PATH_SIZE];
    if (!kith_real_path(path, real)) return false;
    for (const kith_migration_list *list = kith_migrations_of(sim); list; list = list->earlier)
        if (list->file && kith_streq(list->file, real)) return true;
    return false;
}

kith_status kith_add_migration_file(kith_sim *sim, const char *path)
{
    if (kith_has_migration_file(sim, path)) return KITH_OK;
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    migration_reader reader = {.sim = sim, .version = 1};
    kith_status status = read_migrations(&reader, arena, path);
    if (status == KITH_OK) {
        char real[KITH_PATH_SIZE];
        kith_migrations_def def = {KITH_ABI, reader.version, reader.migrations.items,
                                   reader.migrations.count};
        status = kith_keep_migrations(sim, &def, kith_real_path(path, real) ? real : path);
    }
    kith_free(kith_sim_allocator(sim), reader.migrations.items);
    kith_arena_destroy(arena);
    return status;
}
