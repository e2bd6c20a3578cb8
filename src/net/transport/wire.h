// The kinds and limits of messages. docs/formats.md gives their layouts.
#ifndef KITH_NET_TRANSPORT_WIRE_H
#define KITH_NET_TRANSPORT_WIRE_H

#include "core/base/arena.h"
#include "core/base/bytes.h"

enum {
    KITH_WIRE_VERSION = 2,
    KITH_OLDEST_WIRE_VERSION = 1,
    KITH_HISTORY = 32,         // a delta's baseline is fewer ticks old than this
    KITH_MAX_IN_VIEW = 65536,  // view numbers are below this
    KITH_INPUTS_IN_PACKET = 8, // each input is sent this often, until it is acknowledged
    KITH_LAG_PARTS = 16,       // a client sends its lag in this many parts of a tick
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
    // From version 2.
    KITH_MESSAGE_KNOWN,
    KITH_MESSAGE_RESEND,
} kith_message;

// The first number of each item in a batch.
typedef enum kith_batch_item {
    KITH_ITEM_ENTER = 1,
    KITH_ITEM_FIELDS,
    KITH_ITEM_EVENT,
    KITH_ITEM_EXIT,
    // From version 2.
    KITH_ITEM_SHAPE,
    KITH_ITEM_RENEW,
    KITH_ITEM_STEP,
    KITH_ITEM_LEVEL,
    KITH_ITEM_CUE,
} kith_batch_item;

// Empties `out`, and writes a reliable message's kind.
kith_buffer *kith_begin_message(kith_buffer *out, int kind);

// A tick or a sequence number: small enough that sums of them cannot overflow.
int64_t kith_read_serial(kith_reader *in);

// Copies as much of `text`, which may be null, as is valid UTF-8 and fits.
void kith_clip_text(char *copy, size_t capacity, const char *text);

#endif
