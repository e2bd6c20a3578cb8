// Reading and writing one field of a live entity, with all side effects.
#ifndef KITH_CORE_SIM_FIELD_H
#define KITH_CORE_SIM_FIELD_H

#include "core/sim/sim.h"

// The field's present value, asking its computation and clearing references to the despawned. The
// pointer lasts until the next write or spawn.
const void *kith_read_field(kith_sim *sim, kith_location location, int column);

kith_status kith_write_field(kith_sim *sim, kith_location location, int column, const void *cell);

// Writes `enabled`, and runs no hook.
kith_status kith_store_enabled(kith_sim *sim, kith_location location, bool enabled);

// Decodes `value` as the field's type, and writes it. Empties the scratch arena.
kith_status kith_write_value(kith_sim *sim, kith_location location, int column,
                             const kith_value *value);

// The same with another way to find entities. The converter's arena is the scratch one.
kith_status kith_write_converted(kith_sim *sim, kith_location location, int column,
                                 const kith_converter *converter, const kith_value *value);

// A computed field's value lives with its behavior, and its cell only caches the getter's last
// answer. These ask the getters again, so that the columns can be copied, hashed or saved as plain
// data. After a failure, which has been reported, some cell holds an older answer.
kith_status kith_flush_computed_field(kith_sim *sim, kith_location location, int column);
kith_status kith_flush_computed_entity(kith_sim *sim, kith_location location);
kith_status kith_flush_computed(kith_sim *sim);
void kith_flush_computed_column(kith_sim *sim, kith_archetype *archetype, int column);

// The answer of the column's newest active getter, or else the stored cell.
void *kith_computed_cell(kith_sim *sim, kith_location location, int column);

// Gives `cell` to the column's newest active setter. False if there is none.
bool kith_call_setter(kith_sim *sim, kith_location location, int column, const void *cell,
                      kith_guard guard);

// Activates the computations of `part`, which hide those of earlier parts, and gives their setters
// the stored values.
void kith_activate_computations(kith_sim *sim, kith_location location, int part, kith_guard guard);

// Leaves each computed field's last answer as plain data.
void kith_deactivate_computations(kith_sim *sim, kith_location location);

// The same, newest first. Each older setter that becomes active is given the last value.
void kith_pop_computations(kith_sim *sim, kith_location location);

#endif
