// Quantizes a value of fixed size to an array of integers, which is the form that deltas are taken
// in. A real number becomes a count of steps of its precision, or its bits if it has none.
#ifndef KITH_NET_REPLICATION_QUANTIZE_H
#define KITH_NET_REPLICATION_QUANTIZE_H

#include "net/transport/wire.h"

#include <kith/types.h>

enum { KITH_MAX_QUANTIZED = 32 };

// Room for any value that can be quantized.
typedef struct kith_small_cell {
    _Alignas(8) char bytes[512];
} kith_small_cell;

// Zero for a type that is too big, or holds strings, lists, `any` or entities.
int kith_quantized_count(const kith_type *type);

static inline double kith_member_precision(const kith_field *member, double inherited)
{
    return member->replication.precision > 0 ? member->replication.precision : inherited;
}

// These return the number of integers used. Invalid state becomes zero.
int kith_quantize(const kith_type *type, double precision, const void *cell, int64_t *integers);
int kith_dequantize(const kith_type *type, double precision, const int64_t *integers, void *cell,
                    bool *valid);

// Moves `cell` a fraction of the way to `to`. What cannot be interpolated stays as it is.
void kith_blend_cell(const kith_type *type, bool angle, float snap_distance, void *cell,
                     const void *to, float fraction);

// A null baseline is all zeroes.
void kith_put_delta(kith_buffer *out, const int64_t *baseline, const int64_t *integers, int count);

// Adds a delta to `integers`. With null `integers` it skips one, whatever its entity's class.
void kith_take_delta(kith_reader *in, int64_t *integers, int count);

#endif
