// Filling a registry from a schema, or from another registry.
#include "core/reflect/located_value.h"
#include "core/registry/registry.h"

static bool copy_contents(kith_registry *to, const kith_registry *from)
{
    const kith_allocator *allocator = kith_arena_allocator(to->arena);
    if (!KITH_RESERVE(allocator, &to->schemas, from->schemas.count) ||
        !KITH_RESERVE(allocator, &to->events, from->events.count) ||
        !KITH_RESERVE(allocator, &to->behaviors, from->behaviors.count) ||
        !KITH_RESERVE(allocator, &to->vocabulary, from->vocabulary.count))
        return false;
    KITH_COPY_ARRAY(&to->schemas, &from->schemas);
    KITH_COPY_ARRAY(&to->events, &from->events);
    KITH_COPY_ARRAY(&to->behaviors, &from->behaviors);
    KITH_COPY_ARRAY(&to->vocabulary, &from->vocabulary);

    for (int i = 0; i < from->entries.count; i++) {
        const kith_entry *entry = from->entries.items[i];
        if (kith_register_class(to, entry->key, &entry->definition, NULL) != KITH_OK) return false;
        to->entries.items[i]->source = entry->source;
        to->entries.items[i]->copied_from = &entry->definition;
        to->entries.items[i]->written = entry->written;
        if (!kith_own_located(to->arena, &to->entries.items[i]->written)) return false;
    }
    return true;
}

kith_registry *kith_registry_clone(const kith_registry *source, const kith_allocator *allocator)
{
    kith_registry *clone = kith_registry_create_empty(allocator);
    if (clone && copy_contents(clone, source)) return clone;
    kith_registry_destroy(clone);
    return NULL;
}

static kith_status add_schema(kith_registry *registry, const kith_schema *schema,
                              kith_report *report)
{
    KITH_TRY(kith_register_vocabulary(registry, schema, report));
    for (int i = 0; i < schema->import_count; i++)
        KITH_TRY(add_schema(registry, schema->imports[i], report));
    for (int i = 0; i < schema->class_count; i++)
        KITH_TRY(kith_register_class(registry, NULL, schema->classes[i], report));
    return KITH_OK;
}

kith_status kith_register_schema(kith_registry *registry, const kith_schema *schema,
                                 kith_report *report)
{
    kith_registry_mark mark = kith_registry_get_mark(registry);
    return kith_registry_undo_on_failure(registry, mark, add_schema(registry, schema, report));
}
