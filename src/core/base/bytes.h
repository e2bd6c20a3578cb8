// Writing and reading the varints, integers and texts of saves, replays and network messages.
#ifndef KITH_CORE_BASE_BYTES_H
#define KITH_CORE_BASE_BYTES_H

#include "core/base/memory.h"

enum { KITH_MAX_VARINT_SIZE = 10 };

// Seven bits to a byte, low ones first. Returns the end of what it wrote.
static inline uint8_t *kith_encode_varint(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

// Interleaves the negative numbers with the others, so that small ones of both signs are short.
static inline uint64_t kith_zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t kith_unzigzag(uint64_t number)
{
    return (int64_t)(number >> 1 ^ (0 - (number & 1)));
}

// Writers append to a kith_buffer, whose `failed` records any failure.
void kith_write_varint(kith_buffer *out, uint64_t number);
void kith_write_zigzag(kith_buffer *out, int64_t number);

// The low `size` bytes, little-endian.
void kith_write_fixed(kith_buffer *out, uint64_t bits, int size);

// Its length as a varint, then its bytes.
void kith_write_string(kith_buffer *out, const char *text);

// Reads bytes that are not trusted. A read that fails sets `failed` and yields zero, as do later
// ones, so a caller checks once.
typedef struct kith_reader {
    const uint8_t *at, *end;
    size_t items_left; // each item of a list takes a byte, which bounds what input can allocate
    bool failed;
} kith_reader;

static inline kith_reader kith_make_reader(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    return (kith_reader){.at = at, .end = size > 0 ? at + size : at, .items_left = size};
}

static inline size_t kith_reader_left(kith_reader in)
{
    return (size_t)(in.end - in.at);
}

static inline bool kith_reader_more(const kith_reader *in)
{
    return !in->failed && in->at < in->end;
}

// Whether all of the input was read, and nothing was wrong.
static inline bool kith_reader_done(const kith_reader *in)
{
    return !in->failed && in->at == in->end;
}

// A varint of more than 64 bits fails at its last byte.
uint64_t kith_read_varint(kith_reader *in);
int64_t kith_read_zigzag(kith_reader *in);
uint64_t kith_read_fixed(kith_reader *in, int size);

// A varint that must be below `limit`.
int kith_read_below(kith_reader *in, int limit);

// Null on failure.
const uint8_t *kith_read_bytes(kith_reader *in, uint64_t size);

// Fails for text that does not fit, is not UTF-8 or has a zero in it.
void kith_read_string(kith_reader *in, char *text, size_t capacity);

#endif
