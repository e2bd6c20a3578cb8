// A binary save's payload, divided into its parts, with the entities and their columns unread.
#ifndef KITH_DATA_BINARY_OUTLINE_H
#define KITH_DATA_BINARY_OUTLINE_H

#include "data/binary_take.h"

#include <kith/entity.h>

typedef struct kith_outline_column {
    const char *name;
    const kith_type *type;
    bool omits_empty;
    kith_span cells; // enough for the layout's rows, and exactly that if they are planes
} kith_outline_column;

typedef struct kith_outline_layout {
    const char *name;
    kith_value identity; // a map of "name", "detached" and "attached", as an entity has them
    kith_span shape;     // as kith_put_shape wrote it
    const char *id_prefix;
    int id_base;
    int row_count;
    kith_outline_column *columns;
    int column_count;
} kith_outline_layout;

typedef struct kith_outline {
    kith_taker taker;
    kith_value snapshot;
    kith_value *entity_list; // the snapshot's, which is empty until it is filled in
    kith_span entities;
    int entity_count; // the sum of the layouts' rows
    kith_outline_layout *layouts;
    int layout_count;
} kith_outline;

// The outline lives in `arena` and in `payload`. Its taker goes on reporting to `report`.
kith_status kith_outline_read(kith_arena *arena, const void *payload, size_t size,
                              kith_outline *outline, kith_report *report);

// Walks the entities in insertion order.
typedef struct kith_outline_walk {
    kith_outline *outline;
    int *rows_met; // by layout
    int layout, row;
    bool started;
    const char *text; // the ID, or null where it is `number`
    uint64_t number;
} kith_outline_walk;

kith_status kith_outline_begin_walk(kith_outline *outline, kith_outline_walk *walk);

// Call it `entity_count` times. False once the taker has failed.
bool kith_outline_next(kith_outline_walk *walk);

kith_id kith_outline_id(const kith_outline_walk *walk);

// Points the taker at a column's cells.
void kith_outline_enter(kith_outline *outline, const kith_outline_layout *layout,
                        const kith_outline_column *column);

#endif
