#include "host/authored.h"

#include "core/base/text.h"
#include "data/migration/mutable_value.h"
#include "scene/graph/scene.h"

#include <kith/global.h>
#include <kith/snapshot.h>

const kith_origin kith_reference_mark = {0}, kith_text_reference_mark = {0};

const char *kith_saved_text(const kith_value *saved, const char *key)
{
    return kith_draft_text(kith_value_find(saved, key));
}

const char *kith_saved_field_text(const kith_value *saved, const char *field)
{
    return kith_saved_text(kith_value_find(saved, "state"), field);
}

uint64_t kith_hash_saved(const kith_value *value, uint64_t seed)
{
    if (!value) return seed;
    uint64_t hash = seed;
    double number = kith_value_number(value, 0) + 0.0;
    switch (value->kind) {
    case KITH_VALUE_NULL: break;
    case KITH_VALUE_BOOL: return kith_hash_text(value->as.boolean ? "true" : "false", seed);
    case KITH_VALUE_INTEGER:
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: return kith_hash_bytes(&number, sizeof number, seed);
    case KITH_VALUE_STRING: return kith_hash_text(value->as.string, seed);
    case KITH_VALUE_LIST:
        for (int i = 0; i < value->count; i++)
            hash = kith_hash_saved(&value->as.items[i], hash + 1);
        break;
    case KITH_VALUE_MAP:
        for (int i = 0; i < value->count; i++)
            hash += kith_hash_saved(&value->as.members[i].value,
                                    kith_hash_text(value->as.members[i].key, seed));
        break;
    }
    return hash;
}

int kith_find_authored(const kith_authored *authored, const char *id)
{
    kith_probe probe = kith_probe_for(&authored->by_id, kith_hash_text(id, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(authored->entities[probe.number].id, id)) return (int)probe.number;
    return -1;
}

void kith_point_authored_at(kith_authored *authored, const kith_value *snapshot)
{
    const kith_value *items = kith_value_find(snapshot, "entities");
    for (int i = 0; i < authored->count; i++) authored->entities[i].saved = NULL;
    for (int i = 0; i < items->count; i++) {
        int number = kith_find_authored(authored, kith_saved_text(&items->as.items[i], "id"));
        if (number >= 0) authored->entities[number].saved = &items->as.items[i];
    }
}

// `value` may be null.
static void mark_references(const kith_type *type, kith_value *value)
{
    if (!value || value->kind == KITH_VALUE_NULL) return;
    if (type->kind == KITH_KIND_ENTITY) value->origin = &kith_reference_mark;
    for (int i = 0; type->kind == KITH_KIND_LIST && i < value->count; i++)
        mark_references(type->element, kith_draft_at(value, i));
    for (int i = 0; type->kind == KITH_KIND_RECORD && i < type->member_count; i++)
        mark_references(type->members[i].type, kith_draft_find(value, type->members[i].name));
}

static void mark_fields(const kith_composition *composition, kith_value *state)
{
    for (int i = 0; i < composition->field_count; i++)
        if (kith_type_traits(composition->fields[i].type) & KITH_HOLDS_ENTITIES)
            mark_references(composition->fields[i].type,
                            kith_draft_find(state, composition->fields[i].name));
}

// A property that points at an object is a map with that object's name.
static void mark_links(const kith_model_node *node, const kith_value *state)
{
    for (int i = 0; i < state->count; i++) {
        kith_member *field = (kith_member *)&state->as.members[i];
        if (field->value.kind == KITH_VALUE_STRING && !field->value.origin &&
            kith_value_find(kith_node_property(node, field->key), "name"))
            field->value.origin = &kith_text_reference_mark;
    }
}

static bool read_marker(kith_authored *authored, const kith_level *level, int index)
{
    const kith_marker *marker = &level->markers[index];
    const char *id = level->marker_ids[index];
    int number = id ? kith_find_authored(authored, id) : -1;
    if (number < 0) return true;
    kith_authored_entity *entity = &authored->entities[number];
    entity->marker = index;
    entity->parent = -1;
    entity->has_node = marker->node >= 0;
    entity->entry_hash = kith_hash_saved(&marker->entry->state, 0);
    if (!entity->has_node) return true;
    const kith_value *state = kith_value_find(entity->saved, "state");
    entity->entry_hash = kith_hash_saved(kith_value_find(state, "position"), entity->entry_hash);
    entity->entry_hash = kith_hash_saved(kith_value_find(state, "rotation"), entity->entry_hash);
    entity->entry_hash =
        kith_hash_saved(&level->model.nodes[marker->node].extras, entity->entry_hash);
    int parent = kith_level_node_parent(level, marker->node);
    entity->parent_path = parent < 0 ? 0 : level->nodes[parent].path_hash;
    mark_links(&level->model.nodes[marker->node], state);
    entity->name = kith_arena_string(authored->arena, level->model.nodes[marker->node].name);
    return entity->name != NULL;
}

kith_status kith_read_authored(kith_sim *fresh, kith_authored *authored)
{
    kith_report *report = kith_sim_report(fresh);
    *authored = (kith_authored){.arena = kith_arena_create(NULL)};
    if (!authored->arena) return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_snapshot(fresh, authored->arena, &authored->snapshot));
    const kith_value *items = kith_value_find(&authored->snapshot, "entities");
    authored->entities = KITH_NEW(authored->arena, kith_authored_entity, items->count);
    if (!authored->entities || !kith_index_reserve(NULL, &authored->by_id, items->count))
        return KITH_OUT_OF_MEMORY(report);

    for (; authored->count < items->count; authored->count++) {
        const kith_value *saved = &items->as.items[authored->count];
        kith_authored_entity *entity = &authored->entities[authored->count];
        *entity = (kith_authored_entity){
            .id = kith_saved_text(saved, "id"),
            .saved = saved,
            .marker = -1,
            .parent = kith_find_authored(authored, kith_saved_field_text(saved, "parentID")),
            .twin = -1,
            .name = kith_saved_field_text(saved, "displayName"),
            .entry_hash = kith_hash_saved(kith_value_find(saved, "state"), 0)};
        kith_entity handle = kith_find(fresh, entity->id);
        entity->global = kith_entry_of(fresh, handle)->definition.global;
        mark_fields(kith_composition_of(fresh, handle),
                    kith_draft_find((kith_value *)saved, "state"));
        kith_index_insert(&authored->by_id, kith_hash_text(entity->id, 0),
                          (uint32_t)authored->count);
    }
    const kith_level *level = kith_current_level(fresh);
    authored->marker_count = level ? level->marker_count : 0;
    for (int i = 0; i < authored->marker_count; i++)
        if (!read_marker(authored, level, i)) return KITH_OUT_OF_MEMORY(report);
    return KITH_OK;
}

void kith_free_authored(kith_authored *authored)
{
    kith_index_free(NULL, &authored->by_id);
    kith_arena_destroy(authored->arena);
    *authored = (kith_authored){0};
}

// Children of one class are told apart by their order.
static kith_entity find_child(const kith_authored *authored, int number, kith_sim *live)
{
    enum { MOST = 256 };
    const kith_authored_entity *child = &authored->entities[number];
    const char *parent_id = authored->entities[child->parent].live_id;
    kith_child_query query = {.name = kith_saved_text(child->saved, "name")};
    int elder = 0;
    for (int i = child->parent + 1; i < number && elder < MOST; i++)
        elder += authored->entities[i].parent == child->parent &&
                 kith_streq(kith_saved_text(authored->entities[i].saved, "name"), query.name);
    kith_entity children[MOST];
    kith_entity parent = parent_id ? kith_find(live, parent_id) : KITH_NONE;
    int count = parent ? kith_find_children(live, parent, &query, children, MOST) : 0;
    return elder < count && elder < MOST ? children[elder] : KITH_NONE;
}

static kith_entity find_global(const kith_authored_entity *entity, kith_sim *live)
{
    kith_entity global;
    for (int i = 0; (global = kith_global_at(live, i)); i++)
        if (kith_streq(kith_entity_name(live, global), kith_saved_text(entity->saved, "name")))
            break;
    return global;
}

static bool locate(kith_authored *authored, int number, kith_sim *live)
{
    kith_authored_entity *entity = &authored->entities[number];
    const kith_level *level = kith_current_level(live);
    const char *id = entity->marker >= 0 && entity->marker < level->marker_count
                         ? level->marker_ids[entity->marker]
                         : NULL;
    if (id) return (entity->live_id = kith_arena_string(authored->arena, id)) != NULL;
    kith_entity found = entity->parent >= 0 ? find_child(authored, number, live)
                        : entity->global    ? find_global(entity, live)
                                            : KITH_NONE;
    if (!found ||
        !kith_streq(kith_entity_name(live, found), kith_saved_text(entity->saved, "name")))
        return true;
    entity->live_id = kith_arena_string(authored->arena, kith_entity_id(live, found).text);
    return entity->live_id != NULL;
}

bool kith_tell_marker_ids(const kith_authored *authored, kith_sim *live)
{
    const kith_level *level = kith_current_level(live);
    for (int i = 0; i < authored->count; i++) {
        const kith_authored_entity *entity = &authored->entities[i];
        if (entity->marker < 0 || entity->marker >= level->marker_count || !entity->live_id ||
            level->marker_ids[entity->marker])
            continue;
        level->marker_ids[entity->marker] = kith_arena_string(level->arena, entity->live_id);
        if (!level->marker_ids[entity->marker]) return false;
    }
    return true;
}

bool kith_locate_authored(kith_authored *authored, kith_sim *live)
{
    for (int i = 0; i < authored->count; i++) {
        const kith_authored_entity *entity = &authored->entities[i];
        if (entity->twin < 0 && !entity->live_id && !locate(authored, i, live)) return false;
    }
    return kith_tell_marker_ids(authored, live);
}
