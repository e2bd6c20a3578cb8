#include "net/replication/codec.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/reflect/validate.h"
#include "net/replication/quantize.h"

// How many bytes each integer of a number or a vector takes; zero where that varies.
static int fixed_size(const kith_type *type, double precision)
{
    if (precision > 0) return 0;
    if (type->kind == KITH_KIND_F64) return 8;
    return type->kind == KITH_KIND_F32 || kith_vector_length(type->kind) > 0 ? 4 : 0;
}

static bool valid_value(const kith_value *value)
{
    kith_path silent = kith_path_root(NULL, NULL, NULL);
    return kith_validate_value(&silent, value) == KITH_OK;
}

static void put_value(const kith_encoder *encoder, const kith_value *value)
{
    kith_buffer *out = encoder->out;
    kith_write_varint(out, value->kind);
    switch (value->kind) {
    case KITH_VALUE_NULL: break;
    case KITH_VALUE_BOOL: kith_write_varint(out, value->as.boolean); break;
    case KITH_VALUE_INTEGER: kith_write_zigzag(out, value->as.integer); break;
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: kith_put_wire_cell(encoder, &kith_type_f64, 0, &value->as.real); break;
    case KITH_VALUE_STRING: kith_write_string(out, kith_cell_str(&value->as.string)); break;
    case KITH_VALUE_LIST:
        kith_write_varint(out, (uint64_t)value->count);
        for (int i = 0; i < value->count; i++) put_value(encoder, &value->as.items[i]);
        break;
    case KITH_VALUE_MAP:
        kith_write_varint(out, (uint64_t)value->count);
        for (int i = 0; i < value->count; i++) {
            kith_write_string(out, value->as.members[i].key);
            put_value(encoder, &value->as.members[i].value);
        }
        break;
    }
}

static void put_words(kith_buffer *out, const kith_type *type, double precision, const void *cell)
{
    int64_t integers[4];
    int count = kith_quantize(type, precision, cell, integers);
    int size = fixed_size(type, precision);
    for (int i = 0; i < count; i++) {
        if (size > 0)
            kith_write_fixed(out, (uint64_t)integers[i], size);
        else
            kith_write_zigzag(out, integers[i]);
    }
}

void kith_put_wire_cell(const kith_encoder *encoder, const kith_type *type, double precision,
                        const void *cell)
{
    kith_buffer *out = encoder->out;
    if (type->kind == KITH_KIND_STR) {
        kith_write_string(out, kith_utf8_valid(kith_cell_str(cell)) ? kith_cell_str(cell) : "");
    } else if (type->kind == KITH_KIND_ENTITY) {
        kith_entity entity = *(const kith_entity *)cell;
        kith_write_varint(out, entity == KITH_NONE ? 0 : encoder->refer(encoder->user, entity));
    } else if (type->kind == KITH_KIND_ANY) {
        put_value(encoder, valid_value(cell) ? cell : &(const kith_value){0});
    } else if (type->kind == KITH_KIND_LIST) {
        kith_list list = kith_cell_list(cell);
        kith_write_varint(out, (uint64_t)(list.count > 0 ? list.count : 0));
        for (int i = 0; i < list.count; i++)
            kith_put_wire_cell(encoder, type->element, precision, kith_list_item(type, list, i));
    } else if (type->kind == KITH_KIND_RECORD) {
        if (type->member_count == 0) kith_write_varint(out, 0);
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            kith_put_wire_cell(encoder, member->type, kith_member_precision(member, precision),
                               kith_member_cell(member, cell));
        }
    } else {
        put_words(out, type, precision, cell);
    }
}

static void *allocate(kith_decoder *decoder, size_t size)
{
    if (decoder->in->failed) return NULL;
    void *block = kith_arena_allocate(decoder->arena, size);
    if (!block) decoder->in->failed = decoder->out_of_memory = true;
    return block;
}

// Reads a count and makes room for that many. The count is zero on failure.
static void *take_items(kith_decoder *decoder, size_t item_size, int *count)
{
    kith_reader *in = decoder->in;
    *count = kith_read_below(in, (int)in->items_left + 1);
    in->items_left -= (size_t)*count;
    void *items = *count > 0 ? allocate(decoder, item_size * (size_t)*count) : NULL;
    if (!items) *count = 0;
    return items;
}

static const char *take_string(kith_decoder *decoder)
{
    uint64_t size = kith_read_varint(decoder->in);
    const uint8_t *bytes = kith_read_bytes(decoder->in, size);
    char *text = allocate(decoder, (size_t)size + 1);
    if (!bytes || !text) return "";
    memcpy(text, bytes, (size_t)size);
    if (strlen(text) != size || !kith_utf8_valid(text)) decoder->in->failed = true;
    return text;
}

static void take_words(kith_reader *in, const kith_type *type, double precision, void *cell)
{
    int64_t integers[4] = {0};
    int count = kith_quantized_count(type);
    int size = fixed_size(type, precision);
    for (int i = 0; i < count; i++)
        integers[i] = size > 0 ? (int64_t)kith_read_fixed(in, size) : kith_read_zigzag(in);
    bool valid = true;
    kith_dequantize(type, precision, integers, cell, &valid);
    in->failed |= !valid;
}

static void take_value(kith_decoder *decoder, kith_value *value, int depth)
{
    kith_reader *in = decoder->in;
    int kinds = depth < KITH_MAX_VALUE_DEPTH ? KITH_VALUE_MAP + 1 : KITH_VALUE_LIST;
    value->kind = (kith_value_kind)kith_read_below(in, kinds);
    if (value->kind == KITH_VALUE_BOOL) {
        value->as.boolean = kith_read_below(in, 2) != 0;
    } else if (value->kind == KITH_VALUE_INTEGER) {
        value->as.integer = kith_read_zigzag(in);
    } else if (kith_value_is_real(value)) {
        value->kind = KITH_VALUE_F64;
        take_words(in, &kith_type_f64, 0, &value->as.real);
    } else if (value->kind == KITH_VALUE_STRING) {
        value->as.string = take_string(decoder);
    } else if (value->kind == KITH_VALUE_LIST) {
        kith_value *items = take_items(decoder, sizeof *items, &value->count);
        for (int i = 0; i < value->count; i++) take_value(decoder, &items[i], depth + 1);
        value->as.items = items;
    } else if (value->kind == KITH_VALUE_MAP) {
        kith_member *members = take_items(decoder, sizeof *members, &value->count);
        for (int i = 0; i < value->count; i++) {
            members[i].key = take_string(decoder);
            take_value(decoder, &members[i].value, depth + 1);
        }
        value->as.members = members;
    }
}

static void take_into(kith_decoder *decoder, const kith_type *type, double precision, void *cell)
{
    kith_reader *in = decoder->in;
    if (in->failed) return;
    if (type->kind == KITH_KIND_STR) {
        const char *text = take_string(decoder);
        memcpy(cell, &text, sizeof text);
    } else if (type->kind == KITH_KIND_ENTITY) {
        kith_reference reference = kith_read_varint(in);
        *(kith_entity *)cell = reference ? decoder->resolve(decoder->user, reference) : KITH_NONE;
    } else if (type->kind == KITH_KIND_ANY) {
        take_value(decoder, cell, 0);
        in->failed = in->failed || !valid_value(cell);
    } else if (type->kind == KITH_KIND_LIST) {
        kith_list list = {0};
        char *items = take_items(decoder, type->element->size, &list.count);
        for (int i = 0; i < list.count; i++)
            take_into(decoder, type->element, precision, items + type->element->size * (size_t)i);
        list.items = items;
        memcpy(cell, &list, sizeof list);
    } else if (type->kind == KITH_KIND_RECORD) {
        if (type->member_count == 0) kith_read_below(in, 1);
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            take_into(decoder, member->type, kith_member_precision(member, precision),
                      (char *)cell + member->offset);
        }
    } else {
        take_words(in, type, precision, cell);
    }
}

void *kith_take_wire_cell(kith_decoder *decoder, const kith_type *type, double precision)
{
    void *cell = allocate(decoder, type->size);
    if (cell) take_into(decoder, type, precision, cell);
    return decoder->in->failed ? NULL : cell;
}
