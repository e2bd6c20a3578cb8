#include "scene/level/properties.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/registry/state_reader.h"

#include <kith/query.h>

// Blender repeats its objects' names in each instance of a collection. The one that is meant shares
// the nearest ancestor with the node that names it, which keeps a link inside its instance.
static kith_status find_near(const kith_level *level, int from, const kith_path *path,
                             const char *name, const kith_origin *origin, int *node)
{
    const kith_model *model = &level->model;
    *node = kith_level_first_named(level, name);
    if (kith_level_namesakes(level, name) < 2) return KITH_OK;
    int count = 0;
    for (int above = from; above >= 0 && count == 0; above = model->nodes[above].parent) {
        for (int i = model->nodes[above].rank; i < model->nodes[above].rank_end; i++) {
            int other = model->tree_order[i];
            if (!kith_streq(model->nodes[other].name, name)) continue;
            *node = other;
            count++;
        }
    }
    return count == 1 ? KITH_OK : kith_level_require_node(level, path, origin, name, node);
}

kith_status kith_find_marker(const kith_level *level, int from, const kith_path *path,
                             const char *name, const kith_origin *origin, int *marker)
{
    int node;
    KITH_TRY(find_near(level, level->markers[from].node, path, name, origin, &node));
    *marker = node < 0 ? -1 : level->nodes[node].marker;
    if (*marker >= 0) return KITH_OK;
    kith_value wanted = kith_value_string(name);
    for (int i = 0; i < level->marker_count; i++) {
        const kith_value *shown = kith_value_find(&level->markers[i].entry->state, "displayName");
        if (!shown || !kith_value_equal(shown, &wanted)) continue;
        if (*marker >= 0)
            return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                                "several entities of the level have the displayName \"%.100s\"",
                                name);
        *marker = i;
    }
    return KITH_OK;
}

// After a load, a display name is all that tells which entity a marker made.
static kith_entity find_by_display_name(kith_sim *sim, const kith_level_entry *entry)
{
    const kith_value *shown = kith_value_find(&entry->state, "displayName");
    if (!shown || shown->kind != KITH_VALUE_STRING) return KITH_NONE;
    kith_query query = {.name = entry->entity};
    for (kith_entity at = kith_first(sim, &query); at; at = kith_next(sim, &query, at)) {
        const char *name = kith_text_field(sim, at, "displayName");
        if (name && kith_streq(name, shown->as.string)) return at;
    }
    return KITH_NONE;
}

kith_entity kith_marker_entity(const kith_scene *scene, const kith_entity *spawned, int marker)
{
    int node = scene->level->markers[marker].node;
    kith_entity entity = spawned[marker];
    const char *id = scene->level->marker_ids[marker];
    if (entity == KITH_NONE && node >= 0) entity = scene->nodes.items[node].entity;
    if (entity == KITH_NONE)
        entity = id ? kith_find(scene->sim, id)
                    : find_by_display_name(scene->sim, scene->level->markers[marker].entry);
    return kith_alive(scene->sim, entity) ? entity : KITH_NONE;
}

// Blender writes a property that points at one of its data blocks as {name, type}.
static const kith_value *pointed_name(const kith_value *property)
{
    const kith_value *name = kith_value_find(property, "name");
    bool points = name && name->kind == KITH_VALUE_STRING && property->count == 2 &&
                  kith_value_find(property, "type");
    return points ? name : NULL;
}

static bool points_at_object(const kith_value *property)
{
    const kith_value object = kith_value_string("Object");
    return pointed_name(property) && kith_value_equal(kith_value_find(property, "type"), &object);
}

// A node's own properties, and then those of its mesh that it does not hide. Null past the last.
static const kith_member *next_property(const kith_model_node *node, int *position)
{
    int own = node->extras.kind == KITH_VALUE_MAP ? node->extras.count : 0;
    const kith_value *shared = node->mesh ? &node->mesh->extras : NULL;
    int count = own + (shared && shared->kind == KITH_VALUE_MAP ? shared->count : 0);
    if (*position < own) return &node->extras.as.members[(*position)++];
    while (shared && *position < count) {
        const kith_member *property = &shared->as.members[(*position)++ - own];
        if (!kith_value_member(&node->extras, property->key)) return property;
    }
    return NULL;
}

typedef struct property_reader {
    kith_scene *scene;
    int marker;
    const kith_composition *composition;
    kith_arena *arena;
    const kith_path *path; // its report hears why a property is left out
} property_reader;

static kith_status check_name(void *user, const kith_path *path, const char *name,
                              const kith_origin *origin, kith_entity *entity)
{
    const property_reader *reader = user;
    int marker;
    *entity = KITH_NONE;
    KITH_TRY(kith_find_marker(reader->scene->level, reader->marker, path, name, origin, &marker));
    if (marker >= 0) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "no marker is named \"%.100s\"", name);
}

// Those that the level or its physics read, and what Blender and its add-ons keep for themselves.
static bool is_for_others(const kith_level *level, const kith_member *property, bool declared)
{
    static const char *const names[] = {"collider", "colliderOnly", "collisionLayer",
                                        "collisionMask"};
    const char *key = property->key;
    if (kith_streq(key, level->spawns.property) || kith_streq(key, level->entities.property))
        return true;
    return !declared &&
           (kith_str_list_find((kith_str_list){names, KITH_COUNT_OF(names)}, key) >= 0 ||
            *key == '_' ||
            (property->value.kind == KITH_VALUE_MAP && !pointed_name(&property->value)));
}

// Fails, saying why, if the property cannot go into its field.
static kith_status check_property(const property_reader *reader, const kith_member *property,
                                  int field, bool points)
{
    kith_path path = kith_path_key(reader->path, property->key);
    if (field == KITH_FIELD_NODE_NAME && kith_streq(property->key, "nodeName"))
        return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "the marker itself decides this");
    if (field >= 0 && points &&
        (kith_type_traits(reader->composition->fields[field].type) & KITH_HOLDS_ENTITIES))
        return KITH_FAIL_AT(&path, KITH_ERROR_TYPE, NULL,
                            "it points at a material or the like, and only an object can stand for "
                            "an entity");
    kith_converter converter = {reader->arena, check_name, NULL, (void *)reader};
    const void *fields[KITH_MAX_FIELDS];
    kith_value state = kith_value_map(property, 1), undeclared;
    return kith_read_state(&converter, reader->path, reader->composition, &state, fields,
                           &undeclared);
}

static void warn_of_left_out(kith_scene *scene, const kith_error *cause)
{
    kith_warn(kith_sim_report(scene->sim), cause->code,
              &(kith_origin){.file = scene->level->model.path}, "%s, so the property is left out",
              kith_problem_text(cause));
}

kith_status kith_marker_properties(kith_scene *scene, const kith_marker *marker,
                                   const kith_entry *entry, kith_arena *arena, kith_value *state)
{
    const kith_model_node *node = &scene->level->model.nodes[marker->node];
    kith_map_builder map =
        kith_map_begin(arena, node->extras.count + (node->mesh ? node->mesh->extras.count : 0));
    if (!map.members) return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    kith_report refusals = {0};
    kith_node_subject subject;
    property_reader reader = {scene, (int)(marker - scene->level->markers), &entry->composition,
                              arena, kith_node_path(&subject, &refusals, marker->label)};
    const kith_member *written;
    for (int position = 0; (written = next_property(node, &position)) != NULL;) {
        int field = kith_composition_field(&entry->composition, written->key);
        if (points_at_object(&written->value) || is_for_others(scene->level, written, field >= 0))
            continue;
        // A material, an image or the like is known by its name.
        const kith_value *name = pointed_name(&written->value);
        kith_member property = *written;
        if (name) property.value = *name;
        kith_status status = check_property(&reader, &property, field, name != NULL);
        if (status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
        if (status == KITH_OK)
            map.members[map.count++] = property;
        else
            warn_of_left_out(scene, &refusals.last_error);
    }
    *state = kith_map_end(&map);
    return KITH_OK;
}

static kith_status link_property(kith_scene *scene, const kith_entity *spawned, int number,
                                 const kith_member *property)
{
    const kith_level *level = scene->level;
    kith_sim *sim = scene->sim;
    kith_entity entity = spawned[number];
    const char *name = pointed_name(&property->value)->as.string;
    kith_origin origin = {.file = level->model.path};
    kith_node_subject subject;
    kith_path path =
        kith_path_key(kith_node_path(&subject, kith_sim_report(sim), level->markers[number].label),
                      property->key);
    int node;
    KITH_TRY(find_near(level, level->markers[number].node, &path, name, &origin, &node));
    if (node < 0 || level->nodes[node].marker < 0) {
        KITH_WARN_AT(&path, KITH_ERROR_UNKNOWN, &origin,
                     "it points at \"%s\", which has no marker, so it links to no entity", name);
        return KITH_OK;
    }
    const kith_composition *composition = kith_composition_of(sim, entity);
    int field = kith_composition_field(composition, property->key);
    kith_kind kind = field < 0 ? KITH_KIND_ANY : composition->fields[field].type->kind;
    if (field < 0) kith_warn_if_misspelled(&subject.path, composition, property);
    if (kind != KITH_KIND_ENTITY && kind != KITH_KIND_STR && kind != KITH_KIND_ANY) {
        KITH_WARN_AT(&path, KITH_ERROR_TYPE, &origin,
                     "it points at an object, but the field cannot hold an entity, so the property "
                     "is left out");
        return KITH_OK;
    }

    kith_entity target = kith_marker_entity(scene, spawned, level->nodes[node].marker);
    if (target == KITH_NONE) return KITH_OK;
    kith_id id = kith_entity_id(sim, target);
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &origin);
    kith_status status = kith_streq(property->key, "parentID")
                             ? kith_set_parent_in_place(sim, entity, target)
                             : kith_set(sim, entity, property->key, kith_value_string(id.text));
    kith_pop_origin(kith_sim_report(sim), outer);
    return status;
}

kith_status kith_link_properties(kith_scene *scene, const kith_entity *spawned, int number)
{
    const kith_model_node *node = &scene->level->model.nodes[scene->level->markers[number].node];
    const kith_member *property;
    for (int position = 0; (property = next_property(node, &position)) != NULL;)
        if (points_at_object(&property->value) && kith_alive(scene->sim, spawned[number]))
            KITH_TRY(link_property(scene, spawned, number, property));
    return KITH_OK;
}
