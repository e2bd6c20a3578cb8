#include "data/save/columns_json.h"

#include "core/base/number.h"
#include "core/reflect/types.h"
#include "core/sim/field.h"
#include "core/state/snapshot.h"
#include "data/document/json_writer.h"

enum {
    ENTITY_INDENT = 2 * KITH_JSON_INDENT,
    STATE_INDENT = 3 * KITH_JSON_INDENT,
    FIELD_INDENT = 4 * KITH_JSON_INDENT,
    // This many fields, or entities, never fit on one line.
    MANY = 12,
};

// What all entities of an archetype share: the text before each field's value, comma first.
typedef struct archetype_text {
    size_t first_key; // in `ends`; zero until the first entity is written
    bool takes_lines;
} archetype_text;

typedef struct json_saver {
    kith_sim *sim;
    kith_buffer *out;
    kith_converter converter; // into an arena that is reset for each entity
    archetype_text *archetypes;
    kith_buffer keys;
    KITH_ARRAY(size_t) ends; // of each text in `keys`
} json_saver;

// A vector always fits on one line.
static void write_vector(kith_buffer *out, const float *parts, int length)
{
    enum { PART_SIZE = sizeof ", \"x\": " + KITH_NUMBER_SIZE };
    char *at = kith_buffer_extend(out, (size_t)length * PART_SIZE);
    if (!at) return;
    for (int i = 0; i < length; i++) {
        if (i > 0) *at++ = ',';
        const char key[] = {i > 0 ? ' ' : '{', '"', *kith_axis_names[i], '"', ':', ' '};
        memcpy(at, key, sizeof key);
        at += sizeof key;
        kith_value part = kith_value_f32(parts[i]);
        at += kith_format_number(&part, at);
    }
    out->size = (size_t)(at - out->data);
    kith_buffer_append(out, "}", 1);
}

static void write_cell(json_saver *saver, const kith_type *type, const void *cell)
{
    int length = kith_vector_length(type->kind);
    if (length > 0) {
        write_vector(saver->out, cell, length);
        return;
    }
    if (type->kind == KITH_KIND_LIST && kith_cell_list(cell).count == 0) {
        kith_buffer_append(saver->out, "[]", 2);
        return;
    }
    kith_value value;
    if (type->kind == KITH_KIND_STR)
        value = kith_value_string(kith_cell_str(cell));
    else if (!kith_encode(&saver->converter, type, cell, &value))
        saver->out->failed = true;
    if (!saver->out->failed) kith_json_write_value(saver->out, &value, FIELD_INDENT);
}

static void write_state(json_saver *saver, kith_location location, const size_t *ends)
{
    const kith_archetype *archetype = location.archetype;
    const kith_table *table = kith_live_table(&saver->sim->storage, archetype);
    kith_buffer *out = saver->out;
    size_t opener = out->size;
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++, ends++) {
        const kith_column *column = &archetype->columns[i];
        const void *cell = kith_cell_at(table, i, location.row);
        if (kith_snapshot_omits_empty(column) && !*kith_cell_str(cell)) continue;
        kith_buffer_append(out, saver->keys.data + ends[-1], ends[0] - ends[-1]);
        write_cell(saver, column->type, cell);
    }
    const kith_value *undeclared = kith_cell_at(table, KITH_COLUMN_UNDECLARED, location.row);
    for (int i = 0; i < undeclared->count; i++) {
        kith_json_begin_child(out, 1, undeclared->as.members[i].key, FIELD_INDENT);
        kith_json_write_value(out, &undeclared->as.members[i].value, FIELD_INDENT);
    }
    if (!out->failed) out->data[opener] = '{'; // in place of the first field's comma
    kith_json_end_children(out, '}', STATE_INDENT);
}

static bool prepare_archetype(json_saver *saver, const kith_archetype *archetype,
                              archetype_text *text)
{
    const kith_allocator *allocator = &saver->sim->env.allocator;
    if (!KITH_PUSH(allocator, &saver->ends, saver->keys.size)) return false;
    *text = (archetype_text){(size_t)saver->ends.count, archetype->composition.field_count >= MANY};
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        // With the fields that every entity has, one such vector is more than a line.
        text->takes_lines |= kith_vector_length(archetype->columns[i].type->kind) >= 3;
        kith_json_begin_child(&saver->keys, 1, archetype->columns[i].name, FIELD_INDENT);
        if (!KITH_PUSH(allocator, &saver->ends, saver->keys.size)) return false;
    }
    return !saver->keys.failed;
}

// False without memory.
static bool write_entity(json_saver *saver, uint32_t slot_number)
{
    kith_location location = kith_locate_slot(saver->sim, slot_number);
    archetype_text *text = &saver->archetypes[location.archetype->number];
    kith_value entity;
    kith_arena_reset(saver->converter.arena);
    if ((text->first_key == 0 && !prepare_archetype(saver, location.archetype, text)) ||
        !kith_snapshot_entity(saver->sim, &saver->converter, slot_number, !text->takes_lines,
                              &entity))
        return false;
    if (!text->takes_lines) {
        kith_json_write_value(saver->out, &entity, ENTITY_INDENT);
        return true;
    }
    kith_buffer_append(saver->out, "{", 1);
    for (int i = 0; i < entity.count; i++) {
        const kith_member *member = &entity.as.members[i];
        kith_json_begin_child(saver->out, i, member->key, STATE_INDENT);
        if (member->value.kind == KITH_VALUE_NULL)
            write_state(saver, location, saver->ends.items + text->first_key);
        else
            kith_json_write_value(saver->out, &member->value, STATE_INDENT);
    }
    kith_json_end_children(saver->out, '}', ENTITY_INDENT);
    return true;
}

static void write_entities(json_saver *saver)
{
    const kith_store *store = &saver->sim->storage.live;
    int count = 0;
    kith_buffer_append(saver->out, "[", 1);
    for (int i = 0; i < store->order.count && !saver->out->failed; i++) {
        if (store->slots.items[store->order.items[i]].flags & KITH_SLOT_DEAD) continue;
        kith_json_begin_child(saver->out, count++, NULL, ENTITY_INDENT);
        if (!write_entity(saver, store->order.items[i])) saver->out->failed = true;
    }
    kith_json_end_children(saver->out, ']', KITH_JSON_INDENT);
}

static kith_status write_save(json_saver *saver)
{
    kith_value snapshot;
    if (kith_entity_count(saver->sim) < MANY) {
        KITH_TRY(kith_snapshot(saver->sim, saver->converter.arena, &snapshot));
        kith_write_json(saver->out, &snapshot);
        return KITH_OK;
    }
    KITH_TRY(kith_snapshot_prepare(saver->sim));
    KITH_TRY(
        kith_snapshot_around(saver->sim, saver->converter.arena, kith_value_null(), &snapshot));
    int last = snapshot.count - 1;
    KITH_ASSERT(strcmp(snapshot.as.members[last].key, "entities") == 0);
    kith_buffer_append(saver->out, "{", 1);
    for (int i = 0; i <= last; i++) {
        kith_json_begin_child(saver->out, i, snapshot.as.members[i].key, KITH_JSON_INDENT);
        if (i < last)
            kith_json_write_value(saver->out, &snapshot.as.members[i].value, KITH_JSON_INDENT);
    }
    write_entities(saver);
    kith_buffer_text(saver->out, "\n}\n");
    return KITH_OK;
}

kith_status kith_json_save(kith_sim *sim, kith_buffer *out)
{
    const kith_allocator *allocator = &sim->env.allocator;
    kith_arena *arena = kith_arena_create(allocator);
    json_saver saver = {sim, out, kith_live_converter(sim, arena), .keys.allocator = allocator};
    saver.archetypes = kith_allocate_zeroed(
        allocator, sizeof *saver.archetypes * (size_t)(sim->storage.archetypes.count + 1));
    kith_status status =
        arena && saver.archetypes ? write_save(&saver) : KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_arena_destroy(arena);
    kith_free(allocator, saver.archetypes);
    kith_free(allocator, saver.ends.items);
    kith_buffer_free(&saver.keys);
    return status == KITH_OK && out->failed ? KITH_OUT_OF_MEMORY(&sim->env.report) : status;
}
