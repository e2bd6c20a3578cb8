#include "data/save/columns_write.h"

#include "core/base/text.h"
#include "core/state/snapshot.h"
#include "data/save/columns_encode.h"

enum { BLOCK_ROWS = 512 };

// An archetype's live rows, in insertion order.
typedef struct row_list {
    uint32_t *rows;
    int count;
    int number; // in the save, which leaves out the archetypes that have no entities
} row_list;

typedef struct binary_writer {
    kith_sim *sim;
    kith_arena *arena;
    kith_save_writer encoder;
    row_list *lists; // by archetype
    uint32_t *ordinals;
} binary_writer;

// Also reserves about what the payload will take, so that it is not copied as it grows.
static bool make_room(binary_writer *writer)
{
    const kith_sim *sim = writer->sim;
    writer->lists = KITH_NEW(writer->arena, row_list, sim->storage.archetypes.count);
    if (!writer->lists) return false;
    size_t size = writer->encoder.out->size + 4096;
    bool refers = false;
    for (int i = 0; i < sim->storage.archetypes.count; i++) {
        const kith_archetype *archetype = sim->storage.archetypes.items[i];
        const kith_table *rows = kith_live_table(&sim->storage, archetype);
        writer->lists[i].rows = KITH_NEW(writer->arena, uint32_t, kith_table_alive(rows));
        if (!writer->lists[i].rows) return false;
        for (int column = 0; column < archetype->field_end; column++) {
            size += (rows->cells[column].stride + 1) * (size_t)kith_table_alive(rows);
            refers |= (archetype->columns[column].traits & KITH_HOLDS_ENTITIES) != 0;
        }
    }
    if (refers) writer->ordinals = KITH_NEW(writer->arena, uint32_t, sim->storage.live.slots.count);
    writer->encoder.ordinals = writer->ordinals;
    return (writer->ordinals || !refers) && kith_buffer_reserve(writer->encoder.out, size);
}

// Archetypes are numbered in the order of their first entities, so that equal states give equal
// bytes.
static bool put_entities(binary_writer *writer, int *archetypes_in_order, int *archetype_count)
{
    const kith_store *store = &writer->sim->storage.live;
    kith_buffer *out = writer->encoder.out;
    uint64_t previous = 0;
    uint32_t ordinal = 0;
    for (int i = 0; i < store->order.count; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (slot->flags & KITH_SLOT_DEAD) continue;
        row_list *list = &writer->lists[slot->archetype];
        if (list->count == 0) {
            list->number = (*archetype_count)++;
            archetypes_in_order[list->number] = slot->archetype;
        }
        list->rows[list->count++] = kith_slot_row(slot);
        if (writer->ordinals) writer->ordinals[store->order.items[i]] = ++ordinal;

        size_t most = out->size + 2 * KITH_MAX_VARINT_SIZE + KITH_ID_SIZE;
        if (most >= out->capacity && !kith_buffer_reserve(out, most)) return false;
        const char *text = kith_cell_str(kith_store_cell(store, slot, KITH_COLUMN_ID));
        uint8_t *at = kith_encode_varint(
            (uint8_t *)out->data + out->size,
            (uint64_t)list->number << KITH_SAVED_FLAG_BITS | (*text ? KITH_SAVED_TEXT_ID : 0U) |
                (slot->flags & KITH_SLOT_UNSTARTED ? KITH_SAVED_UNSTARTED : 0U));
        if (*text) {
            at = (uint8_t *)kith_copy_text((char *)at, text) + 1;
        } else {
            at = kith_encode_varint(at,
                                    kith_zigzag((int64_t)(kith_slot_id_number(slot) - previous)));
            previous = kith_slot_id_number(slot);
        }
        out->size = (size_t)((char *)at - out->data);
    }
    return true;
}

static void split_words(const uint32_t *restrict words, size_t count, uint8_t *restrict planes,
                        size_t plane_size)
{
    for (size_t byte = 0; byte < 4; byte++)
        for (size_t i = 0; i < count; i++)
            planes[byte * plane_size + i] = (uint8_t)(words[i] >> 8 * byte);
}

static void put_planes(kith_buffer *out, kith_column_data cells, size_t size, const row_list *list)
{
    size_t total = (size_t)list->count;
    uint8_t *planes = kith_buffer_extend(out, size * total);
    for (size_t first = 0; planes && first < total; first += BLOCK_ROWS) {
        size_t count = total - first < BLOCK_ROWS ? total - first : BLOCK_ROWS;
        for (size_t offset = 0; offset < size; offset += 4) {
            uint32_t words[BLOCK_ROWS];
            for (size_t i = 0; i < count; i++)
                memcpy(&words[i], cells.data + cells.stride * list->rows[first + i] + offset, 4);
            split_words(words, count, planes + offset * total + first, total);
        }
    }
}

// Appends copies of the bytes from `start` on, until there are `count` in all.
static void repeat(kith_buffer *out, size_t start, int count)
{
    size_t done = out->size - start;
    size_t total = done * (size_t)count;
    if (!kith_buffer_extend(out, total - done)) return;
    for (char *bytes = out->data + start; done < total; done *= 2)
        memcpy(bytes + done, bytes, done < total - done ? done : total - done);
}

// A block is its size, in four bytes, and its contents.
static size_t begin_block(kith_buffer *out)
{
    kith_buffer_extend(out, 4);
    return out->size;
}

static void end_block(kith_buffer *out, size_t start)
{
    if (!out->failed) memcpy(out->data + start - 4, &(uint32_t){(uint32_t)(out->size - start)}, 4);
}

static void put_column(binary_writer *writer, const kith_archetype *archetype, int column)
{
    kith_buffer *out = writer->encoder.out;
    const kith_type *type = archetype->columns[column].type;
    const row_list *list = &writer->lists[archetype->number];
    kith_column_data cells = kith_live_table(&writer->sim->storage, archetype)->cells[column];
    size_t start = begin_block(out);
    if (kith_planar_size(type->kind) > 0) {
        put_planes(out, cells, type->size, list);
    } else if (cells.stride == 0) {
        kith_put_cell(&writer->encoder, type, cells.data);
        repeat(out, start, list->count);
    } else {
        for (int i = 0; i < list->count; i++)
            kith_put_cell(&writer->encoder, type, cells.data + cells.stride * list->rows[i]);
    }
    end_block(out, start);
}

static void put_names(kith_save_writer *encoder, const kith_value *names)
{
    int count = names ? names->count : 0;
    kith_write_varint(encoder->out, (uint64_t)count);
    for (int i = 0; i < count; i++)
        kith_put_name(encoder->out, names->as.items[i].as.string, &encoder->long_name);
}

static bool put_archetype(binary_writer *writer, const kith_archetype *archetype)
{
    kith_save_writer *encoder = &writer->encoder;
    kith_map_builder map = kith_map_begin(writer->arena, 2);
    if (!map.members || !kith_snapshot_behaviors(writer->sim, writer->arena, archetype, &map))
        return false;
    kith_value changes = kith_map_end(&map);
    kith_put_name(encoder->out, archetype->entry->key, &encoder->long_name);
    put_names(encoder, kith_value_find(&changes, "detached"));
    put_names(encoder, kith_value_find(&changes, "attached"));
    kith_put_shape(encoder, writer->sim, kith_sim_name(writer->sim), archetype);
    kith_write_varint(encoder->out, (uint64_t)writer->lists[archetype->number].count);
    for (int i = 0; i < KITH_SAVED_FIRST_FIELD + archetype->composition.field_count; i++)
        put_column(writer, archetype, kith_saved_column(i));
    return true;
}

static bool put_payload(binary_writer *writer, const kith_value *around)
{
    const kith_sim *sim = writer->sim;
    kith_buffer *out = writer->encoder.out;
    kith_put_value(out, around);
    int archetype_count = 0;
    int *archetypes = KITH_NEW(writer->arena, int, sim->storage.archetypes.count);
    size_t start = begin_block(out);
    if (!archetypes || !make_room(writer) || !put_entities(writer, archetypes, &archetype_count))
        return false;
    end_block(out, start);

    kith_write_varint(out, (uint64_t)archetype_count);
    for (int i = 0; i < archetype_count; i++)
        if (!put_archetype(writer, sim->storage.archetypes.items[archetypes[i]])) return false;
    return !out->failed;
}

static kith_status write_prepared(binary_writer *writer)
{
    kith_sim *sim = writer->sim;
    kith_value around;
    KITH_TRY(kith_snapshot_around(sim, writer->arena, kith_value_list(NULL, 0), &around));
    if (!put_payload(writer, &around)) return KITH_OUT_OF_MEMORY(&sim->env.report);
    if (!writer->encoder.long_name) return KITH_OK;
    return KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL,
                     "the name \"%.40s...\" is longer than a save's limit of %d bytes",
                     writer->encoder.long_name, KITH_MAX_SAVED_NAME);
}

kith_status kith_binary_write(kith_sim *sim, kith_buffer *payload)
{
    KITH_TRY(kith_snapshot_prepare(sim));
    binary_writer writer = {.sim = sim,
                            .arena = kith_arena_create(&sim->env.allocator),
                            .encoder = {.out = payload, .store = &sim->storage.live}};
    if (!writer.arena) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_status status = write_prepared(&writer);
    kith_arena_destroy(writer.arena);
    return status;
}
