#include "net/transport/wire.h"

#include "core/base/text.h"

size_t kith_spell_number(uint64_t number, uint8_t *bytes)
{
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    return size;
}

void kith_wire_put(kith_buffer *out, uint64_t number)
{
    uint8_t bytes[10];
    kith_buffer_append(out, bytes, kith_spell_number(number, bytes));
}

void kith_wire_put_signed(kith_buffer *out, int64_t number)
{
    kith_wire_put(out, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

void kith_wire_put_fixed(kith_buffer *out, uint64_t bits, int size)
{
    uint8_t bytes[8];
    for (int i = 0; i < size; i++) bytes[i] = (uint8_t)(bits >> 8 * i);
    kith_buffer_append(out, bytes, (size_t)size);
}

void kith_wire_put_text(kith_buffer *out, const char *text)
{
    size_t size = strlen(text);
    kith_wire_put(out, size);
    kith_buffer_append(out, text, size);
}

uint64_t kith_wire_take(kith_wire *in)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && kith_wire_more(in); shift += 7) {
        uint8_t byte = *in->at++;
        if (shift == 63 && byte > 1) break;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    in->failed = true;
    return 0;
}

int64_t kith_wire_take_signed(kith_wire *in)
{
    uint64_t folded = kith_wire_take(in);
    return (int64_t)(folded >> 1 ^ (0 - (folded & 1)));
}

uint64_t kith_wire_take_fixed(kith_wire *in, int size)
{
    const uint8_t *bytes = kith_wire_take_bytes(in, (uint64_t)size);
    uint64_t bits = 0;
    for (int i = 0; bytes && i < size; i++) bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

int kith_wire_take_below(kith_wire *in, int limit)
{
    uint64_t number = kith_wire_take(in);
    if (number >= (uint64_t)limit) in->failed = true;
    return in->failed ? 0 : (int)number;
}

int64_t kith_wire_take_serial(kith_wire *in)
{
    uint64_t number = kith_wire_take(in);
    if (number >> 48) in->failed = true;
    return in->failed ? 0 : (int64_t)number;
}

const uint8_t *kith_wire_take_bytes(kith_wire *in, uint64_t size)
{
    if (size > (uint64_t)(in->end - in->at)) in->failed = true;
    if (in->failed) return NULL;
    in->at += size;
    return in->at - size;
}

void kith_wire_take_text(kith_wire *in, char *text, size_t capacity)
{
    size_t size = (size_t)kith_wire_take_below(in, (int)capacity);
    const uint8_t *bytes = kith_wire_take_bytes(in, size);
    text[0] = '\0';
    if (!bytes) return;
    memcpy(text, bytes, size);
    text[size] = '\0';
    if (strlen(text) == size && kith_utf8_valid(text)) return;
    in->failed = true;
    text[0] = '\0';
}

void kith_clip_text(char *copy, size_t capacity, const char *text)
{
    size_t size = 0;
    while (text && text[size]) {
        size_t length = (size_t)kith_utf8_sequence(text + size);
        if (length == 0 || size + length >= capacity) break;
        size += length;
    }
    kith_copy_bytes(copy, text, size);
    copy[size] = '\0';
}
