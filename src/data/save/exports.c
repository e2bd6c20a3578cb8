// Exported entities as bytes: JSON, which the binary format wraps in a save's container.
#include "core/sim/plugin.h"
#include "data/document/json_writer.h"
#include "data/save/container.h"

#include <kith/document.h>
#include <kith/save.h>

#include <string.h>

static kith_status write_export(const kith_value *exported, kith_save_format format,
                                kith_buffer *out, kith_report *report)
{
    if (format == KITH_SAVE_JSON) {
        kith_write_json(out, exported);
        return out->failed ? KITH_OUT_OF_MEMORY(report) : KITH_OK;
    }
    kith_buffer text = {.allocator = out->allocator};
    kith_write_json_line(&text, exported);
    kith_status status =
        text.failed ? KITH_OUT_OF_MEMORY(report) : kith_container_seal(&text, out, report);
    kith_buffer_free(&text);
    return status;
}

kith_status kith_export_memory(kith_sim *sim, const kith_entity *entities, int count,
                               kith_save_format format, kith_arena *arena, const void **bytes,
                               size_t *size)
{
    *bytes = NULL;
    *size = 0;
    if (format != KITH_SAVE_JSON && format != KITH_SAVE_BINARY)
        return KITH_MISUSE(sim, "%d is not a save format", (int)format);
    kith_report *report = kith_sim_report(sim);
    kith_arena *values = kith_arena_create(kith_sim_allocator(sim));
    if (!values) return KITH_OUT_OF_MEMORY(report);
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    kith_value exported;
    kith_status status = kith_export_entities(sim, entities, count, values, &exported);
    if (status == KITH_OK) status = write_export(&exported, format, &out, report);
    if (status == KITH_OK) *bytes = kith_arena_substring(arena, out.data, out.size);
    if (status == KITH_OK && !*bytes) status = KITH_OUT_OF_MEMORY(report);
    if (status == KITH_OK) *size = out.size;
    kith_buffer_free(&out);
    kith_arena_destroy(values);
    return status;
}

static kith_status parse_export(kith_arena *arena, const void *bytes, size_t size,
                                kith_value *exported, kith_report *report)
{
    static const char name[] = "<export>";
    if (size == 0) return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL, "the export is empty");
    if (!kith_is_binary_save(bytes, size))
        return kith_parse_json(arena, name, bytes, size, exported, report);
    kith_buffer text = {.allocator = kith_arena_allocator(arena)};
    kith_status status = kith_container_open(bytes, size, &text, report);
    if (status == KITH_OK && (text.size < 2 || memcmp(text.data, "{\"", 2) != 0))
        status = KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                           "this is a whole save, and not an export of entities");
    if (status == KITH_OK)
        status = kith_parse_json(arena, name, text.data, text.size, exported, report);
    kith_buffer_free(&text);
    return status;
}

kith_status kith_import_memory(kith_sim *sim, const void *bytes, size_t size,
                               const kith_copy_options *options, kith_entity *copies, int capacity,
                               int *count)
{
    if (count) *count = 0;
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_value exported;
    kith_status status = parse_export(arena, bytes, size, &exported, kith_sim_report(sim));
    if (status == KITH_OK)
        status = kith_import_entities(sim, &exported, options, copies, capacity, count);
    kith_arena_destroy(arena);
    return status;
}
