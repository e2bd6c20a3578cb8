#include "scene/level/written_links.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"
#include "data/migration/mutable_value.h"
#include "scene/level/naming.h"
#include "scene/level/properties.h"

typedef kith_status link_visitor(const void *user, const char *field, kith_value *link);

typedef struct link_walk {
    link_visitor *visit;
    const void *user;
    const char *field;
} link_walk;

// Visits what is not null where `type` has an entity.
static kith_status each_link(const link_walk *walk, const kith_type *type, kith_value *value)
{
    if (!value || value->kind == KITH_VALUE_NULL) return KITH_OK;
    if (type->kind == KITH_KIND_ENTITY) return walk->visit(walk->user, walk->field, value);
    for (int i = 0; type->kind == KITH_KIND_LIST && i < value->count; i++)
        KITH_TRY(each_link(walk, type->element, kith_draft_at(value, i)));
    for (int i = 0; type->kind == KITH_KIND_RECORD && i < type->member_count; i++)
        KITH_TRY(
            each_link(walk, type->members[i].type, kith_draft_find(value, type->members[i].name)));
    return KITH_OK;
}

// -1 if the name refers to no marker, or to several.
static int marker_named(const kith_level *level, int from_marker, const char *name)
{
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    int from = from_marker < 0 ? -1 : level->markers[from_marker].node, marker;
    return kith_find_marker(level, from, &quiet, name, NULL, &marker) == KITH_OK ? marker : -1;
}

// Text that has the form of an ID is read as one.
static bool reads_as_id(const kith_level_edit *edit, const char *name)
{
    const char *prefix = kith_sim_name(edit->scene->sim);
    const char *rest = kith_starts_with(name, prefix) ? name + strlen(prefix) : "";
    return (*rest == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]) ||
           kith_find(edit->scene->sim, name);
}

static bool will_name(const kith_level_edit *edit, const char *name, int marker)
{
    return *name && !reads_as_id(edit, name) &&
           marker_named(edit->level, edit->marker, name) == marker;
}

static kith_status name_link(const void *user, const char *field, kith_value *link)
{
    const kith_level_edit *edit = user;
    const kith_level *level = edit->level;
    const char *id = kith_draft_text(link);
    kith_entity target = kith_find(edit->scene->sim, id);
    int number = kith_marker_of(edit->scene, target);
    if (number < 0)
        return KITH_FAIL(edit->report, KITH_ERROR_MISSING, NULL,
                         "%s refers to %s, which no entry of the level spawned, so the file cannot "
                         "name it",
                         field, id);
    const kith_marker *marker = &level->markers[number];
    char room[KITH_NODE_PATH_SIZE];
    const char *name = marker->node < 0 ? "" : kith_level_node_name(level, marker->node, room);
    if (!will_name(edit, name, number)) name = kith_entry_display_name(marker->entry);
    if (!will_name(edit, name, number))
        return KITH_FAIL(edit->report, KITH_ERROR_MISSING, marker->entry->origin,
                         "%s refers to %s, whose entry needs a displayName of its own first", field,
                         id);
    if (!(name = kith_arena_string(edit->arena, name))) return KITH_OUT_OF_MEMORY(edit->report);
    *link = kith_value_string(name);
    return KITH_OK;
}

kith_status kith_name_links(const kith_level_edit *edit, kith_member *field)
{
    const kith_composition *composition = kith_composition_of(edit->scene->sim, edit->entity);
    int number = kith_composition_field(composition, field->key);
    if (number < 0) return KITH_OK;
    KITH_TRY(kith_draft(edit->arena, &field->value, edit->report));
    return each_link(&(link_walk){name_link, edit, field->key}, composition->fields[number].type,
                     &field->value);
}

// The entity that the files make a marker's parent, or none.
static kith_entity written_parent(const kith_level_edit *edit, int number)
{
    const kith_marker *marker = &edit->level->markers[number];
    const kith_value *given =
        marker->node < 0 ? NULL
                         : kith_node_property(&edit->level->model.nodes[marker->node], "parentID");
    if (!given) given = kith_value_find(&marker->entry->state, "parentID");
    const char *name = given ? kith_property_link(given) : NULL;
    if (!name) return KITH_NONE;
    kith_entity by_id = kith_find(edit->scene->sim, name);
    int parent = by_id ? -1 : marker_named(edit->level, number, name);
    return parent < 0 ? by_id : kith_marker_entity(edit->scene, parent);
}

// The same as a marker, where an adopted node with no parent of its own hangs as it was authored.
static int marker_above(const kith_level_edit *edit, int number)
{
    const kith_level *level = edit->level;
    kith_entity parent = written_parent(edit, number);
    if (parent || !level->markers[number].adopts) return kith_marker_of(edit->scene, parent);
    int node = level->markers[number].node;
    while ((node = kith_level_node_parent(level, node)) >= 0)
        if (level->nodes[node].marker >= 0) return level->nodes[node].marker;
    return -1;
}

kith_status kith_check_written_parent(const kith_level_edit *edit, const kith_value *fields)
{
    kith_sim *sim = edit->scene->sim;
    const kith_origin *origin = edit->level->markers[edit->marker].entry->origin;
    const kith_value *given = kith_value_find(fields, "parentID");
    kith_entity parent =
        given ? kith_find(sim, kith_draft_text(given)) : written_parent(edit, edit->marker);
    if (parent != kith_parent(sim, edit->entity) &&
        (kith_value_find(fields, "position") || kith_value_find(fields, "rotation")))
        return KITH_FAIL(
            edit->report, KITH_ERROR_HIERARCHY, origin,
            "its parent is not the one in the file, so its position would mean another "
            "place there; set its parent again, and both are written");
    int above = given ? kith_marker_of(edit->scene, parent) : -1;
    for (int i = 0; above >= 0 && i < edit->level->marker_count; i++) {
        if (above == edit->marker)
            return KITH_FAIL(edit->report, KITH_ERROR_HIERARCHY, origin,
                             "in the file, its new parent still lies below it; write that first");
        above = marker_above(edit, above);
    }
    return KITH_OK;
}

typedef struct renaming {
    const kith_level_edit *edit;
    const kith_level *renamed;
    int from; // the marker whose links are being compared, or -1
} renaming;

static kith_status compare_link(const void *user, const char *field, kith_value *link)
{
    const renaming *self = user;
    const char *name = kith_property_link(link);
    int was = name ? marker_named(self->edit->level, self->from, name) : -1;
    if (was < 0 || was == marker_named(self->renamed, self->from, name)) return KITH_OK;
    return KITH_FAIL(self->edit->report, KITH_ERROR_DUPLICATE, link->origin,
                     "a %s refers to \"%.100s\", and with this displayName it would no longer find "
                     "it; change both in the file",
                     field, name);
}

static kith_status compare_links(const renaming *self, const char *class_name,
                                 const kith_value *state)
{
    const kith_entry *entry = kith_find_entry(kith_registry_of(self->edit->scene->sim), class_name);
    for (int i = 0; entry && state->kind == KITH_VALUE_MAP && i < state->count; i++) {
        kith_member field = state->as.members[i];
        int number = kith_composition_field(&entry->composition, field.key);
        if (number >= 0)
            KITH_TRY(each_link(&(link_walk){compare_link, self, field.key},
                               entry->composition.fields[number].type, &field.value));
    }
    return KITH_OK;
}

kith_status kith_check_written_name(const kith_level_edit *edit, const kith_level *renamed)
{
    renaming self = {edit, renamed, -1};
    const kith_value *globals = kith_optional(&renamed->document, "globals");
    for (int i = 0; globals && i < globals->count; i++)
        KITH_TRY(compare_links(&self, globals->as.members[i].key, &globals->as.members[i].value));
    for (self.from = 0; self.from < renamed->marker_count; self.from++) {
        const kith_marker *marker = &renamed->markers[self.from];
        KITH_TRY(compare_links(&self, marker->entry->entity, &marker->entry->state));
        if (marker->node < 0) continue;
        const kith_model_node *node = &renamed->model.nodes[marker->node];
        KITH_TRY(compare_links(&self, marker->entry->entity, &node->extras));
        if (node->mesh) KITH_TRY(compare_links(&self, marker->entry->entity, &node->mesh->extras));
    }
    return KITH_OK;
}
