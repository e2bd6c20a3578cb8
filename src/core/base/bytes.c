#include "core/base/bytes.h"

#include "core/base/text.h"

void kith_write_varint(kith_buffer *out, uint64_t number)
{
    uint8_t bytes[KITH_MAX_VARINT_SIZE];
    kith_buffer_append(out, bytes, (size_t)(kith_encode_varint(bytes, number) - bytes));
}

void kith_write_zigzag(kith_buffer *out, int64_t number)
{
    kith_write_varint(out, kith_zigzag(number));
}

void kith_write_fixed(kith_buffer *out, uint64_t bits, int size)
{
    KITH_ASSERT(size >= 1 && size <= 8);
    uint8_t bytes[8];
    for (int i = 0; i < size; i++) bytes[i] = (uint8_t)(bits >> 8 * i);
    kith_buffer_append(out, bytes, (size_t)size);
}

void kith_write_string(kith_buffer *out, const char *text)
{
    size_t size = strlen(text);
    kith_write_varint(out, size);
    kith_buffer_append(out, text, size);
}

uint64_t kith_read_varint(kith_reader *in)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && kith_reader_more(in); shift += 7) {
        if (shift == 63 && *in->at > 1) break;
        uint8_t byte = *in->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    in->failed = true;
    return 0;
}

int64_t kith_read_zigzag(kith_reader *in)
{
    return kith_unzigzag(kith_read_varint(in));
}

uint64_t kith_read_fixed(kith_reader *in, int size)
{
    KITH_ASSERT(size >= 1 && size <= 8);
    const uint8_t *bytes = kith_read_bytes(in, (uint64_t)size);
    uint64_t bits = 0;
    for (int i = 0; bytes && i < size; i++) bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

int kith_read_below(kith_reader *in, int limit)
{
    uint64_t number = kith_read_varint(in);
    if (number >= (uint64_t)limit) in->failed = true;
    return in->failed ? 0 : (int)number;
}

const uint8_t *kith_read_bytes(kith_reader *in, uint64_t size)
{
    if (size > (uint64_t)(in->end - in->at)) in->failed = true;
    if (in->failed) return NULL;
    in->at += size;
    return in->at - size;
}

void kith_read_string(kith_reader *in, char *text, size_t capacity)
{
    KITH_ASSERT(capacity > 0);
    size_t size = (size_t)kith_read_below(in, (int)capacity);
    const uint8_t *bytes = kith_read_bytes(in, size);
    text[0] = '\0';
    if (!bytes) return;
    memcpy(text, bytes, size);
    text[size] = '\0';
    if (strlen(text) == size && kith_utf8_valid(text)) return;
    in->failed = true;
    text[0] = '\0';
}
