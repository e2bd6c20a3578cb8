// Batch hooks. Each block of rows goes through all of its hooks while it is in the cache, and
// blocks are shared among the workers. A hook sees only rows, each on its own, so neither the block
// size nor the number of workers can change a result.
#include "core/sim/field.h"
#include "core/sim/step.h"

enum { LARGEST_BLOCK = 2048, SMALLEST_BLOCK = 64 };

typedef struct batch_round {
    const kith_archetype *archetype;
    const kith_table *table;
    int first_part, end_part;
    int block_size;
    float dt;
} batch_round;

static void run_hooks(const batch_round *round, int first, int count)
{
    KITH_ASSERT(first >= 0 && first + count <= round->table->stepping);
    // Generated code reads the simulation from columns[-1], to reach globals.
    void *slots[1 + KITH_MAX_FIELDS];
    void **columns = slots + 1;
    slots[0] = round->archetype->whole->sim;
    for (int i = round->first_part; i < round->end_part; i++) {
        const kith_part *part = &round->archetype->parts[i];
        if (!part->hooks.batch) continue;
        for (int field = 0; field < part->binding->field_count; field++)
            columns[field] =
                kith_cell_at(round->table, part->binding->columns[field], (uint32_t)first);
        part->hooks.batch(columns, count, round->dt);
    }
}

static void run_block(void *user, int block)
{
    const batch_round *round = user;
    const kith_table *table = round->table;
    int row = block * round->block_size;
    int end = table->stepping - row < round->block_size ? table->stepping : row + round->block_size;
    if (table->used.holes == 0 && table->used.disabled == 0) {
        run_hooks(round, row, end - row);
        return;
    }
    const uint32_t *owners = kith_owners(table);
    for (; row < end; row++) {
        int first = row;
        while (row < end && !(owners[row] & KITH_ROW_IDLE)) row++;
        if (row > first) run_hooks(round, first, row - first);
    }
}

static void run_parts(kith_sim *sim, kith_archetype *archetype, int first, int end, float dt)
{
    batch_round round = {
        archetype, kith_live_table(&sim->storage, archetype), first, end, LARGEST_BLOCK, dt};
    int count = round.table->stepping;
    // Several blocks for each worker balance the load.
    while (sim->worker_count > 1 && round.block_size > SMALLEST_BLOCK &&
           count / round.block_size < 4 * sim->worker_count)
        round.block_size /= 2;
    kith_workers_run(sim->workers, run_block, &round,
                     (count + round.block_size - 1) / round.block_size);
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        const kith_column *column = &archetype->columns[i];
        if (column->batched && !(column->traits & (KITH_HOLDS_POINTERS | KITH_HOLDS_ENTITIES)))
            kith_columns_written(sim, archetype, i, 0, count);
    }
}

// False for a row that batch hooks skip.
static bool active_place(kith_archetype *archetype, int row, kith_location *location)
{
    *location =
        (kith_location){archetype, (uint32_t)row, archetype->owners[row] & KITH_NUMBER_MASK};
    return !(archetype->owners[row] & KITH_ROW_IDLE);
}

// Brings a column up to date with its computations and with despawns.
static void refresh_column(kith_sim *sim, kith_archetype *archetype, int column)
{
    const kith_column *info = &archetype->columns[column];
    if (info->accessor_count == 0 && !(info->traits & KITH_HOLDS_ENTITIES)) return;
    kith_location location;
    for (int row = 0; row < kith_live_table(&sim->storage, archetype)->stepping; row++)
        if (active_place(archetype, row, &location)) kith_read_field(sim, location, column);
}

// Appends the computed columns that a hook can write to the spare buffer, and lists them.
static int keep_computed(kith_sim *sim, const kith_binding *binding, int *columns)
{
    const kith_table *table = kith_live_table(&sim->storage, binding->archetype);
    int count = 0;
    for (int i = 0; i < binding->field_count; i++) {
        const kith_column *info = &binding->archetype->columns[binding->columns[i]];
        if (info->accessor_count == 0 || (info->traits & KITH_HOLDS_POINTERS)) continue;
        columns[count++] = binding->columns[i];
        size_t size = info->size * (size_t)table->stepping;
        kith_buffer_append(&sim->storage.spare, table->cells[binding->columns[i]].data, size);
    }
    return count;
}

// The columns are copied before and after the hook, because a setter may read other computed
// fields, which overwrites what the hook wrote.
static void run_computed(kith_sim *sim, kith_archetype *archetype, int part, float dt)
{
    const kith_binding *binding = archetype->parts[part].binding;
    for (int i = 0; i < binding->field_count; i++)
        refresh_column(sim, archetype, binding->columns[i]);

    int columns[KITH_MAX_FIELDS];
    kith_buffer_clear(&sim->storage.spare);
    keep_computed(sim, binding, columns);
    size_t after = sim->storage.spare.size;
    run_parts(sim, archetype, part, part + 1, dt);
    int column_count = keep_computed(sim, binding, columns);
    if (sim->storage.spare.failed) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        return;
    }

    const char *before = sim->storage.spare.data;
    for (int i = 0; i < column_count; i++) {
        size_t size = archetype->columns[columns[i]].size;
        kith_location location;
        for (int row = 0; row < kith_live_table(&sim->storage, archetype)->stepping;
             row++, before += size)
            if (active_place(archetype, row, &location) &&
                memcmp(before, before + after, size) != 0)
                kith_call_setter(sim, location, columns[i], before + after, KITH_GUARD_OWN_FIELDS);
    }
}

void kith_run_batch_parts(kith_sim *sim, kith_archetype *archetype, int first, int end, float dt)
{
    if (archetype->computes) {
        // One hook at a time, because a setter may change what the next hook should see.
        for (int i = first; i < end; i++)
            if (archetype->parts[i].hooks.batch) run_computed(sim, archetype, i, dt);
    } else {
        for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++)
            if (archetype->columns[i].batched) refresh_column(sim, archetype, i);
        run_parts(sim, archetype, first, end, dt);
    }
}
