// The numbers and texts that messages are made of. docs/multiplayer.md lays the messages out.
#ifndef KITH_NET_TRANSPORT_WIRE_H
#define KITH_NET_TRANSPORT_WIRE_H

#include "core/base/arena.h"

enum {
    KITH_WIRE_VERSION = 1,
    KITH_HISTORY = 32,         // a delta's baseline is fewer ticks old than this
    KITH_MAX_IN_VIEW = 65536,  // view numbers are below this
    KITH_INPUTS_IN_PACKET = 8, // each input is sent this often, until it is acknowledged
    KITH_MAX_BACKLOG = 16 << 20,
};

// The first number of a reliable message.
typedef enum kith_message {
    KITH_MESSAGE_JOIN = 1,
    KITH_MESSAGE_REQUEST,
    KITH_MESSAGE_QUIT,
    KITH_MESSAGE_WELCOME,
    KITH_MESSAGE_BATCH,
    KITH_MESSAGE_PART,
} kith_message;

// The first number of each item in a batch.
typedef enum kith_batch_item {
    KITH_ITEM_ENTER = 1,
    KITH_ITEM_FIELDS,
    KITH_ITEM_EVENT,
    KITH_ITEM_EXIT,
} kith_batch_item;

// Seven bits to a byte, low ones first, in at most 10 bytes. Returns how many.
size_t kith_spell_number(uint64_t number, uint8_t *bytes);

void kith_wire_put(kith_buffer *out, uint64_t number);
void kith_wire_put_signed(kith_buffer *out, int64_t number);
void kith_wire_put_fixed(kith_buffer *out, uint64_t bits, int size);
void kith_wire_put_text(kith_buffer *out, const char *text);

// A read that fails sets `failed` and yields zero, as do later ones, so a caller checks once.
typedef struct kith_wire {
    const uint8_t *at, *end;
    size_t items_left; // each item of a list takes a byte, which bounds what a message can allocate
    bool failed;
} kith_wire;

static inline kith_wire kith_wire_over(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    return (kith_wire){.at = at, .end = size > 0 ? at + size : at, .items_left = size};
}

static inline bool kith_wire_more(const kith_wire *in)
{
    return !in->failed && in->at < in->end;
}

// Whether all of the message was read, and nothing was wrong.
static inline bool kith_wire_done(const kith_wire *in)
{
    return !in->failed && in->at == in->end;
}

uint64_t kith_wire_take(kith_wire *in);
int64_t kith_wire_take_signed(kith_wire *in);
uint64_t kith_wire_take_fixed(kith_wire *in, int size);

// Fails for a number that is not below `limit`.
int kith_wire_take_below(kith_wire *in, int limit);

// A tick or a sequence number: small enough that sums of them cannot overflow.
int64_t kith_wire_take_serial(kith_wire *in);

// Null on failure.
const uint8_t *kith_wire_take_bytes(kith_wire *in, uint64_t size);

// Fails for text that does not fit, is not UTF-8 or has a zero in it.
void kith_wire_take_text(kith_wire *in, char *text, size_t capacity);

// Copies as much of `text`, which may be null, as is valid UTF-8 and fits.
void kith_clip_text(char *copy, size_t capacity, const char *text);

#endif
