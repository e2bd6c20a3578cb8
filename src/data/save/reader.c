#include "data/save/reader.h"

#include "core/base/text.h"
#include "core/reflect/value.h"

#include <limits.h>
#include <math.h>

enum {
    MAX_TYPE_DEPTH = 16,
    // Room for a field's own depth, plus that of its type and of the snapshot around it.
    MAX_VALUE_DEPTH = 2 * KITH_MAX_VALUE_DEPTH,
};

static const char *const ends_early = "it ends too soon";

static void stop(kith_save_reader *reader, kith_status status)
{
    reader->status = status;
    reader->rest.at = reader->rest.end;
}

void kith_take_fail(kith_save_reader *reader, const char *problem)
{
    if (reader->status != KITH_OK) return;
    if (reader->archetype)
        kith_report_error(reader->report, KITH_ERROR_DAMAGED, NULL,
                          "the save is damaged at %.100s%s%.100s: %s", reader->archetype,
                          reader->field ? "." : "", reader->field ? reader->field : "", problem);
    else
        kith_report_error(reader->report, KITH_ERROR_DAMAGED, NULL, "the save is damaged: %s",
                          problem);
    stop(reader, KITH_ERROR_DAMAGED);
}

void *kith_take_alloc(kith_save_reader *reader, size_t count, size_t size)
{
    if (reader->status != KITH_OK) return NULL;
    reader->values += count;
    if (reader->values > KITH_MAX_SAVED_VALUES) {
        stop(reader,
             KITH_FAIL(reader->report, KITH_ERROR_LIMIT, NULL,
                       "the save holds more than the limit of %d values", KITH_MAX_SAVED_VALUES));
        return NULL;
    }
    void *room = kith_arena_allocate(reader->arena, count * size);
    if (!room) stop(reader, KITH_OUT_OF_MEMORY(reader->report));
    return room;
}

kith_status kith_take_end(kith_save_reader *reader)
{
    if (reader->rest.at != reader->rest.end) kith_take_fail(reader, "bytes are left over");
    return reader->status;
}

uint64_t kith_take_long_number(kith_save_reader *reader)
{
    uint64_t number = kith_read_varint(&reader->rest);
    if (reader->rest.failed)
        kith_take_fail(reader, reader->rest.at < reader->rest.end ? "a number has more than 64 bits"
                                                                  : ends_early);
    return number;
}

int kith_take_up_to(kith_save_reader *reader, int most, const char *problem)
{
    uint64_t number = kith_take_number(reader);
    if (number <= (uint64_t)most) return (int)number;
    kith_take_fail(reader, problem);
    return 0;
}

bool kith_take_bool(kith_save_reader *reader)
{
    return kith_take_up_to(reader, 1, "a boolean is neither 0 nor 1") != 0;
}

int kith_take_choice(kith_save_reader *reader, const kith_type *type)
{
    return kith_take_up_to(reader, type->choice_count - 1, "a number is not one of the choices");
}

int kith_take_ordinal(kith_save_reader *reader, int entity_count)
{
    return kith_take_up_to(reader, entity_count, "it refers to an entity past the last");
}

int kith_take_count(kith_save_reader *reader, size_t least_size)
{
    uint64_t count = kith_take_number(reader);
    if (count <= kith_reader_left(reader->rest) / least_size && count <= INT_MAX) return (int)count;
    kith_take_fail(reader, "a count is larger than what follows it");
    return 0;
}

void kith_take_bytes(kith_save_reader *reader, void *bytes, size_t size)
{
    const uint8_t *taken = kith_read_bytes(&reader->rest, size);
    if (taken) {
        memcpy(bytes, taken, size);
        return;
    }
    memset(bytes, 0, size);
    kith_take_fail(reader, ends_early);
}

kith_reader kith_take_block(kith_save_reader *reader)
{
    uint32_t size;
    kith_take_bytes(reader, &size, sizeof size);
    if (size > kith_reader_left(reader->rest)) {
        kith_take_fail(reader, "a size is larger than what follows it");
        return reader->rest;
    }
    reader->rest.at += size;
    return kith_make_reader(reader->rest.at - size, size);
}

const char *kith_take_text(kith_save_reader *reader)
{
    const char *text = (const char *)reader->rest.at;
    const uint8_t *zero = memchr(text, 0, kith_reader_left(reader->rest));
    if (!zero || !kith_utf8_valid(text)) {
        kith_take_fail(reader, zero ? "some text is not valid UTF-8" : ends_early);
        return "";
    }
    reader->rest.at = zero + 1;
    return text;
}

const char *kith_take_name(kith_save_reader *reader)
{
    const char *name = kith_take_text(reader);
    if (strlen(name) > KITH_MAX_SAVED_NAME) kith_take_fail(reader, "a name is too long");
    return name;
}

kith_value kith_take_real(kith_save_reader *reader, kith_value_kind kind)
{
    kith_value value = {.kind = kind};
    if (kind == KITH_VALUE_F32) {
        float real;
        kith_take_bytes(reader, &real, sizeof real);
        value.as.real = (double)real;
    } else {
        kith_take_bytes(reader, &value.as.real, sizeof value.as.real);
    }
    if (!isfinite(value.as.real)) kith_take_fail(reader, "a number is not finite");
    return value;
}

static kith_value take_value(kith_save_reader *reader, int depth);

static kith_value take_container(kith_save_reader *reader, bool map, int depth)
{
    if (depth >= MAX_VALUE_DEPTH) kith_take_fail(reader, "a value nests too deeply");
    int count = kith_take_count(reader, map ? 2 : 1);
    if (map) {
        kith_member *members = kith_take_alloc(reader, (size_t)count, sizeof *members);
        for (int i = 0; members && i < count && reader->status == KITH_OK; i++) {
            members[i].key = kith_take_text(reader);
            members[i].value = take_value(reader, depth + 1);
        }
        return reader->status == KITH_OK ? kith_value_map(members, count) : kith_value_null();
    }
    kith_value *items = kith_take_alloc(reader, (size_t)count, sizeof *items);
    for (int i = 0; items && i < count && reader->status == KITH_OK; i++)
        items[i] = take_value(reader, depth + 1);
    return reader->status == KITH_OK ? kith_value_list(items, count) : kith_value_null();
}

static kith_value take_value(kith_save_reader *reader, int depth)
{
    int kind = kith_take_up_to(reader, KITH_VALUE_MAP, "a value has an unknown kind");
    switch (kind) {
    case KITH_VALUE_NULL: return kith_value_null();
    case KITH_VALUE_BOOL: return kith_value_bool(kith_take_bool(reader));
    case KITH_VALUE_INTEGER: return kith_value_integer(kith_take_signed(reader));
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: return kith_take_real(reader, (kith_value_kind)kind);
    case KITH_VALUE_STRING: return kith_value_string(kith_take_text(reader));
    default: return take_container(reader, kind == KITH_VALUE_MAP, depth);
    }
}

kith_value kith_take_value(kith_save_reader *reader)
{
    return take_value(reader, 0);
}

static const kith_type *take_type(kith_save_reader *reader, int depth);

static void take_choices(kith_save_reader *reader, kith_type *type)
{
    int count = kith_take_count(reader, 1);
    if (count == 0) kith_take_fail(reader, "an enum has no choices");
    const char **choices = kith_take_alloc(reader, (size_t)count, sizeof *choices);
    type->choices = choices;
    while (choices && type->choice_count < count && reader->status == KITH_OK)
        choices[type->choice_count++] = kith_take_name(reader);
}

static void take_members(kith_save_reader *reader, kith_type *type, int depth)
{
    int count = kith_take_count(reader, 2);
    kith_field *members = kith_take_alloc(reader, (size_t)count, sizeof *members);
    type->members = members;
    while (members && type->member_count < count && reader->status == KITH_OK) {
        kith_field *member = &members[type->member_count++];
        member->name = kith_take_name(reader);
        member->type = take_type(reader, depth + 1);
    }
}

static const kith_type *take_type(kith_save_reader *reader, int depth)
{
    if (depth > MAX_TYPE_DEPTH) kith_take_fail(reader, "a type nests too deeply");
    int kind = kith_take_up_to(reader, KITH_KIND_ANY, "a type has an unknown kind");
    kith_type *type = kith_take_alloc(reader, 1, sizeof *type);
    if (!type) return &kith_type_bool;
    type->kind = (kith_kind)kind;
    if (kind == KITH_KIND_ENUM || kind == KITH_KIND_RECORD) type->name = kith_take_name(reader);
    if (kind == KITH_KIND_ENUM) take_choices(reader, type);
    if (kind == KITH_KIND_RECORD) take_members(reader, type, depth);
    if (kind == KITH_KIND_LIST) type->element = take_type(reader, depth + 1);
    return type;
}

const kith_type *kith_take_type(kith_save_reader *reader)
{
    return take_type(reader, 0);
}

size_t kith_least_saved_size(const kith_type *type)
{
    size_t size = kith_planar_size(type->kind);
    for (int i = 0; i < type->member_count; i++)
        size += kith_least_saved_size(type->members[i].type);
    return size > 0 ? size : 1;
}
