// Batch hooks. Each block of rows goes through all of its hooks while it is in the cache, and
// blocks are shared among the workers. A hook sees only rows, each on its own, so neither the
// cutting nor the number of workers can change a result.
#include "core/field.h"
#include "core/step.h"

enum { LARGEST_BLOCK = 2048, SMALLEST_BLOCK = 64, WATCHED_RUN = 256 };

typedef struct batch_round {
    const kith_layout *layout;
    const kith_rows *rows;
    int first_part, end_part;
    int block_size;
    float dt;
} batch_round;

static void run_hooks(const batch_round *round, int first, int count)
{
    void *columns[KITH_MAX_FIELDS];
    for (int i = round->first_part; i < round->end_part; i++) {
        const kith_part *part = &round->layout->parts[i];
        if (!part->hooks.batch) continue;
        for (int field = 0; field < part->binding->field_count; field++)
            columns[field] =
                kith_cell_at(round->rows, part->binding->columns[field], (uint32_t)first);
        part->hooks.batch(columns, count, round->dt);
    }
}

static bool watches(const kith_layout *layout, int column)
{
    return layout->node && layout->columns[column].batched;
}

static void mark_changed(const batch_round *round, int column, int first, int count,
                         const void *old)
{
    const char *before = old;
    const char *after = kith_cell_at(round->rows, column, (uint32_t)first);
    size_t size = round->rows->cells[column].stride;
    if (memcmp(before, after, size * (size_t)count) == 0) return;
    uint32_t *owners = kith_owners(round->rows) + first;
    for (int i = 0; i < count; i++, before += size, after += size) {
        bool same = size == sizeof(kith_vec3) ? memcmp(before, after, sizeof(kith_vec3)) == 0
                                              : memcmp(before, after, sizeof(kith_quat)) == 0;
        owners[i] |= same ? 0 : KITH_ROW_MOVED;
    }
}

// Hooks write columns directly, so which nodes moved is found by comparing.
static void run_watched(const batch_round *round, int first, int count)
{
    static const int watched[] = {KITH_COLUMN_POSITION, KITH_COLUMN_ROTATION};
    kith_quat before[2][WATCHED_RUN];
    for (int i = 0; i < 2; i++)
        if (watches(round->layout, watched[i]))
            memcpy(before[i], kith_cell_at(round->rows, watched[i], (uint32_t)first),
                   round->rows->cells[watched[i]].stride * (size_t)count);
    run_hooks(round, first, count);
    for (int i = 0; i < 2; i++)
        if (watches(round->layout, watched[i]))
            mark_changed(round, watched[i], first, count, before[i]);
}

static bool moves_nodes(const kith_layout *layout)
{
    return watches(layout, KITH_COLUMN_POSITION) || watches(layout, KITH_COLUMN_ROTATION);
}

static void run_rows(const batch_round *round, int first, int end)
{
    if (!moves_nodes(round->layout)) {
        run_hooks(round, first, end - first);
        return;
    }
    for (; first < end; first += WATCHED_RUN)
        run_watched(round, first, end - first < WATCHED_RUN ? end - first : WATCHED_RUN);
}

static void run_block(void *user, int block)
{
    const batch_round *round = user;
    const kith_rows *rows = round->rows;
    int row = block * round->block_size;
    int end = rows->stepping - row < round->block_size ? rows->stepping : row + round->block_size;
    if (rows->used.holes == 0 && rows->used.disabled == 0) {
        run_rows(round, row, end);
        return;
    }
    const uint32_t *owners = kith_owners(rows);
    for (; row < end; row++) {
        int first = row;
        while (row < end && !(owners[row] & KITH_ROW_IDLE)) row++;
        if (row > first) run_rows(round, first, row);
    }
}

static void run_parts(kith_sim *sim, const kith_layout *layout, int first, int end, float dt)
{
    batch_round round = {layout, kith_live_rows(sim, layout), first, end, LARGEST_BLOCK, dt};
    int count = round.rows->stepping;
    // Several blocks to each worker even out their loads.
    while (sim->worker_count > 1 && round.block_size > SMALLEST_BLOCK &&
           count / round.block_size < 4 * sim->worker_count)
        round.block_size /= 2;
    kith_workers_run(sim->workers, run_block, &round,
                     (count + round.block_size - 1) / round.block_size);
}

// False for a row that batch hooks skip.
static bool active_place(kith_layout *layout, int row, kith_place *place)
{
    *place = (kith_place){layout, (uint32_t)row, layout->owners[row] & KITH_NUMBER_MASK};
    return !(layout->owners[row] & KITH_ROW_IDLE);
}

// Brings a column up to date with its computations and with despawns.
static void refresh_column(kith_sim *sim, kith_layout *layout, int column)
{
    const kith_column *shape = &layout->columns[column];
    if (shape->computer_count == 0 && !(shape->traits & KITH_HOLDS_ENTITIES)) return;
    kith_place place;
    for (int row = 0; row < kith_live_rows(sim, layout)->stepping; row++)
        if (active_place(layout, row, &place)) kith_read_field(sim, place, column);
}

// Appends the computed columns that a hook can write to the spare buffer, and lists them.
static int keep_computed(kith_sim *sim, const kith_binding *binding, int *columns)
{
    const kith_rows *rows = kith_live_rows(sim, binding->layout);
    int count = 0;
    for (int i = 0; i < binding->field_count; i++) {
        const kith_column *shape = &binding->layout->columns[binding->columns[i]];
        if (shape->computer_count == 0 || (shape->traits & KITH_HOLDS_POINTERS)) continue;
        columns[count++] = binding->columns[i];
        size_t size = shape->size * (size_t)rows->stepping;
        kith_buffer_append(&sim->spare, rows->cells[binding->columns[i]].data, size);
    }
    return count;
}

// The columns are kept before the hook and after it, because a setter may read other computed
// fields, which overwrites what the hook left there.
static void run_computed(kith_sim *sim, kith_layout *layout, int part, float dt)
{
    const kith_binding *binding = layout->parts[part].binding;
    for (int i = 0; i < binding->field_count; i++) refresh_column(sim, layout, binding->columns[i]);

    int columns[KITH_MAX_FIELDS];
    kith_buffer_clear(&sim->spare);
    keep_computed(sim, binding, columns);
    size_t after = sim->spare.size;
    run_parts(sim, layout, part, part + 1, dt);
    int column_count = keep_computed(sim, binding, columns);
    if (sim->spare.failed) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
        return;
    }

    const char *before = sim->spare.data;
    for (int i = 0; i < column_count; i++) {
        size_t size = layout->columns[columns[i]].size;
        kith_place place;
        for (int row = 0; row < kith_live_rows(sim, layout)->stepping; row++, before += size)
            if (active_place(layout, row, &place) && memcmp(before, before + after, size) != 0)
                kith_tell_computation(sim, place, columns[i], before + after,
                                      KITH_GUARD_OWN_FIELDS);
    }
}

static void run_layout(kith_sim *sim, kith_layout *layout, float dt)
{
    if (layout->computes) {
        // One hook at a time, because a setter may change what the next hook should see.
        for (int i = 0; i < layout->part_count; i++)
            if (layout->parts[i].hooks.batch) run_computed(sim, layout, i, dt);
    } else {
        for (int i = KITH_FIRST_FIELD; i < layout->field_end; i++)
            if (layout->columns[i].batched) refresh_column(sim, layout, i);
        run_parts(sim, layout, 0, layout->part_count, dt);
    }
    if (!moves_nodes(layout)) return;

    const kith_rows *rows = kith_live_rows(sim, layout);
    uint32_t *owners = kith_owners(rows);
    for (int row = 0; row < rows->stepping; row++) {
        if (!(owners[row] & KITH_ROW_MOVED)) continue;
        owners[row] &= ~KITH_ROW_MOVED;
        sim->nodes.moved(sim->nodes.user, owners[row] & KITH_NUMBER_MASK);
    }
}

void kith_run_batches(kith_sim *sim, float dt)
{
    for (int i = 0; i < sim->layouts.count; i++)
        if (sim->layouts.items[i]->batches && sim->store.rows.items[i].stepping > 0)
            run_layout(sim, sim->layouts.items[i], dt);
}
