#include "data/migration/run.h"

#include "core/base/text.h"
#include "core/sim/plugin.h"
#include "data/migration/migration.h"
#include "data/migration/mutable_value.h"

#include <stdio.h>

typedef struct migration_run {
    kith_arena *arena;
    kith_report *report;
    kith_value *snapshot, *entities;
    kith_value *level;     // the scene's section, or null
    kith_value *events[2]; // those that are queued, and the timers; either may be null
} migration_run;

// What follows the name in a marker's label: nothing, a count such as `#2`, or a `place`
// entry's display name. Null if the label is another's.
static const char *label_ending(const char *label, const char *prefix, const char *name)
{
    if (!kith_starts_with(label, prefix) || !kith_starts_with(label + strlen(prefix), name))
        return NULL;
    const char *ending = label + strlen(prefix) + strlen(name);
    if (!*ending || (*prefix && kith_starts_with(ending, " \""))) return ending;
    bool counted = *ending == '#' && ending[1] && !ending[1 + strspn(ending + 1, "0123456789")];
    return counted ? ending : NULL;
}

// A marker that the save has seen must stay seen under its new name, or it would spawn again.
static kith_status edit_markers(const migration_run *run, const char *prefix,
                                const kith_migration *migration)
{
    kith_value *labels = kith_draft_find(run->level, "markers");
    if (!labels || labels->kind != KITH_VALUE_LIST) return KITH_OK;
    int kept = 0;
    for (int i = 0; i < labels->count; i++) {
        kith_value label = labels->as.items[i];
        const char *ending = label_ending(kith_draft_text(&label), prefix, migration->name);
        if (ending && !migration->to) continue;
        if (ending) {
            size_t size = strlen(prefix) + strlen(migration->to) + strlen(ending) + 1;
            char *text = kith_arena_allocate(run->arena, size);
            if (!text) return KITH_OUT_OF_MEMORY(run->report);
            snprintf(text, size, "%s%s%s", prefix, migration->to, ending);
            label = kith_value_string(text);
        }
        *kith_draft_at(labels, kept++) = label;
    }
    labels->count = kept;
    return KITH_OK;
}

static kith_status migrate_class(const migration_run *run, const kith_migration *migration)
{
    KITH_TRY(edit_markers(run, "place:", migration));
    if (!migration->to)
        return kith_drop_saved_entities(run->arena, migration, run->snapshot, run->report);
    kith_draft_edit_names(run->entities, "name", migration->name, migration->to);
    return KITH_OK;
}

static kith_status migrate_node(const migration_run *run, const kith_migration *migration)
{
    const char *level = kith_draft_text(kith_value_find(run->level, "name"));
    if (migration->level && !kith_streq(migration->level, level)) return KITH_OK;
    KITH_TRY(edit_markers(run, "", migration));
    kith_draft_edit_names(kith_draft_find(run->level, "nodes"), "name", migration->name,
                          migration->to);
    kith_draft_edit_names(kith_draft_find(run->level, "parents"), "name", migration->name,
                          migration->to);
    if (!migration->to)
        return kith_drop_saved_entities(run->arena, migration, run->snapshot, run->report);
    for (int i = 0; i < run->entities->count; i++) {
        kith_value *state = kith_draft_find(kith_draft_at(run->entities, i), "state");
        kith_draft_rename(kith_draft_find(state, "nodeName"), migration->name, migration->to);
    }
    return KITH_OK;
}

static kith_status migrate_each(const migration_run *run, const kith_migration *migration)
{
    for (int i = 0; i < run->entities->count; i++) {
        kith_value *entity = kith_draft_at(run->entities, i);
        if (migration->class_name &&
            !kith_streq(kith_draft_text(kith_value_find(entity, "name")), migration->class_name))
            continue;
        if (migration->kind != KITH_RENAME_BEHAVIOR && migration->kind != KITH_DROP_BEHAVIOR) {
            KITH_TRY(kith_migrate_state(run->arena, migration, entity, run->report));
            continue;
        }
        kith_draft_edit_names(kith_draft_find(entity, "attached"), NULL, migration->name,
                              migration->to);
        kith_draft_edit_names(kith_draft_find(entity, "detached"), NULL, migration->name,
                              migration->to);
    }
    return KITH_OK;
}

// A change to a field reaches an event's members only if its `class` names that event.
static kith_status migrate_events(const migration_run *run, const kith_migration *migration)
{
    for (int list = 0; migration->class_name && list < KITH_COUNT_OF(run->events); list++) {
        for (int i = 0; kith_value_at(run->events[list], i); i++) {
            kith_value *event = kith_draft_at(run->events[list], i);
            if (kith_streq(kith_draft_text(kith_value_find(event, "name")), migration->class_name))
                KITH_TRY(kith_migrate_event(run->arena, migration, event, run->report));
        }
    }
    return KITH_OK;
}

static kith_status migrate(const migration_run *run, const kith_migration *migration)
{
    switch (migration->kind) {
    case KITH_RENAME_FIELD:
    case KITH_DROP_FIELD:
    case KITH_CONVERT_FIELD:
    case KITH_RENAME_CHOICE:
        KITH_TRY(migrate_events(run, migration));
        return migrate_each(run, migration);
    case KITH_RENAME_BEHAVIOR:
    case KITH_DROP_BEHAVIOR:
    case KITH_RUN_FUNCTION: return migrate_each(run, migration);
    case KITH_RENAME_CLASS:
    case KITH_DROP_CLASS: return migrate_class(run, migration);
    case KITH_RENAME_NODE:
    case KITH_DROP_NODE: return migrate_node(run, migration);
    case KITH_RENAME_EVENT:
    case KITH_DROP_EVENT:
        for (int list = 0; list < KITH_COUNT_OF(run->events); list++)
            kith_draft_edit_names(run->events[list], "name", migration->name, migration->to);
        return KITH_OK;
    }
    KITH_UNREACHABLE();
}

kith_status kith_run_migrations(kith_sim *sim, const kith_migration_list *list, int saved_version,
                                kith_arena *arena, kith_value *snapshot)
{
    KITH_TRY(kith_draft(arena, snapshot, kith_sim_report(sim)));
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].version <= saved_version) continue;
        // Looked up again each time, because adding a section moves the others.
        migration_run run = {arena,
                             kith_sim_report(sim),
                             snapshot,
                             kith_draft_find(snapshot, "entities"),
                             kith_draft_find(snapshot, "level"),
                             {kith_draft_find(snapshot, "events"),
                              kith_draft_find(kith_draft_find(snapshot, "timers"), "waiting")}};
        KITH_TRY(migrate(&run, &list->items[i]));
    }
    return KITH_OK;
}
