// A registry's classes: checking one, layering its defaults, and finding it again.
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/registry/children.h"
#include "core/registry/class_copy.h"
#include "core/registry/mesh_config.h"
#include "core/registry/registry.h"
#include "core/registry/state_reader.h"

#include <kith/input.h>

#include <math.h>

const kith_entry *kith_find_entry(const kith_registry *registry, const char *key)
{
    kith_probe probe = kith_probe_for(&registry->entries_by_key, kith_hash_text(key, 0));
    while (kith_probe_next(&probe))
        if ((int)probe.number < registry->entries.count &&
            kith_streq(registry->entries.items[probe.number]->key, key))
            return registry->entries.items[probe.number];
    return NULL;
}

const kith_class *kith_find_class(const kith_registry *registry, const char *key)
{
    const kith_entry *entry = kith_find_entry(registry, key);
    return entry ? &entry->definition : NULL;
}

kith_status kith_require_entry(const kith_registry *registry, const kith_path *path,
                               const char *key, const kith_origin *origin, const kith_entry **entry)
{
    *entry = kith_find_entry(registry, key);
    if (*entry) return KITH_OK;
    if (kith_find_behavior(registry, key))
        return KITH_FAIL_AT(
            path, KITH_ERROR_UNKNOWN, origin,
            "unknown entity \"%s\": that is a behavior, so name a class that has it", key);
    kith_suggestion suggestion = {.written = key};
    for (int i = 0; i < registry->entries.count; i++)
        kith_suggest(&suggestion, registry->entries.items[i]->key);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "unknown entity \"%s\"%s", key,
                        suggestion.best ? kith_suggestion_text(&suggestion)
                                        : ": no definition or registered class has that name");
}

static kith_status add_action(kith_registry *registry, const kith_path *path,
                              const kith_origin *origin, kith_action_def action)
{
    if (!action.name || !*action.name)
        return KITH_FAIL_AT(path, KITH_ERROR_MISSING, origin, "an action has no name");
    if (action.type == KITH_ACTION_DIGITAL || (action.min_value == 0 && action.max_value == 0)) {
        action.min_value = action.type == KITH_ACTION_DIGITAL ? 0 : -1;
        action.max_value = 1;
    }
    if (!isfinite(action.max_value - action.min_value) || action.min_value >= action.max_value)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "action \"%s\": its least value must be below its greatest",
                            action.name);

    for (int i = 0; i < registry->actions.count; i++) {
        const kith_action_def *known = &registry->actions.items[i];
        if (!kith_streq(known->name, action.name)) continue;
        if (known->type == action.type && known->min_value == action.min_value &&
            known->max_value == action.max_value)
            return KITH_OK;
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                            "action \"%s\" is already declared with another type or range",
                            action.name);
    }
    if (registry->actions.count == KITH_MAX_ACTIONS)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, origin, "more than the limit of %d actions",
                            KITH_MAX_ACTIONS);
    if (KITH_PUSH(kith_arena_allocator(registry->arena), &registry->actions, action))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(path->report);
}

// A prefab's defaults may name its children, which each spawn then fills in.
static kith_status check_child_name(void *entry, const kith_path *path, const char *name,
                                    const kith_origin *origin, kith_entity *entity)
{
    int child;
    *entity = KITH_NONE;
    return kith_find_prefab_child(entry, path, name, origin, &child);
}

// Behaviors' defaults, then `default_state`; the class's tags come before any in either.
static kith_status layer_defaults(kith_arena *arena, const kith_path *path,
                                  const kith_class *source, kith_entry *entry)
{
    const kith_composition *composition = &entry->composition;
    const void **defaults = KITH_NEW(arena, const void *, composition->field_count);
    if (!defaults) return KITH_OUT_OF_MEMORY(path->report);
    for (int i = 0; i < composition->field_count; i++) defaults[i] = composition->fields[i].initial;

    kith_converter converter = {arena, entry->child_count > 0 ? check_child_name : NULL, NULL,
                                entry};
    kith_value undeclared;
    KITH_TRY(kith_read_state(&converter, path, composition, &source->default_state, defaults,
                             &undeclared));
    for (int i = 0; i < undeclared.count; i++)
        kith_warn_if_misspelled(path, composition, &undeclared.as.members[i]);

    kith_str_list tags;
    memcpy(&tags, defaults[KITH_FIELD_TAGS], sizeof tags);
    if (!kith_merge_tags(arena, source->tags, tags, &tags) ||
        !kith_value_copy(arena, &undeclared, &entry->undeclared))
        return KITH_OUT_OF_MEMORY(path->report);
    for (int i = 0; i < composition->field_count; i++) {
        const void *cell = i == KITH_FIELD_TAGS ? &tags : defaults[i];
        defaults[i] = kith_cell_clone(arena, composition->fields[i].type, cell);
        if (!defaults[i]) return KITH_OUT_OF_MEMORY(path->report);
    }
    entry->defaults = defaults;
    return KITH_OK;
}

static kith_status check_plain_parts(const kith_path *path, const kith_origin *origin,
                                     const kith_class *source)
{
    kith_path tags = kith_path_key(path, "tags");
    kith_path params = kith_path_key(path, "mesh.params");
    KITH_TRY(kith_validate_tags(&tags, source->tags, origin));
    KITH_TRY(kith_validate_value(&params, &source->mesh.params));
    if (source->mesh.standard && source->mesh.pbr)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "a mesh has a standard material or a pbr one, not both");
    if (!source->node && (source->mesh.source || source->poolable))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "only a node entity can have a mesh or be pooled");
    if (!source->node && (source->model || source->children.count > 0))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "only a node entity can have a model or children");
    kith_path model = kith_path_key(path, "model");
    if (source->model) KITH_TRY(kith_check_model_source(&model, origin, source->model));
    if (source->pool_size < 0 || source->behavior_count < 0 || source->action_count < 0)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin, "a count is negative");
    return KITH_OK;
}

static kith_status build_entry(kith_registry *registry, const kith_checker *checker,
                               const kith_class *source, kith_entry *entry)
{
    kith_path path = kith_path_root(checker->report, entry->key, NULL);
    KITH_TRY(check_plain_parts(&path, kith_origin_of_item(checker, source), source));
    if (source->own) KITH_TRY(kith_registry_admit(registry, source->own, checker->report));
    for (int i = 0; i < source->behavior_count; i++)
        KITH_TRY(kith_register_behavior(registry, source->behaviors[i], checker->report));
    KITH_TRY(kith_compose(checker, source, registry->arena, &entry->composition));
    KITH_TRY(kith_validate_value(&path, &source->children));
    KITH_TRY(kith_read_children(registry, &path, source->children, entry));
    KITH_TRY(layer_defaults(registry->arena, &path, source, entry));

    if (!kith_class_copy(registry->arena, source, &entry->definition))
        return KITH_OUT_OF_MEMORY(checker->report);
    for (int i = 0; i < source->action_count; i++)
        KITH_TRY(add_action(registry, &path, kith_origin_of_item(checker, &source->actions[i]),
                            entry->definition.actions[i]));
    return KITH_OK;
}

static kith_status add_class(kith_registry *registry, const char *key, const kith_class *source,
                             const kith_checker *checker)
{
    kith_report *report = checker->report;
    const kith_origin *origin = kith_origin_of_item(checker, source);
    if (!source->name || !*source->name || !*key || !kith_utf8_valid(key))
        return KITH_FAIL(report, KITH_ERROR_MISSING, origin, "a class needs a name, in UTF-8");
    if (kith_is_reserved_name(key))
        return KITH_FAIL(report, KITH_ERROR_VALUE, origin,
                         "entity \"%s\": names that start with \"kith\" are reserved", key);
    const kith_entry *known = kith_find_entry(registry, key);
    if (known && kith_class_equal(&known->definition, source)) return KITH_OK;
    if (known)
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, origin,
                         "another entity is already registered as \"%s\"", key);
    if (registry->entries.count == KITH_MAX_CLASSES)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, origin, "more than the limit of %d classes",
                         KITH_MAX_CLASSES);

    const kith_allocator *allocator = kith_arena_allocator(registry->arena);
    kith_index *index = &registry->entries_by_key;
    kith_entry *entry = KITH_NEW(registry->arena, kith_entry, 1);
    if (!entry || !(entry->key = kith_arena_string(registry->arena, key)))
        return KITH_OUT_OF_MEMORY(report);
    entry->number = registry->entries.count;
    entry->source = entry->copied_from = source;
    KITH_TRY(build_entry(registry, checker, source, entry));
    if (!kith_index_reserve(allocator, index, index->count + 1) ||
        !KITH_PUSH(allocator, &registry->entries, entry) ||
        (source->global && !KITH_PUSH(allocator, &registry->globals, entry)))
        return KITH_OUT_OF_MEMORY(report);
    kith_index_insert(index, kith_hash_text(key, 0), (uint32_t)entry->number);
    return KITH_OK;
}

kith_status kith_register_located_class(kith_registry *registry, const char *key,
                                        const kith_class *entity_class, kith_checker checker)
{
    if (!key) key = entity_class->name ? entity_class->name : "";
    kith_registry_mark mark = kith_registry_get_mark(registry);
    return kith_registry_undo_on_failure(registry, mark,
                                         add_class(registry, key, entity_class, &checker));
}

kith_status kith_register_class(kith_registry *registry, const char *key,
                                const kith_class *entity_class, kith_report *report)
{
    return kith_register_located_class(registry, key, entity_class,
                                       (kith_checker){.report = report});
}
