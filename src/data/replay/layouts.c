#include "data/replay/layouts.h"

#include "core/base/text.h"
#include "data/migration/migration.h"
#include "data/save/container.h"
#include "data/save/directory.h"
#include "data/save/format.h"

// A class's own part is not one of its behaviors.
static int first_behavior(kith_archetype_summary summary)
{
    return summary.entry->definition.own != NULL;
}

void kith_put_layout(kith_buffer *out, const kith_archetype *archetype)
{
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    const kith_composition *composition = summary.composition;
    kith_write_string(out, summary.entry->key);
    kith_write_varint(out, (uint64_t)(composition->part_count - first_behavior(summary)));
    for (int i = first_behavior(summary); i < composition->part_count; i++)
        kith_write_string(out, composition->parts[i]->name);
    kith_write_varint(out, (uint64_t)composition->field_count);
    for (int i = 0; i < composition->field_count; i++)
        kith_write_string(out, composition->fields[i].name);
}

// These two give null without memory.
static const char *take_name(kith_arena *arena, kith_reader *in)
{
    uint64_t size = kith_read_varint(in);
    const char *bytes = (const char *)kith_read_bytes(in, size);
    return bytes ? kith_arena_substring(arena, bytes, (size_t)size) : "";
}

static const char **take_names(kith_arena *arena, kith_reader *in, int *count)
{
    size_t left = kith_reader_left(*in);
    *count = kith_read_below(in, (left < KITH_MAX_FIELDS ? (int)left : KITH_MAX_FIELDS) + 1);
    const char **names = KITH_NEW(arena, const char *, *count + 1);
    for (int i = 0; names && i < *count; i++)
        if (!(names[i] = take_name(arena, in))) return NULL;
    return names;
}

static kith_status add_record(kith_sim *sim, kith_layouts *layouts, kith_reader in)
{
    kith_layout layout = {.key = take_name(layouts->arena, &in)};
    layout.behaviors = take_names(layouts->arena, &in, &layout.behavior_count);
    layout.fields = take_names(layouts->arena, &in, &layout.field_count);
    if (!layout.key || !layout.behaviors || !layout.fields ||
        !KITH_PUSH(kith_sim_allocator(sim), &layouts->recorded, layout))
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    if (kith_reader_done(&in)) return KITH_OK;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_DAMAGED, NULL,
                     "the replay is damaged: the layout of a class makes no sense");
}

static bool add_saved(kith_sim *sim, kith_layouts *layouts, const kith_directory_archetype *saved)
{
    kith_layout layout = {.field_count = saved->column_count - KITH_SAVED_FIRST_FIELD};
    for (int i = 0; i < layouts->recorded.count; i++)
        if (kith_streq(layouts->recorded.items[i].key, saved->name) &&
            layouts->recorded.items[i].field_count == layout.field_count)
            return true;
    layout.key = kith_arena_string(layouts->arena, saved->name);
    layout.fields = KITH_NEW(layouts->arena, const char *, saved->column_count);
    if (!layout.key || !layout.fields) return false;
    for (int i = 0; i < layout.field_count; i++) {
        const char *name = saved->columns[KITH_SAVED_FIRST_FIELD + i].name;
        if (!(layout.fields[i] = kith_arena_string(layouts->arena, name))) return false;
    }
    return KITH_PUSH(kith_sim_allocator(sim), &layouts->recorded, layout);
}

// A key frame that cannot be read is reported if playback comes to need it.
static kith_status add_key_frame(kith_sim *sim, kith_layouts *layouts, kith_reader save)
{
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    kith_buffer payload = {.allocator = kith_sim_allocator(sim)};
    kith_report unheard = {0};
    kith_directory directory;
    kith_status status =
        arena ? kith_container_open(save.at, kith_reader_left(save), &payload, &unheard)
              : KITH_ERROR_MEMORY;
    if (status == KITH_OK)
        status = kith_directory_read(arena, payload.data, payload.size, &directory, &unheard);
    for (int i = 0; status == KITH_OK && i < directory.archetype_count; i++)
        if (!add_saved(sim, layouts, &directory.archetypes[i])) status = KITH_ERROR_MEMORY;
    kith_buffer_free(&payload);
    kith_arena_destroy(arena);
    return status == KITH_ERROR_MEMORY ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
}

kith_status kith_read_layouts(kith_sim *sim, const kith_recording *recording, int game_version,
                              kith_layouts *layouts)
{
    *layouts = (kith_layouts){.arena = kith_arena_create(kith_sim_allocator(sim)),
                              .game_version = game_version};
    if (!layouts->arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    for (int i = 0; i < recording->layouts.count; i++)
        KITH_TRY(add_record(sim, layouts, recording->layouts.items[i]));
    for (int i = 0; recording->header.format == 1 && i < recording->key_frames.count; i++)
        KITH_TRY(add_key_frame(sim, layouts, recording->key_frames.items[i].save));
    return KITH_OK;
}

void kith_free_layouts(kith_sim *sim, kith_layouts *layouts)
{
    kith_free(kith_sim_allocator(sim), layouts->recorded.items);
    kith_free(kith_sim_allocator(sim), layouts->hashed.items);
    kith_free(kith_sim_allocator(sim), layouts->unmatched.items);
    kith_arena_destroy(layouts->arena);
}

// What the migrations since the recording have made of a field's name, or with null of the key.
static const char *present_name(const kith_sim *sim, const kith_layouts *layouts, const char *key,
                                const char *field)
{
    const kith_migration_list *list = kith_migrations_of(sim);
    for (int i = 0; list && i < list->count; i++) {
        const kith_migration *change = &list->items[i];
        if (change->version <= layouts->game_version) continue;
        if (change->kind == KITH_RENAME_CLASS && kith_streq(change->name, key)) key = change->to;
        if (change->kind == KITH_RENAME_FIELD && field && kith_streq(change->name, field) &&
            (!change->class_name || kith_streq(change->class_name, key)))
            field = change->to;
    }
    return field ? field : key;
}

// Finds the layout's fields in the archetype, and says how well the two fit: below zero if not at
// all.
static int fit(const kith_sim *sim, const kith_layouts *layouts, const kith_layout *layout,
               kith_archetype_summary summary, int *fields)
{
    const kith_composition *composition = summary.composition;
    if (!kith_streq(present_name(sim, layouts, layout->key, NULL), summary.entry->key) ||
        layout->field_count > composition->field_count)
        return -1;
    int score = KITH_MAX_FIELDS;
    for (int i = 0; i < layout->field_count; i++) {
        const char *name = present_name(sim, layouts, layout->key, layout->fields[i]);
        if ((fields[i] = kith_composition_field(composition, name)) < 0) return -1;
        score += 2 + (fields[i] == i);
    }
    for (int i = 0; i < layout->behavior_count; i++) {
        int place = first_behavior(summary) + i;
        bool same = place < composition->part_count &&
                    kith_streq(composition->parts[place]->name, layout->behaviors[i]);
        score += same ? 1 : -1;
    }
    return score;
}

// A behavior is taken to be new if it has fields, and the recording knew none of them.
static bool seems_new(const kith_behavior *behavior, const kith_composition *composition,
                      const kith_hashed_fields *known)
{
    bool has_fields = false;
    for (const kith_behavior *kin = behavior; kin; kin = kin->base) {
        for (int i = 0; i < kin->field_count; i++) {
            has_fields = true;
            for (int j = 0; j < known->count; j++)
                if (kith_streq(composition->fields[known->fields[j]].name, kin->fields[i].name))
                    return false;
        }
    }
    return has_fields;
}

// As the storage hashes an archetype's names. With no layout they are the archetype's own.
static uint64_t hash_names(const kith_layout *layout, kith_archetype_summary summary,
                           const kith_hashed_fields *known)
{
    const kith_composition *composition = summary.composition;
    uint64_t hash = kith_hash_text(layout ? layout->key : summary.entry->key, 0);
    if (layout && layout->behaviors)
        for (int i = 0; i < layout->behavior_count; i++)
            hash = kith_hash_text(layout->behaviors[i], hash);
    else
        for (int i = first_behavior(summary); i < composition->part_count; i++)
            if (!seems_new(composition->parts[i], composition, known))
                hash = kith_hash_text(composition->parts[i]->name, hash);
    for (int i = 0; i < known->count; i++)
        hash = kith_hash_text(layout ? layout->fields[i] : composition->fields[i].name, hash);
    return hash;
}

static bool match(kith_sim *sim, kith_layouts *layouts, kith_archetype_summary summary)
{
    int *fields = KITH_NEW(layouts->arena, int, summary.composition->field_count);
    if (!fields) return false;
    const kith_layout *best = NULL;
    for (int i = 0, best_score = -1; i < layouts->recorded.count; i++) {
        int score = fit(sim, layouts, &layouts->recorded.items[i], summary, fields);
        if (score <= best_score) continue;
        best_score = score;
        best = &layouts->recorded.items[i];
    }
    kith_hashed_fields known = {0, fields,
                                best ? best->field_count : summary.composition->field_count};
    for (int i = 0; i < known.count; i++) fields[i] = i;
    if (best) fit(sim, layouts, best, summary, fields);
    known.names_hash = hash_names(best, summary, &known);
    // Format 1 shows only the archetypes that were alive in a key frame, so a near fit may be
    // wrong.
    bool sure = best && (best->behaviors || known.count == summary.composition->field_count);
    return (sure || KITH_PUSH(kith_sim_allocator(sim), &layouts->unmatched, summary.number)) &&
           KITH_PUSH(kith_sim_allocator(sim), &layouts->hashed, known);
}

kith_status kith_hash_as_recorded(kith_sim *sim, kith_layouts *layouts, uint64_t *hash)
{
    for (const kith_archetype *added; (added = kith_archetype_at(sim, layouts->hashed.count));)
        if (!match(sim, layouts, kith_summarize_archetype(added)))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *hash = kith_hash_as(sim, layouts->hashed.items);
    return KITH_OK;
}

static bool stop(void *user, kith_entity entity)
{
    (void)user;
    (void)entity;
    return false;
}

bool kith_hash_is_a_guess(const kith_sim *sim, const kith_layouts *layouts)
{
    for (int i = 0; i < layouts->unmatched.count; i++)
        if (!kith_each_in_archetype(sim, kith_archetype_at(sim, layouts->unmatched.items[i]), stop,
                                    NULL))
            return true;
    return false;
}
