// A game's query translated for storage, and the runs of rows that match one.
#ifndef KITH_CORE_SIM_QUERY_H
#define KITH_CORE_SIM_QUERY_H

#include "core/storage/storage.h"

#include <kith/columns.h>

// It points into itself and into its query, so it is not to be copied.
typedef struct kith_terms {
    kith_filter filter;
    const kith_behavior *with[KITH_MAX_TERMS + 1];
    const char *tags[KITH_MAX_TERMS + 1];
    const char *groups[2][KITH_MAX_TERMS + 1]; // without, and with
    // Kith's own groups change too often to cache.
    const char *builtin_groups[2][KITH_MAX_TERMS + 1];
    int builtin_counts[2];
    bool only_starting;
} kith_terms;

// `query` may be null. False if nothing can match.
bool kith_read_query(kith_sim *sim, const kith_query *query, kith_terms *terms);

// The first match from `*position` in the order on, which is left at it; or none.
kith_entity kith_next_match(kith_sim *sim, const kith_terms *terms, kith_search *search,
                            int *position);

// Where one archetype has a column query's columns.
typedef struct kith_walked_archetype {
    kith_archetype *archetype;
    int columns[KITH_MAX_QUERY_COLUMNS];
    const kith_type *types[KITH_MAX_QUERY_COLUMNS];
    bool needs_reading; // some column is computed, or holds entities
} kith_walked_archetype;

typedef struct kith_row_run {
    int walked; // which archetype
    int first, count;
    int first_entity; // in the walk's `entities`; -1 for those of the archetype's row order
} kith_row_run;

// Its memory is kept from one column query to the next.
typedef struct kith_walk {
    const kith_column_query *query;
    const kith_row_run *open_run; // the run being visited, if writing it may move nodes
    KITH_ARRAY(kith_walked_archetype) archetypes;
    KITH_ARRAY(kith_row_run) runs;
    KITH_ARRAY(kith_entity) entities;
    kith_buffer computed; // the computed cells that may be written, before the runs and then after
} kith_walk;

enum { KITH_MAX_WALK_DEPTH = 4 };

typedef struct kith_walks {
    kith_walk walks[KITH_MAX_WALK_DEPTH];
    int depth;
    KITH_ARRAY(kith_entity) despawns; // that wait for the outermost walk to end
    int next_despawn;
} kith_walks;

void kith_walks_free(const kith_allocator *allocator, kith_walks *walks);

// A query's function can write its run at any time, through raw pointers. So the open runs are
// marked as written again, and the scene answers from the present fields and not from its cache.
void kith_mark_open_runs(kith_sim *sim);

// Fills the walk's archetypes and runs. None is longer than `longest`.
kith_status kith_find_runs(kith_sim *sim, const kith_column_query *query, int longest,
                           kith_walk *walk);

// kith_despawn, for inside a run.
bool kith_despawn_after_runs(kith_sim *sim, kith_entity entity);

#endif
