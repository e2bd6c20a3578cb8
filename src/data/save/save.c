#include "data/save/save.h"

#include "core/os/atomic_file.h"
#include "core/os/files.h"
#include "core/sim/plugin.h"
#include "data/save/columns_json.h"
#include "data/save/columns_read.h"
#include "data/save/columns_write.h"
#include "data/save/container.h"
#include "data/save/read_values.h"

#include <kith/document.h>

#include <string.h>

kith_status kith_save_buffer(kith_sim *sim, kith_save_format format, kith_buffer *out)
{
    if (format == KITH_SAVE_JSON) return kith_json_save(sim, out);
    if (format != KITH_SAVE_BINARY) return KITH_MISUSE(sim, "%d is not a save format", (int)format);
    kith_buffer payload = {.allocator = kith_sim_allocator(sim)};
    kith_status status = kith_binary_write(sim, &payload);
    if (status == KITH_OK) status = kith_container_seal(&payload, out, kith_sim_report(sim));
    kith_buffer_free(&payload);
    return status;
}

kith_status kith_save_file(kith_sim *sim, const char *path)
{
    KITH_TRY(kith_check_between_steps(sim, "saving"));
    if (!path) return KITH_MISUSE(sim, "kith_save_file needs a path");
    kith_save_format format = kith_has_extension(path, ".json") ? KITH_SAVE_JSON : KITH_SAVE_BINARY;
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    const kith_origin file = {.file = path};
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &file);
    kith_status status = kith_save_buffer(sim, format, &out);
    kith_pop_origin(kith_sim_report(sim), outer);
    if (status == KITH_OK) status = kith_write_file(path, out.data, out.size, kith_sim_report(sim));
    kith_buffer_free(&out);
    return status;
}

static kith_status save_text(kith_sim *sim, kith_arena *arena, const void **bytes, size_t *size)
{
    kith_buffer out = kith_arena_begin_buffer(arena);
    kith_status status = kith_json_save(sim, &out);
    if (status == KITH_OK) *bytes = kith_arena_adopt(arena, &out, size);
    kith_buffer_free(&out);
    return status == KITH_OK && !*bytes ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : status;
}

kith_status kith_save_memory(kith_sim *sim, kith_save_format format, kith_arena *arena,
                             const void **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    if (format == KITH_SAVE_JSON) return save_text(sim, arena, bytes, size);
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    kith_status status = kith_save_buffer(sim, format, &out);
    if (status == KITH_OK) *bytes = kith_arena_substring(arena, out.data, out.size);
    if (status == KITH_OK && !*bytes) status = KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *size = *bytes ? out.size : 0;
    kith_buffer_free(&out);
    return status;
}

// Skips white space, a byte order mark and UTF-16's zero bytes. A comment or a Markdown fence
// counts as JSON, so that the JSON reader reports it.
static bool begins_as_json(const char *bytes, size_t size)
{
    static const char passed[] = " \t\r\n\xef\xbb\xbf\xfe\xff";
    size_t at = 0;
    while (at < size && memchr(passed, bytes[at], sizeof passed)) at++;
    return at < size && (bytes[at] == '{' || bytes[at] == '/' || bytes[at] == '`');
}

static kith_status parse_text(kith_arena *arena, const char *name, const void *bytes, size_t size,
                              kith_value *snapshot, kith_report *report)
{
    if (size == 0) return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL, "the save is empty");
    if (!begins_as_json(bytes, size))
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, NULL,
                         "this is not a save: it is neither a JSON object nor in Kith's binary "
                         "format");
    KITH_TRY(kith_parse_json(arena, name, bytes, size, snapshot, report));
    if (kith_value_find(snapshot, "format") || kith_value_find(snapshot, "entities"))
        return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_MISSING, snapshot->origin,
                     "this is not a save: it has no \"format\"");
}

static kith_status parse_binary(kith_arena *arena, const void *bytes, size_t size,
                                kith_value *snapshot, kith_report *report)
{
    kith_buffer payload = {.allocator = kith_arena_allocator(arena)};
    kith_status status = kith_container_open(bytes, size, &payload, report);
    size_t kept_size = payload.size;
    const void *kept = status == KITH_OK ? kith_arena_copy(arena, payload.data, kept_size) : NULL;
    kith_buffer_free(&payload);
    KITH_TRY(status);
    if (!kept) return KITH_OUT_OF_MEMORY(report);

    kith_directory directory;
    KITH_TRY(kith_directory_read(arena, kept, kept_size, &directory, report));
    KITH_TRY(kith_binary_read_entities(&directory));
    *snapshot = directory.snapshot;
    return KITH_OK;
}

kith_status kith_parse_save(kith_arena *arena, const char *name, const void *bytes, size_t size,
                            kith_value *snapshot, kith_report *report)
{
    kith_report discarded = {0};
    if (!report) report = &discarded;
    const kith_origin file = {.file = name};
    const kith_origin *outer = kith_push_origin(report, &file);
    kith_status status = kith_is_binary_save(bytes, size)
                             ? parse_binary(arena, bytes, size, snapshot, report)
                             : parse_text(arena, name, bytes, size, snapshot, report);
    if (status == KITH_OK) status = kith_check_snapshot(snapshot, report);
    kith_pop_origin(report, outer);
    if (status != KITH_OK) *snapshot = kith_value_null();
    return status;
}

kith_status kith_read_save(kith_arena *arena, const char *path, kith_value *snapshot,
                           kith_report *report)
{
    *snapshot = kith_value_null();
    kith_buffer file = {.allocator = kith_arena_allocator(arena)};
    kith_status status = kith_read_file(path, KITH_MAX_SAVE_SIZE, NULL, &file, report);
    if (status == KITH_OK)
        status = kith_parse_save(arena, path, file.data, file.size, snapshot, report);
    kith_buffer_free(&file);
    return status;
}

static kith_status load_binary(kith_sim *sim, kith_arena *arena, const void *bytes, size_t size,
                               kith_buffer *payload)
{
    kith_directory directory;
    KITH_TRY(kith_container_open(bytes, size, payload, kith_sim_report(sim)));
    KITH_TRY(
        kith_directory_read(arena, payload->data, payload->size, &directory, kith_sim_report(sim)));
    return kith_binary_restore(sim, &directory);
}

static kith_status load_text(kith_sim *sim, kith_arena *arena, const char *name, const void *bytes,
                             size_t size)
{
    kith_status status;
    if (kith_json_try_load(sim, arena, name, bytes, size, &status)) return status;
    kith_arena_reset(arena);
    kith_value snapshot;
    KITH_TRY(parse_text(arena, name, bytes, size, &snapshot, kith_sim_report(sim)));
    return kith_restore(sim, &snapshot);
}

kith_status kith_load_named(kith_sim *sim, const char *name, const void *bytes, size_t size)
{
    KITH_TRY(kith_check_between_steps(sim, "loading"));
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_buffer payload = {.allocator = kith_sim_allocator(sim)};
    const kith_origin file = {.file = name};
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &file);
    kith_status status = kith_is_binary_save(bytes, size)
                             ? load_binary(sim, arena, bytes, size, &payload)
                             : load_text(sim, arena, name, bytes, size);
    kith_pop_origin(kith_sim_report(sim), outer);
    kith_buffer_free(&payload);
    kith_arena_destroy(arena);
    return status;
}

kith_status kith_load_memory(kith_sim *sim, const void *bytes, size_t size)
{
    return kith_load_named(sim, "<memory>", bytes, size);
}

kith_status kith_load_file(kith_sim *sim, const char *path)
{
    kith_buffer file = {.allocator = kith_sim_allocator(sim)};
    kith_status status =
        kith_read_file(path, KITH_MAX_SAVE_SIZE, NULL, &file, kith_sim_report(sim));
    if (status == KITH_OK) status = kith_load_named(sim, path, file.data, file.size);
    kith_buffer_free(&file);
    return status;
}
