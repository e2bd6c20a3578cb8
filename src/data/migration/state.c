// Migrating the state of one saved entity, or the data of one saved event.
#include "core/base/assert.h"
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "data/migration/convert.h"
#include "data/migration/mutable_value.h"
#include "data/migration/run.h"

struct kith_saved_entity {
    kith_arena *arena;
    const kith_migration *migration;
    kith_path path; // its name and ID
    kith_value *state;
    kith_status status;
};

const char *kith_saved_entity_id(const kith_saved_entity *entity)
{
    return entity->path.id ? entity->path.id : "";
}

const char *kith_saved_entity_name(const kith_saved_entity *entity)
{
    return entity->path.key;
}

const kith_value *kith_saved_field(const kith_saved_entity *entity, const char *field)
{
    return kith_value_find(entity->state, field);
}

static kith_status set_field(kith_saved_entity *entity, const char *field, kith_value value)
{
    kith_path path = kith_path_key(&entity->path, field);
    KITH_TRY(kith_validate_value(&path, &value));
    kith_value *place = kith_value_copy(entity->arena, &value, &value)
                            ? kith_draft_add(entity->arena, entity->state, field)
                            : NULL;
    if (!place) return KITH_OUT_OF_MEMORY(path.report);
    *place = value;
    return KITH_OK;
}

void kith_set_saved_field(kith_saved_entity *entity, const char *field, kith_value value)
{
    if (entity->status == KITH_OK) entity->status = set_field(entity, field, value);
}

void kith_drop_saved_field(kith_saved_entity *entity, const char *field)
{
    kith_draft_remove(entity->state, field);
}

static kith_status run_function(kith_saved_entity *entity)
{
    const kith_migration *migration = entity->migration;
    const char *refusal = migration->function(migration->user, entity);
    if (!refusal || entity->status != KITH_OK) return entity->status;
    return KITH_FAIL_AT(&entity->path, KITH_ERROR_VALUE, entity->state->origin,
                        "the migration to version %d failed: %s", migration->version, refusal);
}

static void rename_choice(const kith_migration *migration, kith_value *value)
{
    kith_draft_rename(value, migration->name, migration->to);
    for (int i = 0; kith_value_at(value, i); i++) rename_choice(migration, kith_draft_at(value, i));
}

static kith_status edit_member(const kith_saved_entity *entity, const kith_path *path,
                               kith_value *map, kith_member *member)
{
    const kith_migration *migration = entity->migration;
    kith_conversion conversion;
    switch (migration->kind) {
    case KITH_DROP_FIELD: kith_draft_remove(map, member->key); return KITH_OK;
    case KITH_RENAME_CHOICE: rename_choice(migration, &member->value); return KITH_OK;
    case KITH_CONVERT_FIELD:
        KITH_TRY(kith_read_conversion(path, NULL, migration->to, &conversion));
        return kith_convert_saved(entity->arena, path, conversion, &member->value);
    default:
        if (kith_value_find(map, migration->to))
            return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, member->origin,
                                "the migration to version %d renames it \"%s\", which the save "
                                "has too; drop one of them first",
                                migration->version, migration->to);
        member->key = migration->to;
        return KITH_OK;
    }
}

// Follows the dotted `rest` through maps, and through every item of a list.
static kith_status edit_below(const kith_saved_entity *entity, const kith_path *path,
                              kith_value *value, const char *rest)
{
    for (int i = 0; kith_value_at(value, i); i++) {
        kith_path item = kith_path_index(path, i);
        KITH_TRY(edit_below(entity, &item, kith_draft_at(value, i), rest));
    }
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++) {
        kith_member *member = (kith_member *)&value->as.members[i];
        if (!kith_starts_with(rest, member->key)) continue;
        const char *after = rest + strlen(member->key);
        kith_path inner = kith_path_key(path, member->key);
        if (!*after) return edit_member(entity, &inner, value, member);
        if (*after == '.') return edit_below(entity, &inner, &member->value, after + 1);
    }
    return KITH_OK;
}

// `key` is where the item keeps its fields.
static kith_status migrate_fields(kith_arena *arena, const kith_migration *migration,
                                  kith_value *item, const char *key, kith_report *report)
{
    const char *id = kith_draft_text(kith_value_find(item, "id"));
    kith_saved_entity saved = {
        .arena = arena,
        .migration = migration,
        .path =
            kith_path_root(report, kith_draft_text(kith_value_find(item, "name")), *id ? id : NULL),
        .state = kith_draft_find(item, key),
    };
    if (!saved.state ||
        (saved.state->kind != KITH_VALUE_MAP && saved.state->kind != KITH_VALUE_NULL))
        return KITH_OK;
    if (migration->function) return run_function(&saved);
    return edit_below(&saved, &saved.path, saved.state,
                      migration->field ? migration->field : migration->name);
}

kith_status kith_migrate_state(kith_arena *arena, const kith_migration *migration,
                               kith_value *entity, kith_report *report)
{
    return migrate_fields(arena, migration, entity, "state", report);
}

kith_status kith_migrate_event(kith_arena *arena, const kith_migration *migration,
                               kith_value *event, kith_report *report)
{
    KITH_ASSERT(!migration->function);
    return migrate_fields(arena, migration, event, "data", report);
}
