#include "data/save/writer.h"

#include "core/reflect/cell.h"

#include <string.h>

void kith_put_text(kith_buffer *out, const char *text)
{
    kith_buffer_append(out, text, strlen(text) + 1);
}

void kith_put_name(kith_buffer *out, const char *name, const char **long_name)
{
    if (strlen(name) > KITH_MAX_SAVED_NAME) *long_name = name;
    kith_put_text(out, name);
}

void kith_put_value(kith_buffer *out, const kith_value *value)
{
    kith_write_varint(out, value->kind);
    switch (value->kind) {
    case KITH_VALUE_NULL: break;
    case KITH_VALUE_BOOL: kith_write_varint(out, value->as.boolean); break;
    case KITH_VALUE_INTEGER: kith_write_zigzag(out, value->as.integer); break;
    case KITH_VALUE_F32: kith_buffer_append(out, &(float){(float)value->as.real}, 4); break;
    case KITH_VALUE_F64: kith_buffer_append(out, &value->as.real, 8); break;
    case KITH_VALUE_STRING: kith_put_text(out, kith_cell_str(&value->as.string)); break;
    case KITH_VALUE_LIST:
        kith_write_varint(out, (uint64_t)value->count);
        for (int i = 0; i < value->count; i++) kith_put_value(out, &value->as.items[i]);
        break;
    case KITH_VALUE_MAP:
        kith_write_varint(out, (uint64_t)value->count);
        for (int i = 0; i < value->count; i++) {
            kith_put_text(out, value->as.members[i].key);
            kith_put_value(out, &value->as.members[i].value);
        }
        break;
    }
}

void kith_put_type(kith_buffer *out, const kith_type *type, const char **long_name)
{
    kith_write_varint(out, type->kind);
    if (type->kind == KITH_KIND_LIST) kith_put_type(out, type->element, long_name);
    if (type->kind == KITH_KIND_ENUM) {
        kith_put_name(out, type->name, long_name);
        kith_write_varint(out, (uint64_t)type->choice_count);
        for (int i = 0; i < type->choice_count; i++)
            kith_put_name(out, type->choices[i], long_name);
    }
    if (type->kind == KITH_KIND_RECORD) {
        kith_put_name(out, type->name, long_name);
        kith_write_varint(out, (uint64_t)type->member_count);
        for (int i = 0; i < type->member_count; i++) {
            kith_put_name(out, type->members[i].name, long_name);
            kith_put_type(out, type->members[i].type, long_name);
        }
    }
}
