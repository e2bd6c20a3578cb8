#include "net/replication/quantize.h"

#include "core/reflect/cell.h"

#include <float.h>
#include <math.h>

enum { MASK_BITS = 7, MASK_CONTINUES = 0x80 };

#define MAX_STEPS 4503599627370496.0 // 2^52, below which a double holds each whole number
#define TURN 6.283185307179586

int kith_quantized_count(const kith_type *type)
{
    if (kith_type_traits(type) & (KITH_HOLDS_POINTERS | KITH_HOLDS_ENTITIES)) return 0;
    if (type->kind != KITH_KIND_RECORD)
        return kith_vector_length(type->kind) > 0 ? kith_vector_length(type->kind) : 1;
    int count = 0;
    for (int i = 0; i < type->member_count; i++) {
        int integers = kith_quantized_count(type->members[i].type);
        if (integers == 0) return 0;
        count += integers;
    }
    return count <= KITH_MAX_QUANTIZED && type->size <= sizeof(kith_small_cell) ? count : 0;
}

static int64_t count_steps(double real, double precision)
{
    double steps = real / precision;
    if (fabs(steps) > MAX_STEPS) steps = copysign(MAX_STEPS, steps);
    return (int64_t)(steps + copysign(0.5, steps));
}

static int64_t float_word(float real, double precision)
{
    if (!isfinite(real)) return 0;
    if (precision > 0) return count_steps((double)real, precision);
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static int64_t double_word(double real, double precision)
{
    if (!isfinite(real)) return 0;
    if (precision > 0) return count_steps(real, precision);
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

int kith_quantize(const kith_type *type, double precision, const void *cell, int64_t *integers)
{
    int count = 0;
    switch (type->kind) {
    case KITH_KIND_BOOL: *integers = *(const bool *)cell; return 1;
    case KITH_KIND_I32: *integers = *(const int32_t *)cell; return 1;
    case KITH_KIND_I64: *integers = *(const int64_t *)cell; return 1;
    case KITH_KIND_F32: *integers = float_word(*(const float *)cell, precision); return 1;
    case KITH_KIND_F64: *integers = double_word(*(const double *)cell, precision); return 1;
    case KITH_KIND_ENUM:
        *integers = *(const int32_t *)cell;
        if (*integers < 0 || *integers >= type->choice_count) *integers = 0;
        return 1;
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            count += kith_quantize(member->type, kith_member_precision(member, precision),
                                   kith_member_cell(member, cell), integers + count);
        }
        return count;
    case KITH_KIND_STR:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
    case KITH_KIND_LIST:
    case KITH_KIND_ANY:
        count = kith_vector_length(type->kind);
        for (int i = 0; i < count; i++)
            integers[i] = float_word(((const float *)cell)[i], precision);
        return count;
    }
    KITH_UNREACHABLE();
}

static int64_t within(int64_t integer, int64_t least, int64_t most, bool *valid)
{
    if (integer >= least && integer <= most) return integer;
    *valid = false;
    return 0;
}

static double double_of(int64_t integer, double precision, bool *valid)
{
    double real = (double)integer * precision;
    if (!(precision > 0)) memcpy(&real, &integer, sizeof real);
    if (isfinite(real)) return real;
    *valid = false;
    return 0;
}

static float float_of(int64_t integer, double precision, bool *valid)
{
    if (precision > 0)
        return (float)fmax(-FLT_MAX, fmin(FLT_MAX, double_of(integer, precision, valid)));
    uint32_t bits = (uint32_t)within(integer, 0, UINT32_MAX, valid);
    float real;
    memcpy(&real, &bits, sizeof real);
    if (isfinite(real)) return real;
    *valid = false;
    return 0;
}

int kith_dequantize(const kith_type *type, double precision, const int64_t *integers, void *cell,
                    bool *valid)
{
    int count = 0;
    switch (type->kind) {
    case KITH_KIND_BOOL: *(bool *)cell = within(*integers, 0, 1, valid) != 0; return 1;
    case KITH_KIND_I32:
        *(int32_t *)cell = (int32_t)within(*integers, INT32_MIN, INT32_MAX, valid);
        return 1;
    case KITH_KIND_I64: *(int64_t *)cell = *integers; return 1;
    case KITH_KIND_F32: *(float *)cell = float_of(*integers, precision, valid); return 1;
    case KITH_KIND_F64: *(double *)cell = double_of(*integers, precision, valid); return 1;
    case KITH_KIND_ENUM:
        *(int32_t *)cell = (int32_t)within(*integers, 0, type->choice_count - 1, valid);
        return 1;
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            count += kith_dequantize(member->type, kith_member_precision(member, precision),
                                     integers + count, (char *)cell + member->offset, valid);
        }
        return count;
    case KITH_KIND_STR:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENTITY:
    case KITH_KIND_LIST:
    case KITH_KIND_ANY:
        count = kith_vector_length(type->kind);
        for (int i = 0; i < count; i++)
            ((float *)cell)[i] = float_of(integers[i], precision, valid);
        // Rounding leaves a rotation a little too long or too short.
        if (type->kind == KITH_KIND_QUAT && precision > 0)
            *(kith_quat *)cell = kith_quat_normalize(*(kith_quat *)cell);
        return count;
    }
    KITH_UNREACHABLE();
}

static double blend(double from, double to, bool angle, float fraction)
{
    double way = angle ? remainder(to - from, TURN) : to - from;
    return isfinite(way) ? from + way * (double)fraction : to;
}

static void blend_floats(float *from, const float *to, int count, bool angle, float snap_distance,
                         float fraction)
{
    double squared = 0;
    for (int i = 0; i < count; i++) {
        double way = (double)to[i] - (double)from[i];
        squared += way * way;
    }
    bool snaps = count > 1 && !angle && squared > (double)snap_distance * (double)snap_distance;
    for (int i = 0; i < count; i++)
        from[i] = snaps ? to[i] : (float)blend((double)from[i], (double)to[i], angle, fraction);
}

void kith_blend_cell(const kith_type *type, bool angle, float snap_distance, void *cell,
                     const void *to, float fraction)
{
    if (type->kind == KITH_KIND_QUAT)
        *(kith_quat *)cell = kith_quat_slerp(*(kith_quat *)cell, *(const kith_quat *)to, fraction);
    else if (type->kind == KITH_KIND_F64)
        *(double *)cell = blend(*(double *)cell, *(const double *)to, angle, fraction);
    else
        blend_floats(cell, to, type->kind == KITH_KIND_F32 ? 1 : kith_vector_length(type->kind),
                     angle, snap_distance, fraction);
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        kith_blend_cell(member->type, angle || member->replication.angle, snap_distance,
                        (char *)cell + member->offset, kith_member_cell(member, to), fraction);
    }
}

static int64_t difference(const int64_t *baseline, const int64_t *integers, int index)
{
    return (int64_t)((uint64_t)integers[index] - (uint64_t)(baseline ? baseline[index] : 0));
}

void kith_put_delta(kith_buffer *out, const int64_t *baseline, const int64_t *integers, int count)
{
    while (count > 0 && difference(baseline, integers, count - 1) == 0) count--;
    int first = 0;
    do {
        int end = first + MASK_BITS < count ? first + MASK_BITS : count;
        uint8_t bytes[1 + MASK_BITS * KITH_MAX_VARINT_SIZE], *at = bytes + 1;
        unsigned mask = end < count ? MASK_CONTINUES : 0;
        for (int i = first; i < end; i++) {
            int64_t change = difference(baseline, integers, i);
            if (change == 0) continue;
            mask |= 1U << (i - first);
            at = kith_encode_varint(at, kith_zigzag(change));
        }
        bytes[0] = (uint8_t)mask;
        kith_buffer_append(out, bytes, (size_t)(at - bytes));
        first = end;
    } while (first < count);
}

void kith_take_delta(kith_reader *in, int64_t *integers, int count)
{
    uint64_t mask = MASK_CONTINUES;
    for (int first = 0; mask & MASK_CONTINUES; first += MASK_BITS) {
        mask = kith_read_fixed(in, 1);
        for (int bit = 0; bit < MASK_BITS; bit++) {
            if (!(mask >> bit & 1)) continue;
            uint64_t change = (uint64_t)kith_read_zigzag(in);
            if (integers && first + bit >= count) in->failed = true;
            if (integers && !in->failed)
                integers[first + bit] = (int64_t)((uint64_t)integers[first + bit] + change);
        }
    }
}
