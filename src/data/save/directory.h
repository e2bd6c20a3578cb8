// A binary save's payload, divided into its parts, with the entities and their columns unread.
#ifndef KITH_DATA_SAVE_DIRECTORY_H
#define KITH_DATA_SAVE_DIRECTORY_H

#include "data/save/reader.h"

#include <kith/entity.h>

typedef struct kith_directory_column {
    const char *name;
    const kith_type *type;
    bool omits_empty;
    kith_reader cells; // enough for the archetype's rows, and exactly that if they are planes
} kith_directory_column;

typedef struct kith_directory_archetype {
    const char *name;
    kith_value identity; // a map of "name", "detached" and "attached", as an entity has them
    kith_reader shape;   // as kith_put_shape wrote it
    const char *id_prefix;
    int id_base;
    int row_count;
    kith_directory_column *columns;
    int column_count;
} kith_directory_archetype;

typedef struct kith_directory {
    kith_save_reader reader;
    kith_value snapshot;
    kith_value *entity_list; // the snapshot's, which is empty until it is filled in
    kith_reader entities;
    int entity_count; // the sum of the archetypes' rows
    kith_directory_archetype *archetypes;
    int archetype_count;
} kith_directory;

// The directory lives in `arena` and in `payload`. Its reader goes on reporting to `report`.
kith_status kith_directory_read(kith_arena *arena, const void *payload, size_t size,
                                kith_directory *directory, kith_report *report);

// Walks the entities in insertion order.
typedef struct kith_directory_walk {
    kith_directory *directory;
    int *rows_met; // by archetype
    int archetype, row;
    bool started;
    const char *text; // the ID, or null where it is `number`
    uint64_t number;
} kith_directory_walk;

kith_status kith_directory_begin_walk(kith_directory *directory, kith_directory_walk *walk);

// Call it `entity_count` times. False once the reader has failed.
bool kith_directory_next(kith_directory_walk *walk);

kith_id kith_directory_id(const kith_directory_walk *walk);

// Points the reader at a column's cells.
void kith_directory_enter(kith_directory *directory, const kith_directory_archetype *archetype,
                          const kith_directory_column *column);

#endif
