#include <kith/definition.h>

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/registry/class_settings.h"
#include "core/registry/registry.h"

#include <kith/document.h>

// One definition on its way to becoming a class.
typedef struct draft {
    kith_registry *registry;
    kith_arena *scratch;
    const kith_value *value;
    kith_path path;
    kith_class result;
    bool behaviors_known;
} draft;

static kith_status read_keys(draft *self)
{
    static const char *const keys[] = {"type", "behaviors", KITH_CLASS_SETTING_KEYS, "node", NULL};
    return kith_expect_keys(&self->path, self->value, keys);
}

static kith_status read_type(draft *self)
{
    const char *type;
    KITH_TRY(kith_require_str(&self->path, self->value, "type", &type));
    if (*type) {
        self->result.name = type;
        return KITH_OK;
    }
    return KITH_FAIL_AT(&self->path, KITH_ERROR_VALUE, kith_value_find(self->value, "type")->origin,
                        "the type is empty");
}

static kith_status read_behaviors(draft *self)
{
    const kith_value *names;
    kith_path path = kith_path_key(&self->path, "behaviors");
    KITH_TRY(kith_require(&self->path, self->value, "behaviors", &names));
    if (names->kind != KITH_VALUE_LIST)
        return KITH_WRONG_TYPE(&path, names, "a list, such as [Named, Motion] or []");
    if (names->count > KITH_MAX_BEHAVIORS)
        return KITH_FAIL_AT(&path, KITH_ERROR_LIMIT, names->origin,
                            "more than the limit of %d behaviors", KITH_MAX_BEHAVIORS);
    const kith_behavior **behaviors = KITH_NEW(self->scratch, const kith_behavior *, names->count);
    if (!behaviors) return KITH_OUT_OF_MEMORY(path.report);

    kith_status status = KITH_OK;
    for (int i = 0; i < names->count; i++) {
        kith_path inner = kith_path_index(&path, i);
        kith_status found =
            kith_require_behavior(self->registry, &inner, &names->as.items[i], &behaviors[i]);
        if (!kith_keep_going(path.report, &status, found)) break;
    }
    self->result.behaviors = behaviors;
    self->result.behavior_count = names->count;
    self->behaviors_known = status == KITH_OK;
    return status;
}

static kith_status read_node(draft *self)
{
    return kith_optional_bool(&self->path, self->value, "node", &self->result.node);
}

static kith_status read_settings(draft *self)
{
    return kith_read_class_settings(self->scratch, &self->path, self->value, &self->result);
}

// Where `item` was written, if it is an element of `array`, which was read from the list at `key`.
static const kith_origin *locate_element(const draft *self, const char *key, const void *array,
                                         size_t size, const void *item)
{
    const kith_value *list = kith_optional(self->value, key);
    size_t index = ((uintptr_t)item - (uintptr_t)array) / size;
    return list && array && index < (size_t)list->count ? list->as.items[index].origin : NULL;
}

static const kith_origin *locate(void *user, const void *item)
{
    const draft *self = user;
    const kith_class *result = &self->result;
    if (item == result) return kith_value_find(self->value, "type")->origin;
    const kith_origin *origin =
        locate_element(self, "behaviors", result->behaviors, sizeof *result->behaviors, item);
    return origin ? origin
                  : locate_element(self, "actions", result->actions, sizeof *result->actions, item);
}

static kith_status register_draft(draft *self)
{
    kith_registry *registry = self->registry;
    kith_checker checker = kith_registry_checker(registry, self->path.report);
    checker.locate = locate;
    checker.user = self;
    int number = registry->entries.count;
    KITH_TRY(kith_register_located_class(registry, NULL, &self->result, checker));
    if (number == registry->entries.count) return KITH_OK;

    // The draft's address must not stand for the class: a game's own may come to lie there.
    kith_entry *entry = registry->entries.items[number];
    entry->source = entry->copied_from = &entry->definition;
    return KITH_OK;
}

// The definition's type, or null if it has none that can be read.
static const char *type_of(const kith_value *definition)
{
    const char *type = NULL;
    kith_path silent = kith_path_root(NULL, NULL, NULL);
    kith_optional_str(&silent, definition, "type", &type);
    return type && *type ? type : NULL;
}

static kith_status add_definition(kith_registry *registry, kith_arena *scratch,
                                  const kith_value *value, kith_report *report)
{
    // A part that is wrong is left out of the class, so that the rest can still be checked.
    static kith_status (*const parts[])(draft *) = {
        read_keys, read_type, read_behaviors, read_node, read_settings,
    };
    const char *type = type_of(value);
    draft self = {registry, scratch, value, kith_path_root(report, type, NULL),
                  .result.node = true};
    if (value->kind != KITH_VALUE_MAP)
        return KITH_WRONG_TYPE(&self.path, value, "a definition, with \"type\" and \"behaviors\"");

    kith_status status = KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(parts); i++)
        if (!kith_keep_going(report, &status, parts[i](&self))) return status;
    if (self.result.name && self.behaviors_known)
        kith_keep_going(report, &status, register_draft(&self));
    return status;
}

// `seen` has room for every item.
static kith_status check_unique(const kith_value *items, int index, kith_index *seen,
                                kith_report *report)
{
    const char *type = type_of(&items[index]);
    if (!type) return KITH_OK;
    uint64_t hash = kith_hash_text(type, 0);
    for (kith_probe probe = kith_probe_for(seen, hash); kith_probe_next(&probe);) {
        const char *earlier = type_of(&items[probe.number]);
        if (!earlier || !kith_streq(earlier, type)) continue;
        const kith_origin *first = items[probe.number].origin;
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, items[index].origin,
                         "\"%.100s\" is defined twice; the first is %s %d", type,
                         first ? "on line" : "at index", first ? first->line : (int)probe.number);
    }
    kith_index_insert(seen, hash, (uint32_t)index);
    return KITH_OK;
}

static kith_status add_all(kith_registry *registry, const kith_value *list, kith_report *report)
{
    if (list->count > KITH_MAX_CLASSES)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, list->origin,
                         "more than the limit of %d classes", KITH_MAX_CLASSES);
    const kith_allocator *allocator = kith_arena_allocator(registry->arena);
    kith_arena *scratch = kith_arena_create(allocator);
    kith_index seen = {0};
    if (!scratch || !kith_index_reserve(allocator, &seen, list->count)) {
        kith_arena_destroy(scratch);
        return KITH_OUT_OF_MEMORY(report);
    }

    kith_status status = KITH_OK;
    for (int i = 0; i < list->count; i++) {
        kith_status added = check_unique(list->as.items, i, &seen, report);
        if (added == KITH_OK) added = add_definition(registry, scratch, &list->as.items[i], report);
        if (!kith_keep_going(report, &status, added)) break;
        kith_arena_reset(scratch);
    }
    kith_index_free(allocator, &seen);
    kith_arena_destroy(scratch);
    return status;
}

kith_status kith_register_definitions(kith_registry *registry, const kith_value *definitions,
                                      kith_report *report)
{
    static const char *const keys[] = {"definitions", NULL};
    kith_value list =
        definitions->kind == KITH_VALUE_LIST ? *definitions : kith_value_list(definitions, 1);
    kith_status status = KITH_OK;
    if (kith_value_find(definitions, "definitions")) {
        kith_path path = kith_path_root(report, NULL, NULL);
        if (!kith_keep_going(report, &status, kith_expect_keys(&path, definitions, keys)))
            return status;
        KITH_TRY(kith_optional_list(&path, definitions, "definitions", &list));
    }
    kith_registry_mark mark = kith_registry_get_mark(registry);
    kith_keep_going(report, &status, add_all(registry, &list, report));
    return kith_registry_undo_on_failure(registry, mark, status);
}

kith_status kith_register_definition_file(kith_registry *registry, const char *path,
                                          kith_report *report)
{
    kith_arena *arena = kith_arena_create(kith_arena_allocator(registry->arena));
    if (!arena) return KITH_OUT_OF_MEMORY(report);
    kith_value document;
    kith_status status = kith_read_document(arena, path, &document, report);
    if (status == KITH_OK) status = kith_register_definitions(registry, &document, report);
    kith_arena_destroy(arena);
    return status;
}
