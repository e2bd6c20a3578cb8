#include <kith/diff.h>

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/sim/plugin.h"
#include "data/save/diff_text.h"

#include <math.h>

enum { FEW_MEMBERS = 16, MAX_DEPTH = 4 * KITH_MAX_VALUE_DEPTH };

typedef struct differ {
    const kith_allocator *allocator;
    kith_difference_fn *function;
    void *user;
    kith_report *report;
    kith_status status;
    bool stopped;
    int depth;
    kith_difference subject; // the kind, ID and name of what is being compared
    kith_buffer field, text;
} differ;

static void fail(differ *diff, kith_status status)
{
    diff->status = status;
    diff->stopped = true;
}

static void emit_difference(differ *diff, const kith_path *path, const kith_value *first,
                            const kith_value *second)
{
    if (diff->stopped) return;
    kith_difference difference = diff->subject;
    kith_buffer_clear(&diff->field);
    kith_buffer_clear(&diff->text);
    if (path) kith_write_field_path(&diff->field, path);
    difference.field = diff->field.data ? diff->field.data : "";
    difference.first = first;
    difference.second = second;
    kith_write_difference(&diff->text, &difference);
    difference.text = diff->text.data;
    if (diff->field.failed || diff->text.failed)
        fail(diff, KITH_OUT_OF_MEMORY(diff->report));
    else
        diff->stopped = !diff->function(diff->user, &difference);
}

// JSON has no f32, so a float that was read from it is a double near the float.
static bool rounds_to(const kith_value *number, const kith_value *single)
{
    double real = kith_value_number(number, (double)NAN);
    if (single->kind != KITH_VALUE_F32 || !(fabs(real) < 0x1.ffffffp127)) return false;
    kith_value rounded = kith_value_f32((float)real);
    return kith_value_equal(&rounded, single);
}

// Finds a map's members by key, in constant time however many there are and in whatever order.
typedef struct key_finder {
    const kith_value *map;
    kith_index index;
} key_finder;

static const kith_value *look_up(const key_finder *finder, const char *key)
{
    const kith_member *members = finder->map->as.members;
    kith_probe probe = kith_probe_for(&finder->index, kith_hash_text(key, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(members[probe.number].key, key)) return &members[probe.number].value;
    return NULL;
}

static const kith_value *find_key(differ *diff, key_finder *finder, const char *key, int likely)
{
    const kith_value *map = finder->map;
    if (likely < map->count && kith_streq(map->as.members[likely].key, key))
        return &map->as.members[likely].value;
    if (map->count <= FEW_MEMBERS) return kith_value_find(map, key);
    if (finder->index.count > 0) return look_up(finder, key);

    if (!kith_index_reserve(diff->allocator, &finder->index, map->count)) {
        fail(diff, KITH_OUT_OF_MEMORY(diff->report));
        return NULL;
    }
    for (int i = 0; i < map->count; i++)
        if (!look_up(finder, map->as.members[i].key))
            kith_index_insert(&finder->index, kith_hash_text(map->as.members[i].key, 0),
                              (uint32_t)i);
    return look_up(finder, key);
}

static void compare(differ *diff, const kith_path *path, const kith_value *first,
                    const kith_value *second);

// `skipped` is a key to leave out, or null.
static void compare_maps(differ *diff, const kith_path *path, const kith_value *first,
                         const kith_value *second, const char *skipped)
{
    key_finder in_first = {.map = first};
    key_finder in_second = {.map = second};
    for (int i = 0; i < first->count && !diff->stopped; i++) {
        const kith_member *member = &first->as.members[i];
        kith_path inner = kith_path_key(path, member->key);
        if (!skipped || !kith_streq(member->key, skipped))
            compare(diff, &inner, &member->value, find_key(diff, &in_second, member->key, i));
    }
    for (int i = 0; i < second->count && !diff->stopped; i++) {
        const kith_member *member = &second->as.members[i];
        kith_path inner = kith_path_key(path, member->key);
        if ((!skipped || !kith_streq(member->key, skipped)) &&
            !find_key(diff, &in_first, member->key, i))
            emit_difference(diff, &inner, NULL, &member->value);
    }
    kith_index_free(diff->allocator, &in_first.index);
    kith_index_free(diff->allocator, &in_second.index);
}

static void compare_lists(differ *diff, const kith_path *path, const kith_value *first,
                          const kith_value *second)
{
    for (int i = 0; (i < first->count || i < second->count) && !diff->stopped; i++) {
        kith_path inner = kith_path_index(path, i);
        compare(diff, &inner, kith_value_at(first, i), kith_value_at(second, i));
    }
}

// A person may write a vector as a list. In a free-form value, which holds no f32 and was not read
// from text, the same shapes are different data.
static bool is_one_vector(const kith_value *map, const kith_value *list)
{
    if (map->kind != KITH_VALUE_MAP || list->kind != KITH_VALUE_LIST || map->count != list->count ||
        map->count < 2 || map->count > 4)
        return false;
    for (int i = 0; i < map->count; i++) {
        const kith_value *part = kith_value_find(map, kith_axis_names[i]);
        if (!part || (part->kind != KITH_VALUE_F32 && !part->origin)) return false;
    }
    return true;
}

static void compare_vectors(differ *diff, const kith_path *path, const kith_value *first,
                            const kith_value *second)
{
    for (int i = 0; i < first->count; i++) {
        kith_path inner = kith_path_key(path, kith_axis_names[i]);
        if (first->kind == KITH_VALUE_MAP)
            compare(diff, &inner, kith_value_find(first, inner.key), &second->as.items[i]);
        else
            compare(diff, &inner, &first->as.items[i], kith_value_find(second, inner.key));
    }
}

// The level section's "parents" describe the level's file, and are not state.
static bool is_level_section(const differ *diff, const kith_path *path)
{
    return diff->subject.kind == KITH_DIFFERENCE_SECTION && diff->depth == 1 && path->key &&
           kith_streq(path->key, "level");
}

static void compare(differ *diff, const kith_path *path, const kith_value *first,
                    const kith_value *second)
{
    if (diff->stopped) return;
    if (!first || !second) {
        if (first != second) emit_difference(diff, path, first, second);
        return;
    }
    if (++diff->depth > MAX_DEPTH)
        fail(diff, KITH_FAIL(diff->report, KITH_ERROR_LIMIT, first->origin,
                             "nested deeper than the limit of %d levels", MAX_DEPTH));
    else if (first->kind == KITH_VALUE_MAP && second->kind == KITH_VALUE_MAP)
        compare_maps(diff, path, first, second, is_level_section(diff, path) ? "parents" : NULL);
    else if (first->kind == KITH_VALUE_LIST && second->kind == KITH_VALUE_LIST)
        compare_lists(diff, path, first, second);
    else if (is_one_vector(first, second) || is_one_vector(second, first))
        compare_vectors(diff, path, first, second);
    else if (!kith_value_equal(first, second) && !rounds_to(first, second) &&
             !rounds_to(second, first))
        emit_difference(diff, path, first, second);
    diff->depth--;
}

// Of an entity that kith_check_snapshot has passed.
static const char *text_of(const kith_value *entity, const char *key)
{
    const char *text = "";
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    kith_optional_str(&quiet, entity, key, &text);
    return text;
}

static void set_subject(differ *diff, kith_difference_kind kind, const kith_value *entity)
{
    diff->subject = (kith_difference){
        .kind = kind, .id = text_of(entity, "id"), .name = text_of(entity, "name")};
}

static void compare_entity(differ *diff, const kith_value *first, const kith_value *second)
{
    kith_path root = kith_path_root(NULL, NULL, NULL);
    const kith_value empty = kith_value_map(NULL, 0);
    const kith_value *states[] = {kith_optional(first, "state"), kith_optional(second, "state")};
    set_subject(diff, KITH_DIFFERENCE_STATE, first);
    compare(diff, &root, states[0] ? states[0] : &empty, states[1] ? states[1] : &empty);
    diff->subject.kind = KITH_DIFFERENCE_ENTITY;
    compare_maps(diff, &root, first, second, "state");
}

typedef struct entity_list {
    const kith_value *items;
    int count;
    kith_index by_id;
} entity_list;

// The index of the entity that has the ID of `entity`, or -1.
static int find_entity(const entity_list *list, const kith_value *entity)
{
    const char *id = text_of(entity, "id");
    kith_probe probe = kith_probe_for(&list->by_id, kith_hash_text(id, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(text_of(&list->items[probe.number], "id"), id)) return (int)probe.number;
    return -1;
}

static kith_status index_entities(differ *diff, const kith_value *snapshot, const char *which,
                                  entity_list *list)
{
    KITH_TRY(kith_check_snapshot(snapshot, diff->report));
    const kith_value *entities = kith_value_find(snapshot, "entities");
    list->items = entities->as.items;
    list->count = entities->count;
    if (!kith_index_reserve(diff->allocator, &list->by_id, list->count))
        return KITH_OUT_OF_MEMORY(diff->report);
    for (int i = 0; i < list->count; i++) {
        const char *id = text_of(&list->items[i], "id");
        if (find_entity(list, &list->items[i]) >= 0)
            return KITH_FAIL(diff->report, KITH_ERROR_DUPLICATE, list->items[i].origin,
                             "two entities of the %s save have the ID \"%s\"", which, id);
        kith_index_insert(&list->by_id, kith_hash_text(id, 0), (uint32_t)i);
    }
    return KITH_OK;
}

// Only the first is reported, because one entity that has moved displaces all that it passed.
static void compare_order(differ *diff, const entity_list *first, const entity_list *second)
{
    int expected = 0;
    for (int i = 0; i < first->count && !diff->stopped; i++) {
        int found = find_entity(second, &first->items[i]);
        if (found < 0) continue;
        while (expected < found && find_entity(first, &second->items[expected]) < 0) expected++;
        if (found == expected++) continue;
        kith_value indices[] = {kith_value_integer(i), kith_value_integer(found)};
        set_subject(diff, KITH_DIFFERENCE_ORDER, &first->items[i]);
        emit_difference(diff, NULL, &indices[0], &indices[1]);
        return;
    }
}

static void compare_entities(differ *diff, const entity_list *first, const entity_list *second)
{
    for (int i = 0; i < first->count && !diff->stopped; i++) {
        int found = find_entity(second, &first->items[i]);
        if (found >= 0) {
            compare_entity(diff, &first->items[i], &second->items[found]);
            continue;
        }
        set_subject(diff, KITH_DIFFERENCE_PRESENCE, &first->items[i]);
        emit_difference(diff, NULL, &first->items[i], NULL);
    }
    for (int i = 0; i < second->count && !diff->stopped; i++) {
        if (find_entity(first, &second->items[i]) >= 0) continue;
        set_subject(diff, KITH_DIFFERENCE_PRESENCE, &second->items[i]);
        emit_difference(diff, NULL, NULL, &second->items[i]);
    }
    compare_order(diff, first, second);
}

kith_status kith_diff(const kith_allocator *allocator, const kith_value *first,
                      const kith_value *second, kith_difference_fn *function, void *user,
                      kith_report *report)
{
    differ diff = {.allocator = allocator,
                   .function = function,
                   .user = user,
                   .report = report,
                   .field.allocator = allocator,
                   .text.allocator = allocator};
    entity_list lists[2] = {{0}, {0}};
    diff.status = index_entities(&diff, first, "first", &lists[0]);
    if (diff.status == KITH_OK) diff.status = index_entities(&diff, second, "second", &lists[1]);
    if (diff.status == KITH_OK) {
        compare_entities(&diff, &lists[0], &lists[1]);
        kith_path root = kith_path_root(NULL, NULL, NULL);
        diff.subject = (kith_difference){.kind = KITH_DIFFERENCE_SECTION};
        compare_maps(&diff, &root, first, second, "entities");
    }
    kith_index_free(allocator, &lists[0].by_id);
    kith_index_free(allocator, &lists[1].by_id);
    kith_buffer_free(&diff.field);
    kith_buffer_free(&diff.text);
    return diff.status;
}
