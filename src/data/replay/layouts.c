#include "data/replay/layouts.h"

#include "core/base/text.h"
#include "data/save/container.h"
#include "data/save/directory.h"
#include "data/save/writer.h"

// A name that is too long for a save makes playback fail, as it makes saving fail.
static void put_type(kith_buffer *out, const kith_type *type)
{
    const char *long_name;
    kith_put_type(out, type, &long_name);
}

void kith_put_layout(kith_buffer *out, const kith_archetype *archetype)
{
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    const kith_composition *composition = summary.composition;
    kith_put_text(out, summary.entry->key);
    kith_write_varint(out, (uint64_t)(composition->part_count - kith_first_behavior(summary)));
    for (int i = kith_first_behavior(summary); i < composition->part_count; i++)
        kith_put_text(out, composition->parts[i]->name);
    kith_write_varint(out, (uint64_t)composition->field_count);
    for (int i = 0; i < composition->field_count; i++) {
        kith_put_text(out, composition->fields[i].name);
        put_type(out, composition->fields[i].type);
    }
    kith_put_value(out, &summary.entry->undeclared);
}

void kith_put_event_layout(kith_buffer *out, const kith_type *event)
{
    put_type(out, event);
}

static kith_layout take_layout(kith_save_reader *in)
{
    kith_layout layout = {.key = kith_take_text(in)};
    int count = kith_take_count(in, 1);
    layout.behaviors = kith_take_alloc(in, (size_t)count + 1, sizeof *layout.behaviors);
    while (in->status == KITH_OK && layout.behavior_count < count)
        layout.behaviors[layout.behavior_count++] = kith_take_text(in);
    count = kith_take_up_to(in, KITH_MAX_FIELDS, "too many fields");
    layout.fields = kith_take_alloc(in, (size_t)count + 1, sizeof *layout.fields);
    while (in->status == KITH_OK && layout.field_count < count) {
        kith_field *field = &layout.fields[layout.field_count++];
        field->name = kith_take_text(in);
        field->type = kith_take_type(in);
    }
    layout.undeclared = kith_take_value(in);
    return layout;
}

// `kept` is whether there was room for what was read.
static kith_status finish_reading(kith_sim *sim, kith_save_reader *in, bool kept)
{
    kith_status status = kith_take_end(in);
    if (!kept || status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    if (status == KITH_OK) return KITH_OK;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_DAMAGED, NULL,
                     "the replay is damaged: the layout of a class or an event makes no sense");
}

static bool add_saved(kith_sim *sim, kith_layouts *layouts, const kith_directory_archetype *saved)
{
    kith_layout layout = {.field_count = saved->column_count - KITH_SAVED_FIRST_FIELD};
    for (int i = 0; i < layouts->classes.count; i++)
        if (kith_streq(layouts->classes.items[i].key, saved->name) &&
            layouts->classes.items[i].field_count == layout.field_count)
            return true;
    layout.key = kith_arena_string(layouts->arena, saved->name);
    layout.fields = KITH_NEW(layouts->arena, kith_field, saved->column_count);
    if (!layout.key || !layout.fields) return false;
    for (int i = 0; i < layout.field_count; i++) {
        const char *name = saved->columns[KITH_SAVED_FIRST_FIELD + i].name;
        if (!(layout.fields[i].name = kith_arena_string(layouts->arena, name))) return false;
    }
    return KITH_PUSH(kith_sim_allocator(sim), &layouts->classes, layout);
}

// A key frame that cannot be read is reported if playback comes to need it.
static kith_status add_key_frame(kith_sim *sim, kith_layouts *layouts, kith_reader save)
{
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    kith_buffer payload = {.allocator = kith_sim_allocator(sim)};
    kith_report discarded = {0};
    kith_directory directory;
    kith_status status =
        arena ? kith_container_open(save.at, kith_reader_left(save), &payload, &discarded)
              : KITH_ERROR_MEMORY;
    if (status == KITH_OK)
        status = kith_directory_read(arena, payload.data, payload.size, &directory, &discarded);
    for (int i = 0; status == KITH_OK && i < directory.archetype_count; i++)
        if (!add_saved(sim, layouts, &directory.archetypes[i])) status = KITH_ERROR_MEMORY;
    kith_buffer_free(&payload);
    kith_arena_destroy(arena);
    return status == KITH_ERROR_MEMORY ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
}

kith_status kith_read_layouts(kith_sim *sim, const kith_recording *recording, kith_layouts *layouts)
{
    const kith_allocator *allocator = kith_sim_allocator(sim);
    *layouts = (kith_layouts){.arena = kith_arena_create(allocator)};
    if (!layouts->arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    for (int i = 0; i < recording->layouts.count; i++) {
        kith_save_reader in = {.rest = recording->layouts.items[i], .arena = layouts->arena};
        kith_layout layout = take_layout(&in);
        KITH_TRY(finish_reading(sim, &in, KITH_PUSH(allocator, &layouts->classes, layout)));
    }
    for (int i = 0; i < recording->events.count; i++) {
        kith_save_reader in = {.rest = recording->events.items[i], .arena = layouts->arena};
        const kith_type *event = kith_take_type(&in);
        if (event->kind != KITH_KIND_RECORD) kith_take_fail(&in, "an event is no record");
        KITH_TRY(finish_reading(sim, &in, KITH_PUSH(allocator, &layouts->events, event)));
    }
    for (int i = 0; recording->header.format == 1 && i < recording->key_frames.count; i++)
        KITH_TRY(add_key_frame(sim, layouts, recording->key_frames.items[i].save));
    return KITH_OK;
}

void kith_free_layouts(kith_sim *sim, kith_layouts *layouts)
{
    kith_free(kith_sim_allocator(sim), layouts->classes.items);
    kith_free(kith_sim_allocator(sim), layouts->events.items);
    kith_arena_destroy(layouts->arena);
}
