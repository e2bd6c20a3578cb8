#include "data/migration/migration.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/sim/plugin.h"
#include "data/migration/convert.h"
#include "data/migration/run.h"

enum { NAME = 1, TO = 2, FIELD = 4, CLASS = 8, LEVEL = 16, FUNCTION = 32 };

static const struct {
    const char *key;
    int needs, allows;
} kinds[] = {
    [KITH_RENAME_FIELD] = {"renameField", NAME | TO, CLASS},
    [KITH_DROP_FIELD] = {"dropField", NAME, CLASS},
    [KITH_CONVERT_FIELD] = {"convertField", NAME | TO, CLASS},
    [KITH_RENAME_CHOICE] = {"renameChoice", NAME | TO | FIELD, CLASS},
    [KITH_RENAME_CLASS] = {"renameClass", NAME | TO, 0},
    [KITH_DROP_CLASS] = {"dropClass", NAME, 0},
    [KITH_RENAME_BEHAVIOR] = {"renameBehavior", NAME | TO, CLASS},
    [KITH_DROP_BEHAVIOR] = {"dropBehavior", NAME, CLASS},
    [KITH_RENAME_EVENT] = {"renameEvent", NAME | TO, 0},
    [KITH_DROP_EVENT] = {"dropEvent", NAME, 0},
    [KITH_RENAME_NODE] = {"renameNode", NAME | TO, LEVEL},
    [KITH_DROP_NODE] = {"dropNode", NAME, LEVEL},
    [KITH_RUN_FUNCTION] = {"a function's migration", FUNCTION, CLASS},
};

const char *kith_migration_key(kith_migration_kind kind)
{
    return kinds[kind].key;
}

static kith_status check_members(const kith_path *path, const kith_origin *origin,
                                 const kith_migration *migration)
{
    static const char *const names[] = {"name", "to", "field", "class", "level", "function"};
    const char *texts[] = {migration->name,  migration->to,
                           migration->field, migration->class_name,
                           migration->level, migration->function ? "f" : NULL};
    const char *key = kinds[migration->kind].key;
    int needs = kinds[migration->kind].needs;
    for (int i = 0; i < KITH_COUNT_OF(names); i++) {
        if (texts[i] && !((needs | kinds[migration->kind].allows) & 1 << i))
            return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "%s takes no \"%s\"", key,
                                names[i]);
        if (texts[i] ? !*texts[i] : (needs & 1 << i) != 0)
            return KITH_FAIL_AT(path, KITH_ERROR_MISSING, origin, "%s needs a \"%s\"", key,
                                names[i]);
    }
    return KITH_OK;
}

kith_status kith_check_migration(const kith_path *path, const kith_origin *origin,
                                 const kith_migration *migration)
{
    if (migration->kind < KITH_RENAME_FIELD || migration->kind > KITH_RUN_FUNCTION)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "%d is not a kind of migration",
                            (int)migration->kind);
    if (migration->version < 2)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "a game starts at version 1, so a migration's must be at least 2");
    KITH_TRY(check_members(path, origin, migration));
    if (migration->kind == KITH_RENAME_FIELD && strchr(migration->to, '.'))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "\"to\" is the member's new name alone, such as \"%s\"",
                            strrchr(migration->to, '.') + 1);
    kith_conversion conversion;
    if (migration->kind != KITH_CONVERT_FIELD) return KITH_OK;
    return kith_read_conversion(path, origin, migration->to, &conversion);
}

static bool own_texts(kith_arena *arena, kith_migration *migration)
{
    const char **texts[] = {&migration->name, &migration->to, &migration->field,
                            &migration->class_name, &migration->level};
    for (int i = 0; i < KITH_COUNT_OF(texts); i++) {
        if (!*texts[i]) continue;
        *texts[i] = kith_arena_string(arena, *texts[i]);
        if (!*texts[i]) return false;
    }
    return true;
}

static void insert_by_version(kith_migration_list *list, kith_migration migration)
{
    int at = list->count++;
    for (; at > 0 && list->items[at - 1].version > migration.version; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = migration;
}

static const char plugin_name[] = "migrations";

typedef struct migrator {
    kith_sim *sim;
    const kith_migration_list *list;
} migrator;

const kith_migration_list *kith_migrations_of(const kith_sim *sim)
{
    const migrator *self = kith_plugin_user(sim, plugin_name);
    return self ? self->list : NULL;
}

void kith_undo_migrations(kith_sim *sim, const kith_migration_list *list)
{
    migrator *self = kith_plugin_user(sim, plugin_name);
    if (self) self->list = list;
}

static int game_version(void *user)
{
    return kith_game_version(((const migrator *)user)->sim);
}

static kith_status migrate(void *user, int saved_version, kith_arena *arena, kith_value *snapshot)
{
    const migrator *self = user;
    return kith_run_migrations(self->sim, self->list, saved_version, arena, snapshot);
}

static kith_status install(kith_sim *sim, const kith_migration_list *list)
{
    migrator *self = kith_plugin_user(sim, plugin_name);
    if (!self) {
        if (!(self = KITH_NEW(kith_sim_arena(sim), migrator, 1)))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        kith_plugin plugin = {
            .name = plugin_name, .user = self, .game_version = game_version, .migrate = migrate};
        KITH_TRY(kith_add_plugin(sim, &plugin));
    }
    *self = (migrator){sim, list};
    return KITH_OK;
}

kith_status kith_keep_migrations(kith_sim *sim, const kith_migrations_def *def, const char *file)
{
    const kith_migration_list *earlier = kith_migrations_of(sim);
    int count = earlier ? earlier->count : 0;
    if (def->migration_count > KITH_MAX_MIGRATIONS - count)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_LIMIT, &(kith_origin){.file = file},
                         "more than the limit of %d migrations", KITH_MAX_MIGRATIONS);
    kith_migration_list *list = KITH_NEW(kith_sim_arena(sim), kith_migration_list, 1);
    if (!list) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *list = (kith_migration_list){
        .earlier = earlier,
        .file = file ? kith_arena_string(kith_sim_arena(sim), file) : NULL,
        .items = KITH_NEW(kith_sim_arena(sim), kith_migration, count + def->migration_count),
    };
    if (!list->items || (file && !list->file)) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));

    int version = def->version > kith_game_version(sim) ? def->version : kith_game_version(sim);
    for (int i = 0; i < count; i++) insert_by_version(list, earlier->items[i]);
    for (int i = 0; i < def->migration_count; i++) {
        kith_migration migration = def->migrations[i];
        if (!own_texts(kith_sim_arena(sim), &migration))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        if (migration.version > version) version = migration.version;
        insert_by_version(list, migration);
    }
    list->version = version;
    return install(sim, list);
}

kith_migrations_def kith_default_migrations_def(void)
{
    return (kith_migrations_def){.abi = KITH_ABI, .version = 1};
}

kith_status kith_add_migrations(kith_sim *sim, const kith_migrations_def *def)
{
    KITH_TRY(KITH_CHECK_DEF(kith_sim_report(sim), def, migrations));
    if (def->migration_count < 0 || (def->migration_count > 0 && !def->migrations))
        return KITH_MISUSE(sim, "the def counts %d migrations that it does not have",
                           def->migration_count);
    kith_path root = kith_path_root(kith_sim_report(sim), NULL, NULL);
    kith_path list = kith_path_key(&root, "migrations");
    for (int i = 0; i < def->migration_count; i++) {
        kith_path path = kith_path_index(&list, i);
        KITH_TRY(kith_check_migration(&path, NULL, &def->migrations[i]));
    }
    return kith_keep_migrations(sim, def, NULL);
}

int kith_game_version(const kith_sim *sim)
{
    const kith_migration_list *list = kith_migrations_of(sim);
    return list && list->version > 1 ? list->version : 1;
}
