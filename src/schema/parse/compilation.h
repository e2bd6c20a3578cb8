// One run of the compiler: a schema, all that it imports, and the memory for them.
#ifndef KITH_SCHEMA_PARSE_COMPILATION_H
#define KITH_SCHEMA_PARSE_COMPILATION_H

#include "core/base/text.h"
#include "core/registry/registry.h"
#include "schema/parse/ast.h"

// Where one of the tables' items was written.
typedef struct located_item {
    const void *item;
    const kith_origin *origin;
} located_item;

typedef struct compilation {
    kith_arena *arena;
    kith_report *report;
    int declaration_count;
    int depth; // of declarations being resolved
    KITH_ARRAY(schema_file *) opened;
    KITH_ARRAY(schema_file *) files; // each after those that it imports
    KITH_ARRAY(located_item) locations;
    kith_registry *registry; // does the checking
} compilation;

// The compiler is a program and not a library, so it stops where memory runs out, here.
void *schema_need(void *memory);

#define SCHEMA_NEW(unit, Type, count) ((Type *)schema_need(KITH_NEW((unit)->arena, Type, count)))

// Yields a pointer to a new, zeroed item of an array that lives in the arena.
#define SCHEMA_APPEND(unit, array)                                                                 \
    ((array)->items = schema_grow(unit, (void *)(array)->items, (array)->count,                    \
                                  &(array)->capacity, sizeof *(array)->items),                     \
     &(array)->items[(array)->count++])

void *schema_grow(compilation *unit, void *items, int count, int *capacity, size_t item_size);

KITH_PRINTF(2, 3) const char *schema_format(compilation *unit, const char *format, ...);

// Moves the text into the arena, and frees its buffer.
const char *schema_keep(compilation *unit, kith_buffer *text);

#define SCHEMA_FAIL(unit, code, name, ...)                                                         \
    KITH_FAIL((unit)->report, code, &(name)->origin, __VA_ARGS__)

// Reads, parses and appends to `files` a schema and all that it imports. `module` makes it one of
// Kith's own.
kith_status schema_load(compilation *unit, const char *path, bool module);

// `text` ends in a zero.
kith_status schema_parse(compilation *unit, schema_file *file, const char *text, size_t size);

// Builds and checks the tables of every file.
kith_status schema_resolve(compilation *unit);

// Kith's own schemas, which the build embeds. The last has a null name.
typedef struct schema_module {
    const char *name;
    const unsigned char *text;
} schema_module;

extern const schema_module schema_modules[];

#endif
