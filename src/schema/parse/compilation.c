#include "schema/parse/compilation.h"

#include <stdio.h>
#include <stdlib.h>

void *schema_need(void *memory)
{
    if (memory) return memory;
    fputs("error: out of memory\n", stderr);
    exit(1);
}

void *schema_grow(compilation *unit, void *items, int count, int *capacity, size_t item_size)
{
    if (count < *capacity) return items;
    *capacity = count ? 2 * count : 4;
    void *grown = schema_need(kith_arena_allocate(unit->arena, (size_t)*capacity * item_size));
    kith_copy_bytes(grown, items, (size_t)count * item_size);
    return grown;
}

const char *schema_format(compilation *unit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = SCHEMA_NEW(unit, char, size);
    va_start(arguments, format);
    vsnprintf(text, (size_t)size, format, arguments);
    va_end(arguments);
    return text;
}

const char *schema_keep(compilation *unit, kith_buffer *text)
{
    schema_need(text->failed ? NULL : text);
    const char *kept = schema_need(kith_arena_string(unit->arena, text->data ? text->data : ""));
    kith_buffer_free(text);
    return kept;
}
