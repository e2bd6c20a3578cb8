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

// A getter that reads its own field, or a setter that writes it, would never return.
static kith_status refuse_cycle(kith_sim *sim, const kith_computing *call)
{
    for (const kith_computing *outer = call->outer; outer; outer = outer->outer)
        if (outer->slot == call->slot && outer->column == call->column &&
            outer->setting == call->setting)
            return KITH_MISUSE(
                sim, "the %s of \"%s\" %s that same field, whose value it must keep elsewhere",
                call->setting ? "setter" : "getter",
                kith_place_of_slot(sim, call->slot).layout->columns[call->column].name,
                call->setting ? "writes" : "reads");
    return KITH_OK;
}

// Fills `answer`, which may then point at the behavior's own memory.
static kith_status ask(kith_sim *sim, kith_place place, int column, const kith_computer *computer,
                       void *answer)
{
    kith_computing call = {sim->computing, place.slot, column, false};
    KITH_TRY(refuse_cycle(sim, &call));
    kith_guard guard = sim->guard;
    sim->guard = KITH_GUARD_FROZEN;
    sim->computing = &call;
    kith_enter_hooks(sim);
    computer->computation->get(
        kith_make_self(sim, place.layout->parts[computer->part].binding, place), answer);
    kith_leave_hooks(sim);
    sim->computing = call.outer;
    sim->guard = guard;

    const kith_column *shape = &place.layout->columns[column];
    if (kith_cell_copyable(shape->type, answer)) return KITH_OK;
    return KITH_MISUSE(sim, "the getter of \"%s\" gave a malformed value", shape->name);
}

kith_status kith_settle_field(kith_sim *sim, kith_place place, int column)
{
    const kith_computer *computer = newest_computer(sim, place, column);
    if (!computer) return KITH_OK;
    const kith_column *shape = &place.layout->columns[column];
    cell_room room;
    void *answer = hold_cell(sim, &room, kith_place_cell(sim, place, column), shape->size);
    if (!answer) return KITH_ERROR_MEMORY;
    KITH_TRY(ask(sim, place, column, computer, answer));

    if (shape->role == KITH_ROLE_TRANSFORM &&
        memcmp(answer, kith_place_cell(sim, place, column), shape->size) != 0)
        sim->nodes.moved(sim->nodes.user, place.slot);
    kith_status status = kith_store_put(sim, &sim->store, place.layout, column, place.row, answer);
    kith_fail_step(sim, status);
    return status;
}

void *kith_computed_cell(kith_sim *sim, kith_place place, int column)
{
    const kith_column *shape = &place.layout->columns[column];
    const kith_computer *computer = newest_computer(sim, place, column);
    if (!computer || computer == &shape->computers[shape->computer_count - 1]) {
        kith_settle_field(sim, place, column);
        return kith_place_cell(sim, place, column);
    }
    // A newer computation has yet to be told the stored value, so this answer must not replace it.
    kith_arena *heap = sim->store.heap->arena;
    void *answer = kith_arena_copy(heap, kith_place_cell(sim, place, column), shape->size);
    if (answer && ask(sim, place, column, computer, answer) != KITH_OK)
        return kith_place_cell(sim, place, column);
    if (answer && kith_cell_own(heap, shape->type, answer)) return answer;
    kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
    return kith_place_cell(sim, place, column);
}

kith_status kith_settle_entity(kith_sim *sim, kith_place place)
{
    kith_status first = KITH_OK;
    for (int i = KITH_FIRST_FIELD; place.layout->computes && i < place.layout->field_end; i++) {
        kith_status status = kith_settle_field(sim, place, i);
        if (first == KITH_OK) first = status;
    }
    return first;
}

kith_status kith_settle_all(kith_sim *sim)
{
    kith_status first = KITH_OK;
    for (int i = 0; i < sim->layouts.count; i++) {
        kith_layout *layout = sim->layouts.items[i];
        for (int row = 0; layout->computes && row < kith_live_rows(sim, layout)->used.count;
             row++) {
            kith_place place = {layout, (uint32_t)row, layout->owners[row] & KITH_NUMBER_MASK};
            kith_status status = kith_place_gone(place) ? KITH_OK : kith_settle_entity(sim, place);
            if (first == KITH_OK) first = status;
        }
    }
    return first;
}

bool kith_tell_computation(kith_sim *sim, kith_place place, int column, const void *cell,
                           kith_guard guard)
{
    const kith_computer *computer = newest_computer(sim, place, column);
    if (!computer) return false;
    kith_computing call = {sim->computing, place.slot, column, true};
    cell_room room;
    const void *told = hold_cell(sim, &room, cell, place.layout->columns[column].size);
    if (!told || refuse_cycle(sim, &call) != KITH_OK) return true;

    const kith_binding *binding = place.layout->parts[computer->part].binding;
    if (guard == KITH_GUARD_MUTED) binding = binding->guarded;
    kith_guard outer_guard = sim->guard;
    sim->guard = guard;
    sim->computing = &call;
    kith_enter_hooks(sim);
    computer->computation->set((kith_self){binding->ports, place.row, place.slot}, told);
    kith_leave_hooks(sim);
    sim->computing = call.outer;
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

void kith_unstack_computations(kith_sim *sim, kith_place place)
{
    if (!place.layout->computes) return;
    kith_settle_entity(sim, place);
    for (int part = *standing(sim, place); part-- > 0;) {
        *standing(sim, place) = part;
        for (int i = KITH_FIRST_FIELD; i < place.layout->field_end; i++) {
            const kith_column *shape = &place.layout->columns[i];
            for (int j = 1; j < shape->computer_count; j++)
                if (shape->computers[j].part == part)
                    kith_tell_computation(sim, place, i, kith_place_cell(sim, place, i),
                                          KITH_GUARD_MUTED);
        }
    }
}
