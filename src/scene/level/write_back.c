#include "scene/level/write_back.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/registry/children.h"
#include "data/document/builder.h"
#include "data/document/rewrite.h"
#include "data/migration/mutable_value.h"
#include "scene/animation/animation.h"
#include "scene/level/file.h"
#include "scene/level/naming.h"
#include "scene/level/written_links.h"

#include <kith/file.h>

// Says where an entity that has no entry does come from.
static kith_status refuse_stranger(const kith_scene *scene, kith_entity entity, kith_report *report)
{
    kith_sim *sim = scene->sim;
    kith_id id = kith_entity_id(sim, entity);
    for (kith_entity above = kith_parent(sim, entity); above; above = kith_parent(sim, above)) {
        const kith_entry *prefab = kith_entry_of(sim, above);
        for (int i = 0; i < prefab->child_count; i++)
            if (kith_streq(prefab->children[i].entity, kith_entity_name(sim, entity)))
                return KITH_FAIL(report, KITH_ERROR_UNSUPPORTED, prefab->children[i].origin,
                                 "every %s shares this child, so change it in the definition",
                                 prefab->key);
    }
    const kith_value *arcade = kith_value_find(&scene->level->document, "arcade");
    if (arcade && !kith_entity_node(sim, entity))
        return KITH_FAIL(report, KITH_ERROR_UNSUPPORTED, arcade->origin,
                         "%s has no entry, and the entities of a 2D scene cannot be written",
                         id.text);
    return KITH_FAIL(report, KITH_ERROR_MISSING, NULL,
                     "no entry of the level is known to have spawned %s", id.text);
}

static kith_status check_author(const kith_level *level, const kith_marker *marker,
                                const char *field, kith_report *report)
{
    if (marker->node < 0) return KITH_OK;
    const kith_model_node *node = &level->model.nodes[marker->node];
    if (kith_streq(field, "position") || kith_streq(field, "rotation") ||
        kith_node_property(node, field))
        return KITH_FAIL(report, KITH_ERROR_UNSUPPORTED, &(kith_origin){.file = level->model.path},
                         "%s comes from the node \"%s\", so change it in Blender", field,
                         node->name);
    int sharers = 0;
    for (int i = 0; i < level->marker_count; i++)
        sharers += level->markers[i].entry == marker->entry;
    if (sharers == 1) return KITH_OK;
    return KITH_FAIL(
        report, KITH_ERROR_UNSUPPORTED, marker->entry->origin,
        "%d markers share the entry \"%s\"; give \"%s\" its own, or a %s property in Blender",
        sharers, marker->entry->key, node->name, field);
}

// Refuses what an entry has no way to say.
static kith_status check_class(const kith_level_edit *edit, const kith_member *field)
{
    const kith_sim *sim = edit->scene->sim;
    const kith_entry *entry = kith_entry_of(sim, edit->entity);
    if (kith_composition_field(&entry->composition, field->key) < 0 &&
        kith_composition_field(kith_composition_of(sim, edit->entity), field->key) >= 0)
        return KITH_FAIL(edit->report, KITH_ERROR_UNSUPPORTED, entry->written.origin,
                         "%s belongs to a behavior that was attached; add that to %s first",
                         field->key, entry->key);
    if (!kith_streq(field->key, "tags")) return KITH_OK;
    const kith_str_list *tags = entry->defaults[KITH_FIELD_TAGS];
    for (int i = 0; i < tags->count; i++) {
        bool kept = false;
        for (int j = 0; j < field->value.count; j++)
            kept |= kith_streq(kith_draft_text(&field->value.as.items[j]), tags->items[i]);
        if (!kept)
            return KITH_FAIL(edit->report, KITH_ERROR_UNSUPPORTED, entry->written.origin,
                             "every %s has the tag \"%s\", so remove it from the definition",
                             entry->key, tags->items[i]);
    }
    return KITH_OK;
}

static kith_status rewrite(const kith_level_edit *edit, kith_buffer *text,
                           const kith_document_step *steps, int count, const kith_value *value)
{
    return kith_rewrite_value(edit->arena, edit->level->path, text,
                              (kith_document_path){steps, count}, value, edit->report);
}

static kith_status set_in_entry(const kith_level_edit *edit, const kith_member *field,
                                kith_buffer *text)
{
    const kith_level *level = edit->level;
    const kith_marker *marker = &level->markers[edit->marker];
    bool placed = marker->node < 0;
    const kith_entry_table *list = marker->alone ? &level->alone : &level->place;
    const char *table = marker->adopts ? "entities" : "spawns";
    if (placed) table = marker->alone ? "alone" : "place";
    kith_document_step steps[] = {
        {.key = table},
        {marker->entry->key, placed ? (int)(marker->entry - list->entries) : 0},
        {.key = "config"},
        {.key = field->key},
    };
    const kith_value *entries = kith_value_find(&level->document, table);
    const kith_value *entry =
        placed ? kith_value_at(entries, steps[1].index) : kith_value_find(entries, steps[1].key);
    // These three may stand beside `config`, and then beat it.
    bool beside = (kith_streq(field->key, "displayName") || kith_streq(field->key, "tags") ||
                   kith_streq(field->key, "debugCollider")) &&
                  kith_value_find(entry, field->key);
    // Tags in the two places add up.
    if (beside && kith_streq(field->key, "tags") &&
        kith_value_find(kith_value_find(entry, "config"), "tags"))
        KITH_TRY(rewrite(edit, text, steps, 4, &(kith_value){.kind = KITH_VALUE_LIST}));
    if (beside) steps[2] = steps[3];
    return rewrite(edit, text, steps, beside ? 3 : 4, &field->value);
}

static kith_status set_field(const kith_level_edit *edit, kith_member field, kith_buffer *text)
{
    KITH_TRY(check_class(edit, &field));
    KITH_TRY(kith_name_links(edit, &field));
    if (edit->marker >= 0) return set_in_entry(edit, &field, text);
    kith_document_step steps[] = {{.key = "globals"},
                                  {.key = kith_entity_name(edit->scene->sim, edit->entity)},
                                  {.key = field.key}};
    return rewrite(edit, text, steps, KITH_COUNT_OF(steps), &field.value);
}

static kith_status check_entry(const kith_level_edit *edit, const kith_value *fields)
{
    const kith_marker *marker = &edit->level->markers[edit->marker];
    for (int i = 0; i < fields->count; i++)
        KITH_TRY(check_author(edit->level, marker, fields->as.members[i].key, edit->report));
    if (!kith_entity_node(edit->scene->sim, edit->entity)) return KITH_OK;
    // A running game puts up with a clip or a bone that is not there, but a spawn does not.
    kith_path path = kith_path_root(edit->report, marker->entry->entity, NULL);
    KITH_TRY(kith_check_animated_entity(edit->scene, &path, edit->entity));
    return kith_check_written_parent(edit, fields);
}

static kith_status edit_text(const kith_level_edit *edit, const kith_value *fields,
                             kith_buffer *text)
{
    if (edit->marker >= 0) KITH_TRY(check_entry(edit, fields));
    for (int i = 0; i < fields->count; i++) KITH_TRY(set_field(edit, fields->as.members[i], text));
    if (!kith_value_find(fields, "displayName")) return KITH_OK;
    kith_level *renamed;
    kith_status status = kith_level_read_edited(edit->level, text, edit->report, &renamed);
    if (status == KITH_OK) status = kith_check_written_name(edit, renamed);
    kith_level_destroy(renamed);
    return status;
}

static kith_status rewrite_file(kith_level_writer *writer, kith_level_edit *edit,
                                const kith_value *fields, kith_buffer *text)
{
    const kith_level *level = edit->scene->level;
    KITH_TRY(kith_read_file(level->path, KITH_MAX_YAML_SIZE, NULL, text, edit->report));
    kith_value document;
    if (kith_hash_bytes(text->data, text->size, (uintptr_t)level) != writer->written_hash &&
        (kith_parse_document(edit->arena, level->path, text, &document, NULL) != KITH_OK ||
         !kith_value_equal(&document, &level->document)))
        return KITH_FAIL(
            edit->report, KITH_ERROR_VERSION, &(kith_origin){.file = level->path},
            "the file has changed since the level was read; run it again, or with --watch");
    kith_level *present;
    kith_status status = kith_level_read_edited(level, text, edit->report, &present);
    edit->level = present;
    if (status == KITH_OK) status = edit_text(edit, fields, text);
    kith_level_destroy(present);
    KITH_TRY(status);
    KITH_TRY(kith_write_file(level->path, text->data, text->size, edit->report));
    writer->written_hash = kith_hash_bytes(text->data, text->size, (uintptr_t)level);
    return KITH_OK;
}

kith_status kith_level_write_back(kith_level_writer *writer, kith_scene *scene, kith_entity entity,
                                  const kith_value *fields, kith_report *report)
{
    if (!kith_recall_marker_ids(scene)) return KITH_OUT_OF_MEMORY(report);
    kith_level_edit edit = {scene, NULL, entity, kith_marker_of(scene, entity), NULL, report};
    if (edit.marker < 0 && !kith_entry_of(scene->sim, entity)->definition.global)
        return refuse_stranger(scene, entity, report);
    if (fields->count == 0)
        return KITH_FAIL(report, KITH_ERROR_MISSING, NULL, "no field of %s has been edited",
                         kith_entity_id(scene->sim, entity).text);
    kith_buffer text = {.allocator = kith_sim_allocator(scene->sim)};
    edit.arena = kith_arena_create(text.allocator);
    kith_status status =
        edit.arena ? rewrite_file(writer, &edit, fields, &text) : KITH_OUT_OF_MEMORY(report);
    kith_arena_destroy(edit.arena);
    kith_buffer_free(&text);
    return status;
}
