// Reading a level's own file.
#include "scene/level/file.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"
#include "core/registry/entry_state.h"
#include "core/sim/plugin.h"
#include "data/document/rewrite.h"
#include "scene/graph/level.h"

#include <kith/document.h>

#include <stdlib.h>

typedef struct level_reader {
    kith_level *level;
    kith_value document;
    kith_path root;
    bool with_scene;
} level_reader;

static kith_status read_entry(kith_arena *arena, const kith_path *path, const kith_value *value,
                              kith_level_entry *entry)
{
    static const char *const keys[] = {KITH_SPAWN_ENTRY_KEYS, NULL};
    KITH_TRY(kith_expect_map(path, value));
    kith_status status = KITH_OK;
    if (!kith_keep_going(path->report, &status,
                         kith_expect_keys_advising(path, value, keys, KITH_SPAWN_ENTRY_ADVICE)))
        return status;
    // A misspelled "entity" has been reported once already.
    if (status != KITH_OK && !kith_value_find(value, "entity")) return status;

    KITH_TRY(kith_require_str(path, value, "entity", &entry->entity));
    entry->origin = kith_value_find(value, "entity")->origin;
    kith_keep_going(path->report, &status,
                    kith_read_entry_state(arena, path, value, &entry->state));
    return status;
}

static kith_status read_table(level_reader *reader, const char *key, kith_entry_table *table)
{
    const kith_value *value = kith_optional(&reader->document, key);
    if (!value) return KITH_OK;
    kith_path path = kith_path_key(&reader->root, key);
    bool listed = table == &reader->level->place || table == &reader->level->alone;
    if (!listed && value->kind == KITH_VALUE_LIST)
        return KITH_FAIL_AT(&path, KITH_ERROR_TYPE, value->origin,
                            "expected a map, found a list; entries that need no marker go under "
                            "place");
    KITH_TRY(listed ? kith_expect_list(&path, value) : kith_expect_map(&path, value));
    kith_arena *arena = reader->level->arena;
    table->entries = KITH_NEW(arena, kith_level_entry, value->count);
    if (!table->entries) return KITH_OUT_OF_MEMORY(path.report);

    kith_status status = KITH_OK;
    while (table->count < value->count) {
        int i = table->count++;
        const char *name = listed ? NULL : value->as.members[i].key;
        const kith_value *item = listed ? &value->as.items[i] : &value->as.members[i].value;
        kith_path inner = listed ? kith_path_index(&path, i) : kith_path_key(&path, name);
        table->entries[i].key = name;
        if (!kith_keep_going(path.report, &status,
                             read_entry(arena, &inner, item, &table->entries[i])))
            break;
    }
    return status;
}

static kith_status read_spawns(level_reader *reader)
{
    return read_table(reader, "spawns", &reader->level->spawns);
}

static kith_status read_entities(level_reader *reader)
{
    return read_table(reader, "entities", &reader->level->entities);
}

static kith_status read_place(level_reader *reader)
{
    return read_table(reader, "place", &reader->level->place);
}

static kith_status read_alone(level_reader *reader)
{
    return read_table(reader, "alone", &reader->level->alone);
}

static kith_status read_keys(level_reader *reader)
{
    // Other libraries read "physics", "bindings" and "arcade" from the level's document.
    static const char *const keys[] = {"name",        "scene",      "spawns",     "entities",
                                       "definitions", "place",      "physics",    "markers",
                                       "exposure",    "lightScale", "migrations", "bindings",
                                       "arcade",      "alone",      "globals",    NULL};
    return kith_expect_keys(&reader->root, &reader->document, keys);
}

static kith_status read_name(level_reader *reader)
{
    const char *name;
    KITH_TRY(kith_require_str(&reader->root, &reader->document, "name", &name));
    kith_path path = kith_path_key(&reader->root, "name");
    KITH_TRY(
        kith_validate_sim_name(&path, kith_value_find(&reader->document, "name")->origin, name));
    reader->level->name = name;
    return KITH_OK;
}

// A definition may extend a later one of the same list, so those in a row are registered together.
// Where none extends they go singly, which allows the same one twice.
static kith_status join_definitions(level_reader *reader)
{
    kith_value *list = &reader->level->definitions;
    const kith_value *items = list->as.items;
    kith_value *joined = KITH_NEW(reader->level->arena, kith_value, list->count);
    if (!joined) return KITH_OUT_OF_MEMORY(reader->root.report);
    int count = 0;
    for (int first = 0, end; first < list->count; first = end) {
        bool extends = false;
        for (end = first; end < list->count && kith_value_find(&items[end], "type"); end++)
            extends |= kith_value_find(&items[end], "extends") != NULL;
        end += end == first;
        if (extends) {
            joined[count] = kith_value_list(&items[first], end - first);
            joined[count++].origin = items[first].origin;
        }
        for (int i = first; !extends && i < end; i++) joined[count++] = items[i];
    }
    *list = kith_value_list(joined, count);
    return KITH_OK;
}

static kith_status read_definitions(level_reader *reader)
{
    const kith_value *value = kith_optional(&reader->document, "definitions");
    if (!value) return KITH_OK;
    kith_path path = kith_path_key(&reader->root, "definitions");
    if (value->kind != KITH_VALUE_STRING) KITH_TRY(kith_expect_list(&path, value));
    reader->level->definitions =
        value->kind == KITH_VALUE_LIST ? *value : kith_value_list(value, 1);
    return join_definitions(reader);
}

static kith_status read_migrations(level_reader *reader)
{
    kith_level *level = reader->level;
    const char *name = NULL;
    KITH_TRY(kith_optional_str(&reader->root, &reader->document, "migrations", &name));
    if (!name) return KITH_OK;
    level->migrations_origin = kith_value_find(&reader->document, "migrations")->origin;
    return kith_resolve_asset(level->arena, level->asset_root, level->folder, name,
                              level->migrations_origin, &level->migrations, reader->root.report);
}

static kith_status read_factor(level_reader *reader, const char *key, float *factor)
{
    KITH_TRY(kith_optional_f32(&reader->root, &reader->document, key, factor));
    if (*factor > 0) return KITH_OK;
    kith_path path = kith_path_key(&reader->root, key);
    return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, kith_value_find(&reader->document, key)->origin,
                        "it multiplies light, so it must be above 0; 1 changes nothing");
}

static kith_status read_lighting(level_reader *reader)
{
    KITH_TRY(read_factor(reader, "exposure", &reader->level->exposure));
    return read_factor(reader, "lightScale", &reader->level->light_scale);
}

static kith_status read_marker_names(level_reader *reader)
{
    static const char *const keys[] = {"spawn", "entity", NULL};
    kith_level *level = reader->level;
    const kith_value *value = kith_optional(&reader->document, "markers");
    if (!value) return KITH_OK;
    kith_path path = kith_path_key(&reader->root, "markers");
    KITH_TRY(kith_expect_keys(&path, value, keys));
    KITH_TRY(kith_optional_str(&path, value, "spawn", &level->spawns.property));
    KITH_TRY(kith_optional_str(&path, value, "entity", &level->entities.property));
    if (!kith_streq(level->spawns.property, level->entities.property)) return KITH_OK;
    return KITH_FAIL_AT(&path, KITH_ERROR_DUPLICATE, value->origin,
                        "spawn and entity markers need different property names");
}

static kith_status read_scene(level_reader *reader)
{
    kith_level *level = reader->level;
    kith_report *report = reader->root.report;
    const char *name = NULL;
    KITH_TRY(kith_optional_str(&reader->root, &reader->document, "scene", &name));
    if (!name || !reader->with_scene) return KITH_OK;
    const char *path;
    kith_model model;
    KITH_TRY(kith_resolve_asset(level->arena, level->asset_root, level->folder, name,
                                kith_value_find(&reader->document, "scene")->origin, &path,
                                report));
    KITH_TRY(kith_read_gltf(level->arena, path, level->asset_root, &model, report));
    kith_warn_if_no_extras(&model, report);
    level->model = model;
    return KITH_OK;
}

static kith_status find_markers(level_reader *reader)
{
    return kith_level_find_markers(reader->level, reader->root.report);
}

// How a save names the level, so that it opens wherever the assets have been moved to.
static const char *path_from_root(kith_arena *arena, const kith_level *level)
{
    char root[KITH_PATH_SIZE];
    char folder[KITH_PATH_SIZE];
    const char *slash = strrchr(level->path, '/');
    kith_buffer text = {.allocator = kith_arena_allocator(arena)};
    if (kith_real_path(level->asset_root, root) && kith_real_path(level->folder, folder)) {
        size_t length = kith_streq(root, "/") ? 0 : strlen(root);
        if (strncmp(folder, root, length) == 0 && folder[length] == '/')
            kith_buffer_text(&text, folder + length);
    }
    kith_buffer_format(&text, "/%s", slash ? slash + 1 : level->path);
    const char *file = text.failed ? NULL : kith_arena_string(arena, text.data);
    kith_buffer_free(&text);
    return file;
}

static kith_level *create_level(const char *path, const char *asset_root,
                                const kith_allocator *allocator)
{
    kith_arena *arena = kith_arena_create(allocator);
    kith_level *level = arena ? KITH_NEW(arena, kith_level, 1) : NULL;
    if (level) {
        *level = (kith_level){
            .arena = arena,
            .name = "level",
            .exposure = 1,
            .light_scale = 1,
            .path = kith_arena_string(arena, path),
            .folder = kith_folder_of(arena, path),
            .spawns.property = "spawn",
            .entities.property = "entity",
        };
        level->asset_root = asset_root ? kith_arena_string(arena, asset_root) : level->folder;
        if (level->path && level->folder && level->asset_root)
            level->file = path_from_root(arena, level);
    }
    if (level && level->file) return level;
    kith_arena_destroy(arena);
    return NULL;
}

static kith_status read_parts(level_reader *reader)
{
    static kith_status (*const parts[])(level_reader *) = {
        read_keys,     read_name,    read_definitions, read_spawns,
        read_entities, read_place,   read_alone,       read_marker_names,
        read_scene,    find_markers, read_migrations,  read_lighting,
    };
    reader->level->document = reader->document;
    kith_status status = KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(parts); i++)
        if (!kith_keep_going(reader->root.report, &status, parts[i](reader))) break;
    return status;
}

static kith_status read_level(const char *path, const char *asset_root, bool with_scene,
                              const kith_allocator *allocator, kith_report *report,
                              kith_level **level)
{
    *level = create_level(path, asset_root, allocator);
    if (!*level) return KITH_OUT_OF_MEMORY(report);
    level_reader reader = {
        .level = *level, .root = kith_path_root(report, NULL, NULL), .with_scene = with_scene};
    KITH_TRY(kith_read_document((*level)->arena, path, &reader.document, report));
    if (reader.document.kind != KITH_VALUE_MAP)
        return KITH_FAIL(report, KITH_ERROR_TYPE, &(kith_origin){.file = path, .line = 1},
                         "a level is a map with a \"name\", but the file holds %s",
                         kith_value_phrase(&reader.document).text);
    return read_parts(&reader);
}

kith_status kith_level_read_edited(const kith_level *level, const kith_buffer *text,
                                   kith_report *report, kith_level **edited)
{
    *edited = create_level(level->path, level->asset_root, kith_arena_allocator(level->arena));
    if (!*edited) return KITH_OUT_OF_MEMORY(report);
    (*edited)->model = level->model;
    level_reader reader = {.level = *edited, .root = kith_path_root(report, NULL, NULL)};
    KITH_TRY(kith_parse_document((*edited)->arena, level->path, text, &reader.document, report));
    return read_parts(&reader);
}

kith_status kith_level_read_partly(const char *path, const char *asset_root,
                                   const kith_allocator *allocator, kith_report *report,
                                   kith_level **level)
{
    return read_level(path, asset_root, true, allocator, report, level);
}

kith_status kith_level_read_without_scene(const char *path, const char *asset_root,
                                          const kith_allocator *allocator, kith_report *report,
                                          kith_level **level)
{
    return read_level(path, asset_root, false, allocator, report, level);
}

kith_level *kith_level_read(const char *path, const char *asset_root,
                            const kith_allocator *allocator, kith_report *report)
{
    kith_level *level;
    if (kith_level_read_partly(path, asset_root, allocator, report, &level) == KITH_OK)
        return level;
    kith_level_destroy(level);
    return NULL;
}

void kith_level_destroy(kith_level *level)
{
    if (!level) return;
    kith_index_free(kith_arena_allocator(level->arena), &level->nodes_by_name);
    kith_index_free(kith_arena_allocator(level->arena), &level->nodes_by_path);
    kith_index_free(kith_arena_allocator(level->arena), &level->markers_by_display_name);
    kith_arena_destroy(level->arena);
}

const char *kith_level_name(const kith_level *level)
{
    return level->name;
}
