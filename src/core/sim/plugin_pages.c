// What plug-ins see of a table's pages.
#include "core/sim/sim.h"

_Static_assert((int)KITH_ROWS_IN_PAGE == (int)KITH_PAGE_ROWS, "plug-ins index by it");

int kith_row_count(const kith_sim *sim, const kith_archetype *archetype)
{
    return kith_live_table(&sim->storage, archetype)->used.count;
}

uint64_t kith_page_stamp(kith_sim *sim, const kith_archetype *archetype, int page,
                         const int *fields, int field_count)
{
    KITH_ASSERT(field_count <= KITH_MAX_FIELDS);
    uint64_t versions[1 + KITH_MAX_FIELDS];
    versions[0] = kith_assign_page_version(&sim->storage, archetype, KITH_COLUMN_OWNER, page);
    for (int i = 0; i < field_count; i++) {
        int column = KITH_FIRST_FIELD + fields[i];
        if (archetype->columns[column].accessor_count > 0) return 0;
        versions[1 + i] = kith_assign_page_version(&sim->storage, archetype, column, page);
    }
    return kith_hash_bytes(versions, (size_t)(1 + field_count) * sizeof *versions, 0) | 1;
}

kith_entity kith_entity_in_row(const kith_sim *sim, const kith_archetype *archetype, int row)
{
    KITH_ASSERT(row >= 0 && row < kith_row_count(sim, archetype));
    uint32_t owner = archetype->owners[row];
    if (owner & KITH_ROW_HOLE) return KITH_NONE;
    return kith_store_handle(&sim->storage.live, owner & KITH_NUMBER_MASK);
}

const void *kith_read_page(const kith_sim *sim, const kith_archetype *archetype, int page,
                           int field, size_t *stride)
{
    const kith_table *table = kith_live_table(&sim->storage, archetype);
    *stride = table->cells[KITH_FIRST_FIELD + field].stride;
    return kith_cell_at(table, KITH_FIRST_FIELD + field, (uint32_t)page * KITH_PAGE_ROWS);
}

void *kith_edit_page(kith_sim *sim, const kith_archetype *archetype, int page, int field)
{
    int column = KITH_FIRST_FIELD + field;
    const kith_column *info = &archetype->columns[column];
    KITH_ASSERT(info->role == KITH_ROLE_PLAIN && !info->lazy &&
                !(info->traits & (KITH_HOLDS_POINTERS | KITH_HOLDS_ENTITIES)));
    if (info->accessor_count > 0) return NULL;
    const kith_table *table = kith_live_table(&sim->storage, archetype);
    kith_mark_cell(table, column, (uint32_t)page * KITH_PAGE_ROWS);
    return kith_cell_at(table, column, (uint32_t)page * KITH_PAGE_ROWS);
}

kith_entity kith_first_new_entity(const kith_sim *sim)
{
    return sim->first_new_handle;
}
