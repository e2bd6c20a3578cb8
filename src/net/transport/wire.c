#include "net/transport/wire.h"

#include "core/base/text.h"

kith_buffer *kith_begin_message(kith_buffer *out, int kind)
{
    kith_buffer_clear(out);
    kith_write_varint(out, (uint64_t)kind);
    return out;
}

int64_t kith_read_serial(kith_reader *in)
{
    uint64_t number = kith_read_varint(in);
    if (number >> 48) in->failed = true;
    return in->failed ? 0 : (int64_t)number;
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
