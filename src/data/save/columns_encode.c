#include "data/save/columns_encode.h"

#include "core/base/text.h"
#include "core/state/snapshot.h"

static uint32_t ordinal_of(const kith_save_writer *encoder, kith_entity entity)
{
    if (!encoder->store || !kith_store_slot(encoder->store, entity)) return 0;
    return encoder->ordinals[kith_slot_number(entity)];
}

void kith_put_cell(kith_save_writer *encoder, const kith_type *type, const void *cell)
{
    kith_buffer *out = encoder->out;
    switch (type->kind) {
    case KITH_KIND_BOOL: kith_write_varint(out, *(const bool *)cell); break;
    case KITH_KIND_STR: kith_put_text(out, kith_cell_str(cell)); break;
    case KITH_KIND_ANY: kith_put_value(out, cell); break;
    case KITH_KIND_ENUM: kith_write_varint(out, *(const uint32_t *)cell); break;
    case KITH_KIND_ENTITY:
        kith_write_varint(out, ordinal_of(encoder, *(const kith_entity *)cell));
        break;
    case KITH_KIND_RECORD:
        // No cell is empty, so a reader can bound any count by the bytes that are left.
        if (type->member_count == 0) kith_write_varint(out, 0);
        for (int i = 0; i < type->member_count; i++)
            kith_put_cell(encoder, type->members[i].type,
                          kith_member_cell(&type->members[i], cell));
        break;
    case KITH_KIND_LIST: {
        kith_list list = kith_cell_list(cell);
        kith_write_varint(out, (uint64_t)list.count);
        for (int i = 0; i < list.count; i++)
            kith_put_cell(encoder, type->element, kith_list_item(type, list, i));
        break;
    }
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT: kith_buffer_append(out, cell, type->size);
    }
}

static void put_id_form(kith_buffer *out, const kith_sim *sim, const char *simulation,
                        const char *key)
{
    for (int i = 0; i < sim->storage.id_prefix_count; i++) {
        if (!kith_streq(sim->storage.id_prefixes[i].name, key)) continue;
        kith_put_text(out, sim->storage.id_prefixes[i].prefix);
        kith_write_varint(out, 36);
        return;
    }
    kith_buffer_text(out, simulation);
    kith_put_text(out, "-");
    kith_write_varint(out, 10);
}

void kith_put_shape(kith_save_writer *encoder, const kith_sim *sim, const char *simulation,
                    const kith_archetype *archetype)
{
    put_id_form(encoder->out, sim, simulation, archetype->entry->key);
    kith_write_varint(encoder->out, (uint64_t)archetype->composition.field_count);
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        const kith_column *column = &archetype->columns[i];
        kith_put_name(encoder->out, column->name, &encoder->long_name);
        kith_put_type(encoder->out, column->type, &encoder->long_name);
        kith_write_varint(encoder->out, kith_snapshot_omits_empty(column));
    }
}
