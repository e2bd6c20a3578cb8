// Allocation through a kith_allocator, and the growable containers built on it.
#ifndef KITH_CORE_BASE_MEMORY_H
#define KITH_CORE_BASE_MEMORY_H

#include "core/base/assert.h"

#include <kith/base.h>

#include <string.h>

#define KITH_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define KITH_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define KITH_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// MinGW's gcc takes `printf` to mean Microsoft's formats, though a C11 program calls MinGW's own.
#if defined(__MINGW32__) && !defined(__clang__)
#define KITH_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define KITH_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

// Everywhere, a null allocator means the C library's.
void *kith_resize(const kith_allocator *allocator, void *block, size_t size);
void *kith_allocate_zeroed(const kith_allocator *allocator, size_t size);
void kith_free(const kith_allocator *allocator, void *block);

// A growable array, empty when zeroed. The macros evaluate their arguments more than once, and
// yield false without memory, leaving the array as it was.
#define KITH_ARRAY(Type)                                                                           \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count, capacity;                                                                       \
    }

#define KITH_RESERVE(allocator, array, needed)                                                     \
    ((needed) <= (array)->capacity ||                                                              \
     kith_grow_array(allocator, (void *)&(array)->items, &(array)->capacity, needed,               \
                     sizeof(*(array)->items)))

#define KITH_PUSH(allocator, array, ...)                                                           \
    (KITH_RESERVE(allocator, array, (array)->count + 1) &&                                         \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

// Makes `to`, which has room, a copy of `from`.
#define KITH_COPY_ARRAY(to, from)                                                                  \
    (KITH_ASSERT((to)->capacity >= (from)->count), (to)->count = (from)->count,                    \
     kith_copy_bytes((to)->items, (from)->items, (size_t)(from)->count * sizeof(*(from)->items)))

bool kith_grow_array(const kith_allocator *allocator, void *items_address, int *capacity,
                     int needed, size_t item_size);

// memcpy that allows null pointers when `size` is zero.
void kith_copy_bytes(void *to, const void *from, size_t size);

// Growable bytes. A failed append sets `failed` and later ones do nothing, so a writer checks once
// at its end. `data` is always followed by a zero.
typedef struct kith_buffer {
    const kith_allocator *allocator;
    char *data;
    size_t size, capacity;
    bool failed;
} kith_buffer;

// Makes room for `size` bytes in all. A failure here does not set `failed`.
bool kith_buffer_reserve(kith_buffer *buffer, size_t size);

// Makes room for `size` more bytes, or sets `failed`.
bool kith_buffer_grow(kith_buffer *buffer, size_t size);

// Adds `size` bytes that the caller fills. Null on failure.
static inline void *kith_buffer_extend(kith_buffer *buffer, size_t size)
{
    bool fits = !buffer->failed && size < buffer->capacity - buffer->size;
    if (KITH_UNLIKELY(!fits) && !kith_buffer_grow(buffer, size)) return NULL;
    char *start = buffer->data + buffer->size;
    buffer->size += size;
    start[size] = '\0';
    return start;
}

static inline void kith_buffer_append(kith_buffer *buffer, const void *bytes, size_t size)
{
    void *start = kith_buffer_extend(buffer, size);
    if (start && size > 0) memcpy(start, bytes, size);
}

void kith_buffer_text(kith_buffer *buffer, const char *text);
KITH_PRINTF(2, 3) void kith_buffer_format(kith_buffer *buffer, const char *format, ...);

// Replaces the contents. It cannot fail if `to` has room.
void kith_buffer_copy(kith_buffer *to, const kith_buffer *from);
void kith_buffer_clear(kith_buffer *buffer);
void kith_buffer_free(kith_buffer *buffer);

#endif
