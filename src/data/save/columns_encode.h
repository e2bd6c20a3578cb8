// Appending the parts of a binary save's payload. A failure sets `out->failed`.
#ifndef KITH_DATA_SAVE_COLUMNS_ENCODE_H
#define KITH_DATA_SAVE_COLUMNS_ENCODE_H

#include "core/sim/sim.h"
#include "data/save/writer.h"

typedef struct kith_save_writer {
    kith_buffer *out;
    const kith_store *store;  // null to write every entity as none
    const uint32_t *ordinals; // of the store's entities, by slot, from 1
    const char *long_name;    // one that is past the limit
} kith_save_writer;

void kith_put_cell(kith_save_writer *encoder, const kith_type *type, const void *cell);

// How an archetype's IDs are spelled in a simulation called `simulation`, and its fields' names and
// types. Equal shapes have equal bytes, which is how a load knows that it may copy columns.
void kith_put_shape(kith_save_writer *encoder, const kith_sim *sim, const char *simulation,
                    const kith_archetype *archetype);

// The archetype's column that is saved as column `number`.
static inline int kith_saved_column(int number)
{
    if (number >= KITH_SAVED_FIRST_FIELD) return number - KITH_SAVED_FIRST_FIELD + KITH_FIRST_FIELD;
    return number == KITH_SAVED_GROUPS ? KITH_COLUMN_GROUPS : KITH_COLUMN_UNDECLARED;
}

#endif
