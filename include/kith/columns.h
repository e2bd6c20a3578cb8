// Running a query column by column: each run of matching entities comes as plain arrays, straight
// from storage. A schema's `query` generates typed functions over these.
#ifndef KITH_COLUMNS_H
#define KITH_COLUMNS_H

#include <kith/query.h>

KITH_BEGIN_C

#define KITH_MAX_QUERY_COLUMNS 32

// A field that a column query reads or writes: any but `tags`, `enabled`, `parentID` and
// `nodeName`. One that holds strings, lists or `any` can only be read.
typedef struct kith_query_column {
    const char *field;
    const kith_type *type; // the type that it must have; null for any
    bool writes;
} kith_query_column;

// A query with its columns. An entity is visited if it matches `query`, is enabled, and has all of
// the columns.
typedef struct kith_column_query {
    const kith_query *query;
    const kith_query_column *columns;
    int column_count;
} kith_column_query;

// A run of matching entities, as arrays. The pointers are valid until the callback returns.
typedef struct kith_run {
    kith_sim *sim;
    int count;
    const kith_entity *entities;
    void *const *columns; // for each of the query's, an array of `count` values
    const kith_type *const *types;
} kith_run;

// Processes one run of a column query.
typedef void kith_run_fn(void *user, const kith_run *run);

// Calls `function` for every run. Entities come in an order that the state alone decides, so it is
// the same after a load or a rollback; where one run ends and the next begins may not be.
// `function` may read anything, emit, use timers, globals and random numbers, and despawn, which
// waits for the last run. Any other change is misuse, and so is writing columns from a hook.
kith_status kith_each_run(kith_sim *sim, const kith_column_query *query, kith_run_fn *function,
                          void *user);

// As kith_each_run, spread over the simulation's workers. `function` must write only the current
// row, and may call only the maths, kith_find_neighbors and the readers of globals.
kith_status kith_each_run_parallel(kith_sim *sim, const kith_column_query *query,
                                   kith_run_fn *function, void *user);

KITH_END_C

#endif
