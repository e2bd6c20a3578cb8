#include "core/registry/children.h"

#include "core/base/text.h"
#include "core/reflect/located_value.h"
#include "core/reflect/value_reader.h"
#include "core/registry/entry_state.h"
#include "core/registry/state_reader.h"

static int count_children(const kith_value *list)
{
    int count = 0;
    for (int i = 0; list && list->kind == KITH_VALUE_LIST && i < list->count; i++)
        count += 1 + count_children(kith_value_find(&list->as.items[i], "children"));
    return count;
}

static kith_status read_child(kith_arena *arena, const kith_path *path, const kith_value *value,
                              kith_child *child)
{
    static const char *const keys[] = {KITH_SPAWN_ENTRY_KEYS, "children", NULL};
    static const char *const placing[] = {"parentID", "nodeName"};
    KITH_TRY(kith_expect_keys_advising(path, value, keys, KITH_SPAWN_ENTRY_ADVICE));
    KITH_TRY(kith_require_str(path, value, "entity", &child->entity));
    child->origin = kith_value_find(value, "entity")->origin;
    KITH_TRY(kith_read_entry_state(arena, path, value, &child->state));
    for (int i = 0; i < KITH_COUNT_OF(placing); i++)
        if (kith_optional(&child->state, placing[i]))
            return KITH_FAIL_AT(
                path, KITH_ERROR_HIERARCHY, kith_value_find(&child->state, placing[i])->origin,
                "a child hangs from what lists it, so it cannot have a \"%s\"", placing[i]);
    child->name = child->entity;
    return kith_optional_str(path, &child->state, "displayName", &child->name);
}

static kith_status read_list(kith_arena *arena, const kith_path *owner, const kith_value *list,
                             int parent, kith_child *children, int *count)
{
    kith_path path = kith_path_key(owner, "children");
    KITH_TRY(kith_expect_list(&path, list));
    kith_status status = KITH_OK;
    for (int i = 0; i < list->count; i++) {
        kith_path inner = kith_path_index(&path, i);
        const kith_value *below = kith_optional(&list->as.items[i], "children");
        int number = (*count)++;
        children[number].parent = parent;
        if (!kith_keep_going(path.report, &status,
                             read_child(arena, &inner, &list->as.items[i], &children[number])) ||
            (below && !kith_keep_going(path.report, &status,
                                       read_list(arena, &inner, below, number, children, count))))
            break;
    }
    return status;
}

// The registered classes have no cycle, so any cycle goes through the new class. `queue` has room
// for every class, and `first` holds for each the child through which it was reached. The search
// also stops, with a null `last`, at a class that is nested too deep.
static const kith_child *find_cycle(const kith_registry *registry, const kith_entry *entry,
                                    const kith_entry **queue, const kith_child **first,
                                    const kith_entry **last)
{
    int count = 1;
    queue[0] = entry;
    for (int next = 0, depth = 0, depth_end = 1; next < count; next++) {
        if (next == depth_end) {
            depth++;
            depth_end = count;
        }
        *last = depth > KITH_MAX_PREFAB_DEPTH ? NULL : queue[next];
        if (!*last) return first[queue[next]->number];
        for (int i = 0; i < (*last)->child_count; i++) {
            const kith_child *child = &(*last)->children[i];
            const kith_child *through = next == 0 ? child : first[(*last)->number];
            if (kith_streq(child->entity, entry->key)) return through;
            const kith_entry *below = kith_find_entry(registry, child->entity);
            if (!below || first[below->number]) continue;
            first[below->number] = through;
            queue[count++] = below;
        }
    }
    return NULL;
}

kith_status kith_refuse_prefab_depth(const kith_path *path, const kith_child *child)
{
    return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, child->origin,
                        "prefabs lie inside each other deeper than the limit of %d",
                        KITH_MAX_PREFAB_DEPTH);
}

static kith_status refuse_cycle(const kith_registry *registry, const kith_path *path,
                                const kith_entry *entry)
{
    const kith_allocator *allocator = kith_arena_allocator(registry->arena);
    size_t count = (size_t)registry->entries.count + 1;
    const kith_entry **queue = kith_resize(allocator, NULL, count * sizeof(kith_entry *));
    const kith_child **first = kith_allocate_zeroed(allocator, count * sizeof(kith_child *));
    const kith_entry *last = entry;
    const kith_child *through =
        queue && first ? find_cycle(registry, entry, queue, first, &last) : NULL;
    kith_status status = queue && first ? KITH_OK : KITH_OUT_OF_MEMORY(path->report);
    kith_free(allocator, (void *)queue);
    kith_free(allocator, (void *)first);
    if (!through) return status;
    if (!last) return kith_refuse_prefab_depth(path, through);
    if (last == entry)
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, through->origin,
                            "its children make a cycle: it is a child of itself");
    bool direct = kith_streq(last->key, through->entity);
    return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, through->origin,
                        "its children make a cycle: %.100s > %.100s > %s%.100s%s%.100s", entry->key,
                        through->entity, direct ? "" : "... > ", direct ? "" : last->key,
                        direct ? "" : " > ", entry->key);
}

kith_status kith_read_children(kith_registry *registry, const kith_path *path, kith_value list,
                               kith_entry *entry)
{
    if (list.kind == KITH_VALUE_NULL) return KITH_OK;
    int count = count_children(&list);
    if (count >= KITH_MAX_PREFAB_ENTITIES)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, list.origin,
                            "its children pass the limit of %d entities in one spawn",
                            KITH_MAX_PREFAB_ENTITIES);
    kith_child *children = KITH_NEW(registry->arena, kith_child, count);
    if (!children || !kith_own_located(registry->arena, &list))
        return KITH_OUT_OF_MEMORY(path->report);
    entry->children = children;
    KITH_TRY(read_list(registry->arena, path, &list, -1, children, &entry->child_count));
    return refuse_cycle(registry, path, entry);
}

kith_status kith_find_prefab_child(const kith_entry *entry, const kith_path *path, const char *name,
                                   const kith_origin *origin, int *child)
{
    int count = 0;
    *child = -1;
    for (int i = 0; i < entry->child_count; i++)
        if (kith_streq(entry->children[i].name, name) && count++ == 0) *child = i;
    count += kith_streq(name, KITH_PREFAB_ROOT);
    if (count == 1) return KITH_OK;
    if (count > 1)
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                            "%d parts of %.100s go by \"%.100s\"; give the one that is meant a "
                            "displayName of its own",
                            count, entry->key, name);
    kith_suggestion suggestion = {.written = name};
    kith_suggest(&suggestion, KITH_PREFAB_ROOT);
    for (int i = 0; i < entry->child_count; i++) kith_suggest(&suggestion, entry->children[i].name);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "%.100s has no child named \"%.100s\"%s",
                        entry->key, name,
                        suggestion.best ? kith_suggestion_text(&suggestion)
                                        : "; give a child's displayName, or \"root\"");
}

kith_status kith_require_child_class(const kith_registry *registry, const kith_path *path,
                                     const kith_child *child, const kith_entry **entry)
{
    KITH_TRY(kith_require_entry(registry, path, child->entity, child->origin, entry));
    if ((*entry)->definition.node) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, child->origin,
                        "%.100s is not a node entity, so it cannot be a child", child->entity);
}

static kith_status check_reference(void *prefab, const kith_path *path, const char *name,
                                   const kith_origin *origin, kith_entity *entity)
{
    int child;
    *entity = KITH_NONE;
    return kith_find_prefab_child(prefab, path, name, origin, &child);
}

static kith_status check_child(const kith_registry *registry, const kith_converter *converter,
                               const kith_path *prefab, const kith_child *child)
{
    const kith_entry *entry;
    const void *fields[KITH_MAX_FIELDS];
    kith_value undeclared;
    kith_path list = kith_path_key(prefab, "children");
    kith_path path = kith_path_key(&list, child->name);
    KITH_TRY(kith_require_child_class(registry, &list, child, &entry));
    return kith_read_state(converter, &path, &entry->composition, &child->state, fields,
                           &undeclared);
}

kith_status kith_check_children(const kith_registry *registry, const kith_entry *entry,
                                kith_arena *scratch, kith_report *report)
{
    kith_path path = kith_path_root(report, entry->key, NULL);
    kith_converter converter = {scratch, check_reference, NULL, (void *)entry};
    kith_status status = KITH_OK;
    for (int i = 0; i < entry->child_count; i++) {
        kith_arena_reset(scratch);
        if (!kith_keep_going(report, &status,
                             check_child(registry, &converter, &path, &entry->children[i])))
            break;
    }
    return status;
}
