// Creating and destroying a registry, and registering its events and behaviors.
#include "core/registry/registry.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"

#include <stdio.h>

#define BUILTIN_PREFIX "kith."

kith_registry *kith_registry_create_empty(const kith_allocator *allocator)
{
    kith_arena *arena = kith_arena_create(allocator);
    kith_registry *registry = arena ? KITH_NEW(arena, kith_registry, 1) : NULL;
    if (registry)
        registry->arena = arena;
    else
        kith_arena_destroy(arena);
    return registry;
}

void kith_registry_destroy(kith_registry *registry)
{
    if (!registry) return;
    const kith_allocator *allocator = kith_arena_allocator(registry->arena);
    kith_free(allocator, registry->schemas.items);
    kith_free(allocator, registry->events.items);
    kith_free(allocator, registry->behaviors.items);
    kith_free(allocator, registry->vocabulary.items);
    kith_free(allocator, registry->entries.items);
    kith_free(allocator, (void *)registry->globals.items);
    kith_free(allocator, registry->actions.items);
    kith_index_free(allocator, &registry->entries_by_key);
    kith_arena_destroy(registry->arena);
}

kith_registry_mark kith_registry_get_mark(const kith_registry *registry)
{
    return (kith_registry_mark){registry->schemas.count, registry->events.count,
                                registry->behaviors.count, registry->entries.count,
                                registry->actions.count};
}

void kith_registry_undo(kith_registry *registry, kith_registry_mark mark)
{
    KITH_ASSERT(mark.entries <= registry->entries.count &&
                mark.behaviors <= registry->behaviors.count);
    registry->schemas.count = mark.schemas;
    registry->events.count = mark.events;
    registry->vocabulary.count = mark.events;
    registry->behaviors.count = mark.behaviors;
    registry->entries.count = mark.entries;
    registry->actions.count = mark.actions;
    while (registry->globals.count > 0 &&
           registry->globals.items[registry->globals.count - 1]->number >= mark.entries)
        registry->globals.count--;
}

kith_status kith_registry_undo_on_failure(kith_registry *registry, kith_registry_mark mark,
                                          kith_status status)
{
    if (status != KITH_OK) kith_registry_undo(registry, mark);
    return status;
}

kith_checker kith_registry_checker(const kith_registry *registry, kith_report *report)
{
    return (kith_checker){.report = report,
                          .vocabulary = registry->vocabulary.items,
                          .vocabulary_count = registry->vocabulary.count};
}

const kith_named *kith_named_by_table(const kith_named_list *list, const void *table)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i].table == table) return &list->items[i];
    return NULL;
}

static const kith_named *find_exactly(const kith_named_list *list, const char *name, bool builtin)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i].builtin == builtin && kith_streq(list->items[i].name, name))
            return &list->items[i];
    return NULL;
}

// A game's own name hides a built-in's, so that adding built-ins breaks no game.
static const void *find_table(const kith_named_list *list, const char *name)
{
    const kith_named *named = find_exactly(list, name, false);
    if (kith_starts_with(name, BUILTIN_PREFIX)) name += strlen(BUILTIN_PREFIX);
    if (!named) named = find_exactly(list, name, true);
    return named ? named->table : NULL;
}

static bool is_builtin(const kith_schema *schema)
{
    return schema && schema->name && kith_is_reserved_name(schema->name);
}

static kith_status add_name(kith_registry *registry, kith_named_list *list, const char *what,
                            kith_named named, kith_report *report)
{
    if (kith_is_reserved_name(named.name))
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                         "%s \"%s\": names that start with \"kith\" are reserved", what,
                         named.name);
    if (find_exactly(list, named.name, named.builtin))
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, NULL,
                         "another %s is already registered as \"%s\"", what, named.name);
    if (KITH_PUSH(kith_arena_allocator(registry->arena), list, named)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(report);
}

static kith_status add_event(kith_registry *registry, const kith_type *event, bool builtin,
                             kith_report *report)
{
    if (kith_named_by_table(&registry->events, event)) return KITH_OK;
    const char *problem = kith_type_error(event);
    if (!problem && event->kind != KITH_KIND_RECORD) problem = "an event must be a record";
    if (problem)
        return KITH_FAIL(report, KITH_ERROR_COMPOSITION, NULL, "event \"%s\": %s",
                         event && event->name ? event->name : "", problem);
    if (!KITH_PUSH(kith_arena_allocator(registry->arena), &registry->vocabulary, event))
        return KITH_OUT_OF_MEMORY(report);
    return add_name(registry, &registry->events, "event", (kith_named){event->name, event, builtin},
                    report);
}

kith_status kith_register_event(kith_registry *registry, const kith_type *event,
                                kith_report *report)
{
    kith_registry_mark mark = kith_registry_get_mark(registry);
    return kith_registry_undo_on_failure(registry, mark, add_event(registry, event, false, report));
}

kith_status kith_register_vocabulary(kith_registry *registry, const kith_schema *schema,
                                     kith_report *report)
{
    for (int i = 0; i < registry->schemas.count; i++)
        if (registry->schemas.items[i] == schema) return KITH_OK;
    if (schema->abi != KITH_ABI)
        return KITH_FAIL(report, KITH_ERROR_VERSION, NULL,
                         "a schema was generated by another release of Kith; rebuild it");
    if (!KITH_PUSH(kith_arena_allocator(registry->arena), &registry->schemas, schema))
        return KITH_OUT_OF_MEMORY(report);

    for (int i = 0; i < schema->import_count; i++)
        KITH_TRY(kith_register_vocabulary(registry, schema->imports[i], report));
    for (int i = 0; i < schema->event_count; i++)
        KITH_TRY(add_event(registry, schema->events[i], is_builtin(schema), report));
    for (int i = 0; i < schema->behavior_count; i++)
        KITH_TRY(kith_register_behavior(registry, schema->behaviors[i], report));
    return KITH_OK;
}

kith_status kith_registry_admit(kith_registry *registry, const kith_behavior *behavior,
                                kith_report *report)
{
    if (!behavior) return KITH_FAIL(report, KITH_ERROR_MISSING, NULL, "a behavior is null");
    if (behavior->schema) KITH_TRY(kith_register_vocabulary(registry, behavior->schema, report));
    kith_checker checker = kith_registry_checker(registry, report);
    KITH_TRY(kith_check_behavior(&checker, behavior));
    return behavior->base ? kith_register_behavior(registry, behavior->base, report) : KITH_OK;
}

static kith_status add_behavior(kith_registry *registry, const kith_behavior *behavior,
                                kith_report *report)
{
    if (kith_named_by_table(&registry->behaviors, behavior)) return KITH_OK;
    KITH_TRY(kith_registry_admit(registry, behavior, report));
    // Admitting it may have added its whole schema.
    if (kith_named_by_table(&registry->behaviors, behavior)) return KITH_OK;
    kith_named named = {behavior->name, behavior, is_builtin(behavior->schema)};
    return add_name(registry, &registry->behaviors, "behavior", named, report);
}

kith_status kith_register_behavior(kith_registry *registry, const kith_behavior *behavior,
                                   kith_report *report)
{
    kith_registry_mark mark = kith_registry_get_mark(registry);
    return kith_registry_undo_on_failure(registry, mark, add_behavior(registry, behavior, report));
}

bool kith_is_long_name(const char *written, const char *builtin)
{
    if (kith_streq(written, "HavokPhysicsBodyBehavior")) written = "BodyBehavior";
    return kith_starts_with(written, builtin) && kith_streq(written + strlen(builtin), "Behavior");
}

static const kith_behavior *find_by_long_name(const kith_named_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++) {
        const kith_named *named = &list->items[i];
        if (named->builtin && kith_is_long_name(name, named->name)) return named->table;
    }
    return NULL;
}

const kith_behavior *kith_find_behavior(const kith_registry *registry, const char *name)
{
    const kith_behavior *behavior = find_table(&registry->behaviors, name);
    return behavior ? behavior : find_by_long_name(&registry->behaviors, name);
}

static kith_status require_table(const kith_named_list *list, const char *what,
                                 const kith_path *path, const kith_value *name, const void **table)
{
    const char *text;
    KITH_TRY(kith_read_str(path, name, &text));
    *table = find_table(list, text);
    if (*table) return KITH_OK;
    kith_suggestion suggestion = {.written = text};
    for (int i = 0; i < list->count; i++) kith_suggest_part(&suggestion, list->items[i].name);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, name->origin, "unknown %s \"%s\"%s", what, text,
                        kith_suggestion_text(&suggestion));
}

kith_status kith_require_behavior(const kith_registry *registry, const kith_path *path,
                                  const kith_value *name, const kith_behavior **behavior)
{
    const void *table =
        name->kind == KITH_VALUE_STRING ? kith_find_behavior(registry, name->as.string) : NULL;
    if (!table) KITH_TRY(require_table(&registry->behaviors, "behavior", path, name, &table));
    *behavior = table;
    return KITH_OK;
}

kith_status kith_require_event(const kith_registry *registry, const kith_path *path,
                               const kith_value *name, const kith_type **event)
{
    const void *table;
    KITH_TRY(require_table(&registry->events, "event", path, name, &table));
    *event = table;
    return KITH_OK;
}

bool kith_saved_name(const kith_named_list *list, const void *table, kith_arena *arena,
                     kith_value *name)
{
    const kith_named *named = kith_named_by_table(list, table);
    size_t size = sizeof BUILTIN_PREFIX + strlen(named->name);
    char *text = kith_arena_allocate(arena, size);
    if (!text) return false;
    snprintf(text, size, "%s%s", named->builtin ? BUILTIN_PREFIX : "", named->name);
    *name = kith_value_string(text);
    return true;
}
