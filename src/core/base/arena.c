#include "core/base/arena.h"

#include <string.h>

enum { ALIGNMENT = 8, FIRST_PAGE_SIZE = 4096 };

typedef struct arena_page {
    struct arena_page *older;
    size_t size, used;
    char bytes[];
} arena_page;

// Each page is at least twice the last, so there are few and the newest is the largest.
struct kith_arena {
    kith_allocator allocator;
    arena_page *newest;
    size_t used;
};

kith_arena *kith_arena_create(const kith_allocator *allocator)
{
    kith_arena *arena = kith_allocate_zeroed(allocator, sizeof *arena);
    if (arena && allocator) arena->allocator = *allocator;
    return arena;
}

static void free_pages(const kith_allocator *allocator, arena_page *page)
{
    while (page) {
        arena_page *older = page->older;
        kith_free(allocator, page);
        page = older;
    }
}

void kith_arena_destroy(kith_arena *arena)
{
    if (!arena) return;
    kith_allocator allocator = arena->allocator;
    free_pages(&allocator, arena->newest);
    kith_free(&allocator, arena);
}

bool kith_arena_reserve(kith_arena *arena, size_t size)
{
    arena_page *newest = arena->newest;
    if (newest && newest->size - newest->used >= size) return true;
    if (size > SIZE_MAX / 4) return false;

    size_t page_size = newest ? newest->size * 2 : FIRST_PAGE_SIZE;
    while (page_size < size) page_size *= 2;
    arena_page *page = kith_resize(&arena->allocator, NULL, sizeof *page + page_size);
    if (!page) return false;
    *page = (arena_page){.older = newest, .size = page_size};
    arena->newest = page;
    return true;
}

static void *take(kith_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4) return NULL;
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!kith_arena_reserve(arena, size)) return NULL;
    void *block = arena->newest->bytes + arena->newest->used;
    arena->newest->used += size;
    arena->used += size;
    return block;
}

void *kith_arena_allocate(kith_arena *arena, size_t size)
{
    void *block = take(arena, size);
    if (block) memset(block, 0, size);
    return block;
}

void *kith_arena_copy(kith_arena *arena, const void *bytes, size_t size)
{
    void *block = take(arena, size);
    if (block) kith_copy_bytes(block, bytes, size);
    return block;
}

char *kith_arena_string(kith_arena *arena, const char *text)
{
    return kith_arena_copy(arena, text, strlen(text) + 1);
}

char *kith_arena_substring(kith_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1);
    if (!copy) return NULL;
    kith_copy_bytes(copy, text, length);
    copy[length] = '\0';
    return copy;
}

kith_buffer kith_arena_begin_buffer(kith_arena *arena)
{
    kith_buffer buffer = {.allocator = &arena->allocator};
    kith_buffer_extend(&buffer, sizeof(arena_page));
    return buffer;
}

char *kith_arena_adopt(kith_arena *arena, kith_buffer *buffer, size_t *size)
{
    KITH_ASSERT(buffer->allocator == &arena->allocator && !buffer->failed);
    if (!kith_arena_reserve(arena, 0)) return NULL;
    *size = buffer->size - sizeof(arena_page);
    // The adopted page goes behind the newest one, so that the newest's free space is still used.
    arena_page *page = (arena_page *)(void *)buffer->data;
    *page = (arena_page){arena->newest->older, *size + 1, *size + 1};
    arena->newest->older = page;
    arena->used += page->used;
    *buffer = (kith_buffer){.allocator = buffer->allocator};
    return page->bytes;
}

const kith_allocator *kith_arena_allocator(const kith_arena *arena)
{
    return &arena->allocator;
}

size_t kith_arena_used(const kith_arena *arena)
{
    return arena->used;
}

bool kith_arena_contains(const kith_arena *arena, const void *pointer)
{
    for (const arena_page *page = arena->newest; page; page = page->older)
        if ((uintptr_t)pointer - (uintptr_t)page->bytes < page->used) return true;
    return false;
}

void kith_arena_reset(kith_arena *arena)
{
    arena->used = 0;
    if (!arena->newest) return;
    free_pages(&arena->allocator, arena->newest->older);
    arena->newest->older = NULL;
    arena->newest->used = 0;
}
