#include "core/base/memory.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *kith_resize(const kith_allocator *allocator, void *block, size_t size)
{
    if (allocator && allocator->resize) return allocator->resize(allocator->user, block, size);
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

void *kith_allocate_zeroed(const kith_allocator *allocator, size_t size)
{
    void *block = kith_resize(allocator, NULL, size > 0 ? size : 1);
    if (block) memset(block, 0, size);
    return block;
}

void kith_free(const kith_allocator *allocator, void *block)
{
    if (block) kith_resize(allocator, block, 0);
}

bool kith_grow_array(const kith_allocator *allocator, void *items_address, int *capacity,
                     int needed, size_t item_size)
{
    KITH_ASSERT(needed > *capacity && item_size > 0);
    if (needed > INT_MAX / 2) return false;
    int grown = *capacity < 8 ? 8 : *capacity;
    while (grown < needed) grown *= 2;

    void *items;
    memcpy(&items, items_address, sizeof items);
    items = kith_resize(allocator, items, (size_t)grown * item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

void kith_copy_bytes(void *to, const void *from, size_t size)
{
    if (size > 0) memcpy(to, from, size);
}

bool kith_buffer_reserve(kith_buffer *buffer, size_t size)
{
    if (size < buffer->capacity) return true;
    if (size > SIZE_MAX / 4) return false;
    size_t grown = buffer->capacity < 64 ? 64 : buffer->capacity * 2;
    if (grown <= size) grown = size + 1;

    char *data = kith_resize(buffer->allocator, buffer->data, grown);
    if (!data) return false;
    data[buffer->size] = '\0';
    buffer->data = data;
    buffer->capacity = grown;
    return true;
}

bool kith_buffer_grow(kith_buffer *buffer, size_t size)
{
    buffer->failed =
        buffer->failed || size > SIZE_MAX / 4 || !kith_buffer_reserve(buffer, buffer->size + size);
    return !buffer->failed;
}

void kith_buffer_text(kith_buffer *buffer, const char *text)
{
    kith_buffer_append(buffer, text, strlen(text));
}

void kith_buffer_format(kith_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *start = kith_buffer_extend(buffer, (size_t)length);
    if (!start) return;
    va_start(arguments, format);
    vsnprintf(start, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void kith_buffer_copy(kith_buffer *to, const kith_buffer *from)
{
    KITH_ASSERT(to != from);
    kith_buffer_clear(to);
    if (from->size > 0) kith_buffer_append(to, from->data, from->size);
}

void kith_buffer_clear(kith_buffer *buffer)
{
    buffer->size = 0;
    buffer->failed = false;
    if (buffer->data) buffer->data[0] = '\0';
}

void kith_buffer_free(kith_buffer *buffer)
{
    kith_free(buffer->allocator, buffer->data);
    *buffer = (kith_buffer){.allocator = buffer->allocator};
}
