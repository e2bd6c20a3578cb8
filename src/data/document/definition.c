#include <kith/definition.h>

#include "core/base/text.h"
#include "core/reflect/located_value.h"
#include "core/reflect/value_reader.h"
#include "core/registry/class_settings.h"
#include "core/registry/registry.h"
#include "core/registry/state_reader.h"
#include "data/document/extends.h"

#include <kith/document.h>

enum { MAX_LATER_BASES = 1000, MAX_INHERITED_BYTES = 128 << 20 };

// A definition that is being turned into a class.
typedef struct draft {
    kith_registry *registry;
    kith_arena *scratch;
    const kith_value *value;
    kith_path path;
    const kith_entry *base; // that it extends, or null
    kith_value settings;    // `value`, merged with the base's state and mesh
    kith_class result;
    bool behaviors_known;
} draft;

static kith_status read_keys(draft *self)
{
    static const char *const keys[] = {"type", "extends", "behaviors", KITH_CLASS_SETTING_KEYS,
                                       "node", NULL};
    return kith_expect_keys_advising(&self->path, self->value, keys,
                                     "; a field's value goes under defaultState");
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
    if (self->base && !kith_optional(self->value, "behaviors")) {
        self->behaviors_known = true;
        return KITH_OK;
    }
    KITH_TRY(kith_require(&self->path, self->value, "behaviors", &names));
    if (self->base && self->result.own)
        return KITH_FAIL_AT(&path, KITH_ERROR_COMPOSITION, names->origin,
                            "%s has hooks or fields of its own, which rely on its behaviors, so "
                            "those cannot change",
                            self->base->key);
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

static kith_status read_base(draft *self)
{
    const char *name = NULL;
    KITH_TRY(kith_optional_str(&self->path, self->value, "extends", &name));
    if (!name) return KITH_OK;
    kith_path path = kith_path_key(&self->path, "extends");
    KITH_TRY(kith_require_entry(self->registry, &path, name,
                                kith_value_find(self->value, "extends")->origin, &self->base));
    if (kith_extend_class(self->scratch, self->base, &self->settings, &self->result))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(path.report);
}

static kith_status read_node(draft *self)
{
    return kith_optional_bool(&self->path, self->value, "node", &self->result.node);
}

static kith_status read_settings(draft *self)
{
    return kith_read_class_settings(self->scratch, &self->path, &self->settings, &self->result);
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

    // Do not identify the class by the draft's stack address, which a game's own class may later
    // have.
    kith_entry *entry = registry->entries.items[number];
    entry->source = entry->copied_from = &entry->definition;
    const kith_value none = kith_value_null();
    if (kith_merge_maps(self->scratch, self->base ? &self->base->written : &none, &self->settings,
                        &entry->written) &&
        kith_own_located(registry->arena, &entry->written))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(self->path.report);
}

// Null if the definition has no such name that can be read.
static const char *text_at(const kith_value *definition, const char *key)
{
    const char *text = NULL;
    kith_path silent = kith_path_root(NULL, NULL, NULL);
    kith_optional_str(&silent, definition, key, &text);
    return text && *text ? text : NULL;
}

static kith_status add_definition(kith_registry *registry, kith_arena *scratch,
                                  const kith_value *value, kith_report *report)
{
    // A part that fails is left out of the class, so that the rest can still be checked.
    static kith_status (*const parts[])(draft *) = {
        read_keys, read_type, read_behaviors, read_node, read_settings,
    };
    const char *type = text_at(value, "type");
    draft self = {
        registry,           scratch, value, kith_path_root(report, type, NULL), .settings = *value,
        .result.node = true};
    if (value->kind != KITH_VALUE_MAP)
        return KITH_WRONG_TYPE(&self.path, value, "a definition, with \"type\" and \"behaviors\"");
    KITH_TRY(read_base(&self));

    kith_status status = KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(parts); i++)
        if (!kith_keep_going(report, &status, parts[i](&self))) return status;
    if (self.result.name && self.behaviors_known)
        kith_keep_going(report, &status, register_draft(&self));
    return status;
}

typedef enum progress { WAITING, IN_PROGRESS, ADDED, FAILED } progress;

// A list of definitions, any of which may extend a later one.
typedef struct batch {
    kith_registry *registry;
    kith_report *report;
    kith_arena *scratch;
    const kith_value *items;
    kith_index by_type; // has room for every item
    uint8_t *progress;
    size_t used_before; // of the registry's arena
} batch;

static int find_type(const batch *list, const char *type)
{
    kith_probe probe = kith_probe_for(&list->by_type, kith_hash_text(type, 0));
    while (kith_probe_next(&probe)) {
        const char *listed = text_at(&list->items[probe.number], "type");
        if (listed && kith_streq(listed, type)) return (int)probe.number;
    }
    return -1;
}

static kith_status check_unique(const batch *list, int index)
{
    const char *type = text_at(&list->items[index], "type");
    int earlier = type ? find_type(list, type) : index;
    if (earlier == index || earlier < 0) return KITH_OK;
    const kith_origin *first = list->items[earlier].origin;
    return KITH_FAIL(list->report, KITH_ERROR_DUPLICATE, list->items[index].origin,
                     "\"%.100s\" is defined twice; the first is %s %d", type,
                     first ? "on line" : "at index", first ? first->line : earlier);
}

static kith_status add_item(const batch *list, int index, int depth);

// A base that is in the list is added first. If it fails, it alone is reported.
static kith_status add_base(const batch *list, const kith_value *item, int depth)
{
    const char *name = text_at(item, "extends");
    // Each class has a copy of what it inherits, so a short list could use unbounded memory.
    if (name && kith_arena_used(list->registry->arena) - list->used_before > MAX_INHERITED_BYTES)
        return KITH_FAIL(list->report, KITH_ERROR_LIMIT, item->origin,
                         "with what they inherit, these definitions pass the limit of %d MiB",
                         MAX_INHERITED_BYTES >> 20);
    int base = name ? find_type(list, name) : -1;
    if (base < 0 || list->progress[base] == ADDED) return KITH_OK;
    if (list->progress[base] == FAILED) return KITH_ERROR_VALUE;
    kith_path root = kith_path_root(list->report, text_at(item, "type"), NULL);
    kith_path path = kith_path_key(&root, "extends");
    const kith_origin *origin = kith_value_find(item, "extends")->origin;
    if (list->progress[base] == IN_PROGRESS)
        return KITH_FAIL_AT(&path, KITH_ERROR_COMPOSITION, origin,
                            "this makes a cycle: \"%.100s\" comes to extend itself", name);
    if (depth == MAX_LATER_BASES)
        return KITH_FAIL_AT(&path, KITH_ERROR_LIMIT, origin,
                            "more than the limit of %d bases in a row come after what extends them",
                            MAX_LATER_BASES);
    return add_item(list, base, depth + 1);
}

static kith_status add_item(const batch *list, int index, int depth)
{
    if (list->progress[index] != WAITING) return KITH_OK;
    list->progress[index] = IN_PROGRESS;
    kith_status status = check_unique(list, index);
    if (status == KITH_OK) status = add_base(list, &list->items[index], depth);
    kith_arena_reset(list->scratch);
    if (status == KITH_OK)
        status = add_definition(list->registry, list->scratch, &list->items[index], list->report);
    list->progress[index] = status == KITH_OK ? ADDED : FAILED;
    return status;
}

static kith_status add_items(batch *list, int count)
{
    for (int i = 0; i < count; i++) {
        const char *type = text_at(&list->items[i], "type");
        if (type && find_type(list, type) < 0)
            kith_index_insert(&list->by_type, kith_hash_text(type, 0), (uint32_t)i);
    }
    kith_status status = KITH_OK;
    for (int i = 0; i < count; i++)
        if (!kith_keep_going(list->report, &status, add_item(list, i, 0))) break;
    return status;
}

static kith_status add_all(kith_registry *registry, const kith_value *items, kith_report *report)
{
    if (items->count > KITH_MAX_CLASSES)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, items->origin,
                         "more than the limit of %d classes", KITH_MAX_CLASSES);
    const kith_allocator *allocator = kith_arena_allocator(registry->arena);
    batch list = {registry,
                  report,
                  kith_arena_create(allocator),
                  items->as.items,
                  .progress = kith_allocate_zeroed(allocator, (size_t)items->count + 1),
                  .used_before = kith_arena_used(registry->arena)};
    bool ready =
        list.scratch && list.progress && kith_index_reserve(allocator, &list.by_type, items->count);
    kith_status status = ready ? add_items(&list, items->count) : KITH_OUT_OF_MEMORY(report);
    kith_index_free(allocator, &list.by_type);
    kith_free(allocator, list.progress);
    kith_arena_destroy(list.scratch);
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
