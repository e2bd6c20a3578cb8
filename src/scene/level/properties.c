#include "scene/level/properties.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/registry/state_reader.h"
#include "data/migration/mutable_value.h"
#include "scene/level/naming.h"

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

const char *kith_property_link(const kith_value *property)
{
    if (points_at_object(property)) property = pointed_name(property);
    return property->kind == KITH_VALUE_STRING ? property->as.string : NULL;
}

// Inside a list or a record, an object is linked to by its name.
static void name_objects(kith_value *draft)
{
    if (points_at_object(draft)) *draft = *pointed_name(draft);
    for (int i = 0; draft->kind == KITH_VALUE_LIST && i < draft->count; i++)
        name_objects(kith_draft_at(draft, i));
    for (int i = 0; draft->kind == KITH_VALUE_MAP && i < draft->count; i++)
        name_objects((kith_value *)&draft->as.members[i].value);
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
    int node;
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
    KITH_TRY(kith_find_marker(reader->scene->level, reader->node, path, name, origin, &marker));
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
static kith_status fit_property(const property_reader *reader, kith_member *property, int field,
                                bool points)
{
    kith_path path = kith_path_key(reader->path, property->key);
    if (field == KITH_FIELD_NODE_NAME && kith_streq(property->key, "nodeName"))
        return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "the marker itself decides this");
    bool links = field >= 0 &&
                 (kith_type_traits(reader->composition->fields[field].type) & KITH_HOLDS_ENTITIES);
    if (links && points)
        return KITH_FAIL_AT(&path, KITH_ERROR_TYPE, NULL,
                            "it points at a material or the like, and only an object can stand for "
                            "an entity");
    if (links) {
        KITH_TRY(kith_draft(reader->arena, &property->value, path.report));
        name_objects(&property->value);
    }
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
    property_reader reader = {scene, marker->node, &entry->composition, arena,
                              kith_node_path(&subject, &refusals, marker->label)};
    const kith_member *written;
    for (int position = 0; (written = next_property(node, &position)) != NULL;) {
        int field = kith_composition_field(&entry->composition, written->key);
        if (points_at_object(&written->value) || is_for_others(scene->level, written, field >= 0))
            continue;
        // A material, an image or the like is known by its name.
        const kith_value *name = pointed_name(&written->value);
        kith_member property = *written;
        if (name) property.value = *name;
        kith_status status = fit_property(&reader, &property, field, name != NULL);
        if (status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
        if (status == KITH_OK)
            map.members[map.count++] = property;
        else
            warn_of_left_out(scene, &refusals.last_error);
    }
    *state = kith_map_end(&map);
    return KITH_OK;
}

static kith_status link_property(kith_scene *scene, kith_entity entity, int number,
                                 const kith_member *property)
{
    const kith_level *level = scene->level;
    kith_sim *sim = scene->sim;
    const char *name = pointed_name(&property->value)->as.string;
    kith_origin origin = {.file = level->model.path};
    kith_node_subject subject;
    kith_path path =
        kith_path_key(kith_node_path(&subject, kith_sim_report(sim), level->markers[number].label),
                      property->key);
    int node;
    KITH_TRY(kith_find_node_near(level, level->markers[number].node, &path, name, &origin, &node));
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

    kith_entity target = kith_linked_entity(scene, level->nodes[node].marker, &path, &origin);
    if (target == KITH_NONE) return KITH_OK;
    kith_id id = kith_entity_id(sim, target);
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &origin);
    kith_status status = kith_streq(property->key, "parentID")
                             ? kith_set_parent_in_place(sim, entity, target)
                             : kith_set(sim, entity, property->key, kith_value_string(id.text));
    kith_pop_origin(kith_sim_report(sim), outer);
    return status;
}

kith_status kith_link_properties(kith_scene *scene, kith_entity entity, int number)
{
    const kith_model_node *node = &scene->level->model.nodes[scene->level->markers[number].node];
    const kith_member *property;
    for (int position = 0; (property = next_property(node, &position)) != NULL;)
        if (points_at_object(&property->value) && kith_alive(scene->sim, entity))
            KITH_TRY(link_property(scene, entity, number, property));
    return KITH_OK;
}
