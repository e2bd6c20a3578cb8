#include "host/watch.h"

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "scene/gltf/uri.h"

#include <kith/document.h>

#include <stdio.h>

// A program that writes a file in pieces seldom rests this long between them.
static const double settling_seconds = 0.15, seconds_between_looks = 0.05;

enum { LARGEST_MODEL = 1 << 30 };

static kith_file_kind kind_of(const char *path)
{
    static const struct {
        const char *extension;
        kith_file_kind kind;
    } kinds[] = {
        {".yaml", KITH_FILE_DOCUMENT}, {".yml", KITH_FILE_DOCUMENT}, {".json", KITH_FILE_DOCUMENT},
        {".glb", KITH_FILE_MODEL},     {".gltf", KITH_FILE_MODEL},   {".png", KITH_FILE_IMAGE},
        {".jpg", KITH_FILE_IMAGE},     {".jpeg", KITH_FILE_IMAGE},
    };
    for (int i = 0; i < KITH_COUNT_OF(kinds); i++)
        if (kith_has_extension(path, kinds[i].extension)) return kinds[i].kind;
    return KITH_FILE_OTHER;
}

static void add_file(kith_watch *watch, kith_watched_file file)
{
    uint64_t hash = kith_hash_text(file.path, 0);
    for (kith_probe probe = kith_probe_for(&watch->by_path, hash); kith_probe_next(&probe);)
        if (kith_streq(watch->files.items[probe.number].path, file.path)) return;
    file.stamp = kith_stamp_file(file.path);
    // Paths in a file of definitions are under the folder of the level that names it.
    if (!file.folder || file.kind != KITH_FILE_DOCUMENT)
        file.folder = kith_folder_of(watch->arena, file.path);
    file.path = kith_arena_string(watch->arena, file.path);
    if (file.path && file.folder &&
        kith_index_reserve(NULL, &watch->by_path, watch->files.count + 1) &&
        KITH_PUSH(NULL, &watch->files, file))
        kith_index_insert(&watch->by_path, hash, (uint32_t)watch->files.count - 1);
    else
        watch->failed = true;
}

void kith_watch_file(kith_watch *watch, const char *path)
{
    add_file(watch, (kith_watched_file){.path = path, .kind = kind_of(path), .named_by = -1});
}

// `file` has its kind, or KITH_FILE_OTHER for whatever the name says. Only a file that is missing
// or lies within the root is taken.
static void add_named(kith_watch *watch, kith_watched_file file, const char *name)
{
    char path[KITH_PATH_SIZE];
    kith_join_asset_path(watch->root, file.folder, name, path, sizeof path);
    if (kith_path_exists(path)) {
        const char *resolved;
        kith_arena *scratch = kith_arena_create(NULL);
        bool within = scratch && kith_resolve_asset(scratch, watch->root, file.folder, name, NULL,
                                                    &resolved, NULL) == KITH_OK;
        kith_arena_destroy(scratch);
        if (!within) return;
    }
    file.path = path;
    if (file.kind == KITH_FILE_OTHER) file.kind = kind_of(path);
    add_file(watch, file);
}

static void add_if_asset(kith_watch *watch, const char *folder, int named_by, const char *text)
{
    char name[KITH_PATH_SIZE];
    snprintf(name, sizeof name, "%s", text);
    // Either the file's name or the node's may have a `#` in it.
    for (char *end; kind_of(name) == KITH_FILE_OTHER && (end = strrchr(name, '#'));) *end = '\0';
    kith_file_kind kind = kind_of(name);
    if (kind == KITH_FILE_MODEL || kind == KITH_FILE_IMAGE)
        add_named(watch, (kith_watched_file){.kind = kind, .folder = folder, .named_by = named_by},
                  name);
}

void kith_watch_asset(kith_watch *watch, const char *folder, const char *name)
{
    add_if_asset(watch, folder, -1, name);
}

// Other documents count only under these keys, since state may name a level that is not in use.
static bool names_documents(const char *key, const char *text)
{
    if (kith_streq(key, "extends")) return kind_of(text) == KITH_FILE_DOCUMENT;
    return kith_streq(key, "definitions") || kith_streq(key, "bindings") ||
           kith_streq(key, "migrations");
}

static void search_document(kith_watch *watch, int number, const char *key, const kith_value *value)
{
    const char *folder = watch->files.items[number].folder;
    if (value->kind == KITH_VALUE_STRING && names_documents(key, value->as.string))
        add_named(
            watch,
            (kith_watched_file){.kind = KITH_FILE_DOCUMENT, .folder = folder, .named_by = number},
            value->as.string);
    else if (value->kind == KITH_VALUE_STRING)
        add_if_asset(watch, folder, number, value->as.string);
    for (int i = 0; value->kind == KITH_VALUE_LIST && i < value->count; i++)
        search_document(watch, number, key, &value->as.items[i]);
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++)
        search_document(watch, number, value->as.members[i].key, &value->as.members[i].value);
}

static void add_uris(kith_watch *watch, int number, const kith_value *objects)
{
    for (int i = 0; kith_value_at(objects, i); i++) {
        const kith_value *uri = kith_value_find(kith_value_at(objects, i), "uri");
        if (!uri || uri->kind != KITH_VALUE_STRING || strchr(uri->as.string, ':')) continue;
        char name[KITH_PATH_SIZE];
        snprintf(name, sizeof name, "%s", uri->as.string);
        kith_decode_percents(name);
        add_named(watch,
                  (kith_watched_file){.kind = KITH_FILE_OTHER,
                                      .folder = watch->files.items[number].folder,
                                      .named_by = number},
                  name);
    }
}

// A .glb has its JSON in the first chunk, after a header of three words.
static void search_model(kith_watch *watch, int number, kith_arena *arena, const kith_buffer *file)
{
    const char *text = file->data;
    size_t size = file->size;
    if (kith_starts_with(text, "glTF")) {
        kith_reader in = kith_make_reader(file->data, file->size);
        kith_read_bytes(&in, 12);
        size = (size_t)kith_read_fixed(&in, 4);
        kith_read_bytes(&in, 4);
        text = (const char *)kith_read_bytes(&in, size);
    }
    kith_value json;
    if (!text || kith_parse_json(arena, "", text, size, &json, NULL) != KITH_OK) return;
    add_uris(watch, number, kith_value_find(&json, "buffers"));
    add_uris(watch, number, kith_value_find(&json, "images"));
}

// What is wrong with a file is for its own reader to say.
static void search_file(kith_watch *watch, int number)
{
    kith_watched_file file = watch->files.items[number];
    kith_arena *arena = kith_arena_create(NULL);
    kith_buffer bytes = {0};
    kith_value document;
    if (!arena)
        watch->failed = true;
    else if (file.kind == KITH_FILE_DOCUMENT &&
             kith_read_document(arena, file.path, &document, NULL) == KITH_OK)
        search_document(watch, number, "", &document);
    else if (file.kind == KITH_FILE_MODEL &&
             kith_read_file(file.path, LARGEST_MODEL, NULL, &bytes, NULL) == KITH_OK)
        search_model(watch, number, arena, &bytes);
    kith_buffer_free(&bytes);
    kith_arena_destroy(arena);
}

static void search_once(kith_watch *watch, int number)
{
    if (watch->files.items[number].searched) return;
    watch->files.items[number].searched = true;
    search_file(watch, number);
}

void kith_watch_named_files(kith_watch *watch)
{
    for (int i = 0; i < watch->files.count; i++) search_once(watch, i);
}

bool kith_watch_settled(kith_watch *watch, double now)
{
    if (now < watch->next_look) return false;
    watch->next_look = now + seconds_between_looks;
    for (int i = 0; i < watch->files.count; i++) {
        kith_watched_file *file = &watch->files.items[i];
        kith_file_stamp stamp = kith_stamp_file(file->path);
        if (kith_same_stamp(stamp, file->stamp)) continue;
        file->stamp = stamp;
        file->changed = true;
        file->searched = false;
        watch->last_change = now;
        // A large level takes as long to search as to settle, so the two go on together.
        if (file->kind == KITH_FILE_DOCUMENT) search_once(watch, i);
    }
    if (watch->last_change == 0 || now - watch->last_change < settling_seconds) return false;
    watch->last_change = 0;
    return true;
}

void kith_free_watch(kith_watch *watch)
{
    kith_free(NULL, watch->files.items);
    kith_index_free(NULL, &watch->by_path);
    *watch = (kith_watch){0};
}
