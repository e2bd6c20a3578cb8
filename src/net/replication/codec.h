// Whole values on the wire: inputs, requests, events, and the fields that have no integers.
#ifndef KITH_NET_REPLICATION_CODEC_H
#define KITH_NET_REPLICATION_CODEC_H

#include "net/transport/wire.h"

#include <kith/types.h>

// An entity as one client knows it; zero for none. The low 16 bits are its view number, and the
// rest count the uses of that number, so that a late message cannot name the number's next entity.
typedef uint64_t kith_reference;

static inline kith_reference kith_make_reference(int number, uint32_t uses)
{
    return (kith_reference)uses << 16 | (kith_reference)number;
}

static inline int kith_reference_number(kith_reference reference)
{
    return (int)(reference & 0xffff);
}

typedef struct kith_encoder {
    kith_buffer *out;
    kith_reference (*refer)(const void *user, kith_entity entity);
    const void *user;
} kith_encoder;

// Invalid state is sent as zero or empty, so that it does not get a client disconnected.
void kith_put_wire_cell(const kith_encoder *encoder, const kith_type *type, double precision,
                        const void *cell);

typedef struct kith_decoder {
    kith_reader *in;
    kith_arena *arena;
    kith_entity (*resolve)(const void *user, kith_reference reference);
    const void *user;
    bool out_of_memory;
} kith_decoder;

// Reads a value that is valid state into the arena. Null on failure, and the reader has then
// failed.
void *kith_take_wire_cell(kith_decoder *decoder, const kith_type *type, double precision);

#endif
