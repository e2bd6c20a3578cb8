#include "scene/level/write_back.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "data/document/builder.h"
#include "data/document/rewrite.h"

#include <kith/file.h>

const kith_marker *kith_marker_of_id(const kith_level *level, const char *id)
{
    for (int i = 0; level && level->marker_ids && i < level->marker_count; i++)
        if (level->marker_ids[i] && kith_streq(level->marker_ids[i], id)) return &level->markers[i];
    return NULL;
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

static kith_status set_field(kith_arena *arena, const kith_level *level, const kith_marker *marker,
                             const kith_member *field, kith_buffer *text, kith_report *report)
{
    KITH_TRY(check_author(level, marker, field->key, report));
    bool placed = marker->node < 0;
    kith_document_step steps[] = {
        {.key = placed           ? "place"
                : marker->adopts ? "entities"
                                 : "spawns"},
        {marker->entry->key, placed ? (int)(marker->entry - level->place.entries) : 0},
        {.key = "config"},
        {.key = field->key},
    };
    const kith_value *table = kith_value_find(&level->document, steps[0].key);
    const kith_value *entry =
        placed ? kith_value_at(table, steps[1].index) : kith_value_find(table, steps[1].key);
    // These three may stand beside `config`, and then beat it.
    bool beside = (kith_streq(field->key, "displayName") || kith_streq(field->key, "tags") ||
                   kith_streq(field->key, "debugCollider")) &&
                  kith_value_find(entry, field->key);
    // Tags in the two places add up.
    if (beside && kith_streq(field->key, "tags") &&
        kith_value_find(kith_value_find(entry, "config"), "tags"))
        KITH_TRY(kith_rewrite_value(arena, level->path, text, (kith_document_path){steps, 4},
                                    &(kith_value){.kind = KITH_VALUE_LIST}, report));
    if (beside) steps[2] = steps[3];
    return kith_rewrite_value(arena, level->path, text, (kith_document_path){steps, beside ? 3 : 4},
                              &field->value, report);
}

static kith_status rewrite_file(kith_level_writer *writer, kith_arena *arena, kith_buffer *text,
                                const kith_level *level, const kith_marker *marker,
                                const kith_value *fields, kith_report *report)
{
    KITH_TRY(kith_read_file(level->path, KITH_MAX_YAML_SIZE, NULL, text, report));
    kith_value document;
    if (kith_hash_bytes(text->data, text->size, (uintptr_t)level) != writer->written_hash &&
        (kith_parse_document(arena, level->path, text, &document, NULL) != KITH_OK ||
         !kith_value_equal(&document, &level->document)))
        return KITH_FAIL(
            report, KITH_ERROR_VERSION, &(kith_origin){.file = level->path},
            "the file has changed since the level was read; run it again, or with --watch");
    for (int i = 0; i < fields->count; i++)
        KITH_TRY(set_field(arena, level, marker, &fields->as.members[i], text, report));
    KITH_TRY(kith_write_file(level->path, text->data, text->size, report));
    writer->written_hash = kith_hash_bytes(text->data, text->size, (uintptr_t)level);
    return KITH_OK;
}

kith_status kith_level_write_back(kith_level_writer *writer, const kith_level *level,
                                  const kith_marker *marker, const kith_value *fields,
                                  kith_report *report)
{
    kith_buffer text = {.allocator = kith_arena_allocator(level->arena)};
    kith_arena *arena = kith_arena_create(text.allocator);
    kith_status status = arena ? rewrite_file(writer, arena, &text, level, marker, fields, report)
                               : KITH_OUT_OF_MEMORY(report);
    kith_arena_destroy(arena);
    kith_buffer_free(&text);
    return status;
}
