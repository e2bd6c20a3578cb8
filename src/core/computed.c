// Computed fields.
#include "core/field.h"
#include "core/validate.h"

static int32_t *standing(const kith_sim *sim, kith_place place)
{
    return kith_place_cell(sim, place, KITH_COLUMN_STANDING);
}

static const kith_computer *newest_computer(const kith_sim *sim, kith_place place, int column)
{
    const kith_column *shape = &place.layout->columns[column];
    for (int i = shape->computer_count; i-- > 0;)
        if (shape->computers[i].part < *standing(sim, place)) return &shape->computers[i];
    return NULL;
}

// Room for one cell that stays put while a getter or a setter runs. Small ones avoid the heap.
typedef union cell_room {
    kith_value aligned;
    char bytes[256];
} cell_room;

static void *hold_cell(kith_sim *sim, cell_room *room, const void *cell, size_t size)
{
    if (size <= sizeof *room) return memcpy(room, cell, size);
    void *copy = kith_arena_copy(sim->store.heap->arena, cell, size);
    if (!copy) kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
    return copy;
}

void kith_settle_field(kith_sim *sim, kith_place place, int column)
{
    const kith_computer *computer = newest_computer(sim, place, column);
    if (!computer) return;
    const kith_column *shape = &place.layout->columns[column];
    cell_room room;
    void *answer = hold_cell(sim, &room, kith_place_cell(sim, place, column), shape->size);
    if (!answer) return;

    kith_guard guard = sim->guard;
    sim->guard = KITH_GUARD_FROZEN;
    kith_enter_hooks(sim);
    computer->computation->get(
        kith_make_self(sim, place.layout->parts[computer->part].binding, place), answer);
    kith_leave_hooks(sim);
    sim->guard = guard;

    if (!kith_cell_copyable(shape->type, answer)) {
        (void)KITH_MISUSE(sim, "the getter of \"%s\" gave a malformed value", shape->name);
        return;
    }
    if (shape->role == KITH_ROLE_TRANSFORM &&
        memcmp(answer, kith_place_cell(sim, place, column), shape->size) != 0)
        sim->nodes.moved(sim->nodes.user, place.slot);
    kith_fail_step(sim, kith_store_put(sim, &sim->store, place.layout, column, place.row, answer));
}

void kith_settle_entity(kith_sim *sim, kith_place place)
{
    for (int i = KITH_FIRST_FIELD; place.layout->computes && i < place.layout->field_end; i++)
        kith_settle_field(sim, place, i);
}

void kith_settle_all(kith_sim *sim)
{
    for (int i = 0; i < sim->layouts.count; i++) {
        kith_layout *layout = sim->layouts.items[i];
        for (int row = 0; layout->computes && row < kith_live_rows(sim, layout)->used.count;
             row++) {
            kith_place place = {layout, (uint32_t)row, layout->owners[row] & KITH_NUMBER_MASK};
            if (!kith_place_gone(place)) kith_settle_entity(sim, place);
        }
    }
}

bool kith_tell_computation(kith_sim *sim, kith_place place, int column, const void *cell,
                           kith_guard guard)
{
    const kith_computer *computer = newest_computer(sim, place, column);
    if (!computer) return false;
    cell_room room;
    const void *told = hold_cell(sim, &room, cell, place.layout->columns[column].size);
    if (!told) return true;

    const kith_binding *binding = place.layout->parts[computer->part].binding;
    if (guard == KITH_GUARD_MUTED) binding = binding->guarded;
    kith_guard outer_guard = sim->guard;
    sim->guard = guard;
    kith_enter_hooks(sim);
    computer->computation->set((kith_self){binding->ports, place.row, place.slot}, told);
    kith_leave_hooks(sim);
    sim->guard = outer_guard;
    if (place.layout->columns[column].role == KITH_ROLE_TRANSFORM)
        sim->nodes.moved(sim->nodes.user, place.slot);
    return true;
}

void kith_raise_computations(kith_sim *sim, kith_place place, int part, kith_guard guard)
{
    *standing(sim, place) = part + 1;
    for (int i = KITH_FIRST_FIELD; i < place.layout->field_end; i++) {
        const kith_computer *computer = newest_computer(sim, place, i);
        if (computer && computer->part == part)
            kith_tell_computation(sim, place, i, kith_place_cell(sim, place, i), guard);
    }
}

void kith_remove_computations(kith_sim *sim, kith_place place)
{
    if (!place.layout->computes) return;
    kith_settle_entity(sim, place);
    *standing(sim, place) = 0;
}
