#include "data/binary_take.h"

#include "core/text.h"
#include "core/value.h"

#include <limits.h>
#include <math.h>

enum {
    MAX_TYPE_DEPTH = 16,
    // A field's own depth, below a type's, below the snapshot's.
    MAX_VALUE_DEPTH = 2 * KITH_MAX_VALUE_DEPTH,
};

static const char *const ends_early = "it ends too soon";

static void stop(kith_taker *taker, kith_status status)
{
    taker->status = status;
    taker->rest.at = taker->rest.end;
}

void kith_take_flaw(kith_taker *taker, const char *flaw)
{
    if (taker->status != KITH_OK) return;
    if (taker->layout)
        kith_report_error(taker->report, KITH_ERROR_DAMAGED, NULL,
                          "the save is damaged at %.100s%s%.100s: %s", taker->layout,
                          taker->field ? "." : "", taker->field ? taker->field : "", flaw);
    else
        kith_report_error(taker->report, KITH_ERROR_DAMAGED, NULL, "the save is damaged: %s", flaw);
    stop(taker, KITH_ERROR_DAMAGED);
}

void *kith_take_room(kith_taker *taker, size_t count, size_t size)
{
    if (taker->status != KITH_OK) return NULL;
    taker->values += count;
    if (taker->values > KITH_MAX_SAVED_VALUES) {
        stop(taker,
             KITH_FAIL(taker->report, KITH_ERROR_LIMIT, NULL,
                       "the save holds more than the limit of %d values", KITH_MAX_SAVED_VALUES));
        return NULL;
    }
    void *room = kith_arena_allocate(taker->arena, count * size);
    if (!room) stop(taker, KITH_OUT_OF_MEMORY(taker->report));
    return room;
}

kith_status kith_take_end(kith_taker *taker)
{
    if (taker->rest.at != taker->rest.end) kith_take_flaw(taker, "bytes are left over");
    return taker->status;
}

uint64_t kith_take_long_number(kith_taker *taker)
{
    uint64_t number = 0;
    for (int shift = 0; taker->rest.at < taker->rest.end; shift += 7) {
        uint8_t byte = *taker->rest.at++;
        if (shift == 63 && byte > 1) {
            kith_take_flaw(taker, "a number has more than 64 bits");
            return 0;
        }
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    kith_take_flaw(taker, ends_early);
    return 0;
}

int kith_take_up_to(kith_taker *taker, int most, const char *flaw)
{
    uint64_t number = kith_take_number(taker);
    if (number <= (uint64_t)most) return (int)number;
    kith_take_flaw(taker, flaw);
    return 0;
}

bool kith_take_bool(kith_taker *taker)
{
    return kith_take_up_to(taker, 1, "a boolean is neither 0 nor 1") != 0;
}

int kith_take_choice(kith_taker *taker, const kith_type *type)
{
    return kith_take_up_to(taker, type->choice_count - 1, "a number is not one of the choices");
}

int kith_take_ordinal(kith_taker *taker, int entity_count)
{
    return kith_take_up_to(taker, entity_count, "it refers to an entity past the last");
}

int kith_take_count(kith_taker *taker, size_t least_size)
{
    uint64_t count = kith_take_number(taker);
    if (count <= kith_span_size(taker->rest) / least_size && count <= INT_MAX) return (int)count;
    kith_take_flaw(taker, "a count is larger than what follows it");
    return 0;
}

void kith_take_bytes(kith_taker *taker, void *bytes, size_t size)
{
    if (size > kith_span_size(taker->rest)) {
        memset(bytes, 0, size);
        kith_take_flaw(taker, ends_early);
        return;
    }
    memcpy(bytes, taker->rest.at, size);
    taker->rest.at += size;
}

kith_span kith_take_block(kith_taker *taker)
{
    uint32_t size;
    kith_take_bytes(taker, &size, sizeof size);
    if (size > kith_span_size(taker->rest)) {
        kith_take_flaw(taker, "a size is larger than what follows it");
        return taker->rest;
    }
    taker->rest.at += size;
    return (kith_span){taker->rest.at - size, taker->rest.at};
}

const char *kith_take_text(kith_taker *taker)
{
    const char *text = (const char *)taker->rest.at;
    const uint8_t *zero = memchr(text, 0, kith_span_size(taker->rest));
    if (!zero || !kith_utf8_valid(text)) {
        kith_take_flaw(taker, zero ? "some text is not valid UTF-8" : ends_early);
        return "";
    }
    taker->rest.at = zero + 1;
    return text;
}

const char *kith_take_name(kith_taker *taker)
{
    const char *name = kith_take_text(taker);
    if (strlen(name) > KITH_MAX_SAVED_NAME) kith_take_flaw(taker, "a name is too long");
    return name;
}

kith_value kith_take_real(kith_taker *taker, kith_value_kind kind)
{
    kith_value value = {.kind = kind};
    if (kind == KITH_VALUE_F32) {
        float real;
        kith_take_bytes(taker, &real, sizeof real);
        value.as.real = (double)real;
    } else {
        kith_take_bytes(taker, &value.as.real, sizeof value.as.real);
    }
    if (!isfinite(value.as.real)) kith_take_flaw(taker, "a number is not finite");
    return value;
}

static kith_value take_value(kith_taker *taker, int depth);

static kith_value take_container(kith_taker *taker, bool map, int depth)
{
    if (depth >= MAX_VALUE_DEPTH) kith_take_flaw(taker, "a value nests too deeply");
    int count = kith_take_count(taker, map ? 2 : 1);
    if (map) {
        kith_member *members = kith_take_room(taker, (size_t)count, sizeof *members);
        for (int i = 0; members && i < count && taker->status == KITH_OK; i++) {
            members[i].key = kith_take_text(taker);
            members[i].value = take_value(taker, depth + 1);
        }
        return taker->status == KITH_OK ? kith_value_map(members, count) : kith_value_null();
    }
    kith_value *items = kith_take_room(taker, (size_t)count, sizeof *items);
    for (int i = 0; items && i < count && taker->status == KITH_OK; i++)
        items[i] = take_value(taker, depth + 1);
    return taker->status == KITH_OK ? kith_value_list(items, count) : kith_value_null();
}

static kith_value take_value(kith_taker *taker, int depth)
{
    int kind = kith_take_up_to(taker, KITH_VALUE_MAP, "a value has an unknown kind");
    switch (kind) {
    case KITH_VALUE_NULL: return kith_value_null();
    case KITH_VALUE_BOOL: return kith_value_bool(kith_take_bool(taker));
    case KITH_VALUE_INTEGER: return kith_value_integer(kith_take_signed(taker));
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: return kith_take_real(taker, (kith_value_kind)kind);
    case KITH_VALUE_STRING: return kith_value_string(kith_take_text(taker));
    default: return take_container(taker, kind == KITH_VALUE_MAP, depth);
    }
}

kith_value kith_take_value(kith_taker *taker)
{
    return take_value(taker, 0);
}

static const kith_type *take_type(kith_taker *taker, int depth);

static void take_choices(kith_taker *taker, kith_type *type)
{
    int count = kith_take_count(taker, 1);
    if (count == 0) kith_take_flaw(taker, "an enum has no choices");
    const char **choices = kith_take_room(taker, (size_t)count, sizeof *choices);
    type->choices = choices;
    while (choices && type->choice_count < count && taker->status == KITH_OK)
        choices[type->choice_count++] = kith_take_name(taker);
}

static void take_members(kith_taker *taker, kith_type *type, int depth)
{
    int count = kith_take_count(taker, 2);
    kith_field *members = kith_take_room(taker, (size_t)count, sizeof *members);
    type->members = members;
    while (members && type->member_count < count && taker->status == KITH_OK) {
        kith_field *member = &members[type->member_count++];
        member->name = kith_take_name(taker);
        member->type = take_type(taker, depth + 1);
    }
}

static const kith_type *take_type(kith_taker *taker, int depth)
{
    if (depth > MAX_TYPE_DEPTH) kith_take_flaw(taker, "a type nests too deeply");
    int kind = kith_take_up_to(taker, KITH_KIND_ANY, "a type has an unknown kind");
    kith_type *type = kith_take_room(taker, 1, sizeof *type);
    if (!type) return &kith_type_bool;
    type->kind = (kith_kind)kind;
    if (kind == KITH_KIND_ENUM || kind == KITH_KIND_RECORD) type->name = kith_take_name(taker);
    if (kind == KITH_KIND_ENUM) take_choices(taker, type);
    if (kind == KITH_KIND_RECORD) take_members(taker, type, depth);
    if (kind == KITH_KIND_LIST) type->element = take_type(taker, depth + 1);
    return type;
}

const kith_type *kith_take_type(kith_taker *taker)
{
    return take_type(taker, 0);
}

size_t kith_least_saved_size(const kith_type *type)
{
    size_t size = kith_planar_size(type->kind);
    for (int i = 0; i < type->member_count; i++)
        size += kith_least_saved_size(type->members[i].type);
    return size > 0 ? size : 1;
}
